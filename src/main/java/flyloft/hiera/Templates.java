package flyloft.hiera;

import com.google.re2j.Pattern;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Tells which names some node could make of a list of level templates. */
public final class Templates {
  public static final String INTERPOLATION = "%\\{[^}]*}";

  private final List<Pattern> patterns;

  public Templates(List<String> templates) {
    patterns = templates.stream().map(Templates::pattern).toList();
  }

  private static Pattern pattern(String template) {
    return Pattern.compile(
        Arrays.stream(template.split(INTERPOLATION, -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*")));
  }

  public boolean canGive(String name) {
    return patterns.stream().anyMatch(pattern -> pattern.matches(name));
  }
}
