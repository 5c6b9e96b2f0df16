package flyloft.hiera.lookup;

import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A key or variable with the way down into its value, as in {@code users."a.b".0}.
 *
 * @param steps each a String or a Long
 */
record DottedKey(String root, List<Object> steps) {
  private static final Pattern SEGMENT =
      Pattern.compile("(?:\\s*+\"([^\"]++)\"\\s*+|\\s*+'([^']++)'\\s*+|([^'\".]++))(\\.|\\z)");

  static DottedKey parse(String text) {
    if (text.chars().noneMatch(c -> c == '.' || c == '"' || c == '\'')) {
      return new DottedKey(text, List.of());
    }
    List<Object> segments = new ArrayList<>();
    Matcher segment = SEGMENT.matcher(text);
    do {
      if (!segment.region(segments.isEmpty() ? 0 : segment.end(), text.length()).lookingAt()) {
        throw Problem.invalid("A key has an empty part between dots, or a quote out of place");
      }
      String bare = segment.group(3);
      if (bare == null) {
        segments.add(segment.group(segment.group(1) == null ? 2 : 1));
      } else {
        String word = bare.strip();
        segments.add(word.matches("[+-]?\\d{1,18}") ? (Object) Long.valueOf(word) : word);
      }
    } while (!segment.group(4).isEmpty());
    return new DottedKey(segments.get(0).toString(), segments.subList(1, segments.size()));
  }

  /** The part alone in a list, as it may be null; or an empty list if there is no such part. */
  List<?> dig(@Nullable Object whole) {
    Object value = whole;
    for (Object step : steps) {
      if (value instanceof Map<?, ?> hash && hash.containsKey(step)) {
        value = hash.get(step);
      } else if (value instanceof List<?> list && step instanceof Long index) {
        if (index < 0 || index >= list.size()) {
          return List.of();
        }
        value = list.get(index.intValue());
      } else if (value == null || value instanceof Map) {
        return List.of();
      } else {
        throw Problem.invalid("A dotted key leads into a value that is not a hash");
      }
    }
    return Collections.singletonList(value);
  }
}
