package flyloft.access;

import flyloft.http.Problem;
import java.util.Locale;
import java.util.regex.Pattern;

/** The names of users and teams. Letter case never tells two apart. */
public final class Names {
  private static final Pattern FORM = Pattern.compile("[a-z0-9_][a-z0-9_.@+-]{0,254}");

  private Names() {}

  public static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** For a new name. */
  public static String checked(String name) {
    if (!FORM.matcher(folded(name)).matches()) {
      throw Problem.invalid(
          "The name '%.100s' must have up to 255 letters, digits and _ . @ + -, and start with a letter or digit"
              .formatted(name));
    }
    return folded(name);
  }
}
