package flyloft.nodes;

import static java.util.Objects.requireNonNullElse;

import flyloft.http.Problem;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A fact, or a part of one.
 *
 * @param written with dots, and quotes round a key that holds one
 * @param steps the way down from the top-level fact
 */
public record FactPath(String written, String name, List<String> steps) {
  private static final Pattern STEP = Pattern.compile("\"([^\"]*)\"|([^.]+)");

  public static FactPath of(String written) {
    List<String> all =
        STEP.matcher(written)
            .results()
            .map(step -> requireNonNullElse(step.group(1), step.group(2)))
            .toList();
    if (all.isEmpty()) {
      throw Problem.invalid("Give a fact's name or path, such as os.family");
    }
    return new FactPath(written, all.get(0), all.subList(1, all.size()));
  }

  /** One key, as it stands in a path. */
  public static String quoted(String key) {
    return key.isEmpty() || key.contains(".") ? "\"" + key + "\"" : key;
  }
}
