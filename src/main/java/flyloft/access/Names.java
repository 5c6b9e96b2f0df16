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

  public static boolean isValid(String name) {
    return FORM.matcher(folded(name)).matches();
  }

  /** A group as it is compared. LDAP and GitHub ignore case, but an OIDC provider may not. */
  public static String group(String source, String name) {
    return folded(source) + ":" + (folded(source).equals("oidc") ? name : folded(name));
  }

  /** For a new name. */
  public static String checked(String name) {
    if (!isValid(name)) {
      throw Problem.invalid(
          "The name '%.100s' must have up to 255 letters, digits and _ . @ + -, and start with a letter or digit"
              .formatted(name));
    }
    return folded(name);
  }
}
