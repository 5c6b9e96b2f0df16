package flyloft.hiera.model;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a value does not fit a model.
 *
 * @param path hash keys and array indexes
 * @param message never quotes the value, unless a plugin wrote it
 */
public record Violation(List<?> path, String message) {
  private static final Object ABSENT = new Object();

  /** Whether the value has something, if only null, at this path. */
  public static boolean exists(@Nullable Object value, List<?> path) {
    return !ABSENT.equals(at(value, path));
  }

  public static @Nullable Object at(@Nullable Object value, List<?> path) {
    Object found = value;
    for (Object step : path) {
      found = child(found, step);
    }
    return found;
  }

  // A schema sees a key that is a number as text.
  private static @Nullable Object child(@Nullable Object parent, Object step) {
    if (parent instanceof Map<?, ?> hash) {
      if (hash.containsKey(step)) {
        return hash.get(step);
      }
      for (Map.Entry<?, ?> entry : hash.entrySet()) {
        if (entry.getKey().toString().equals(step.toString())) {
          return entry.getValue();
        }
      }
    } else if (parent instanceof List<?> list && step instanceof Integer index) {
      return index >= 0 && index < list.size() ? list.get(index) : ABSENT;
    }
    return ABSENT;
  }

  /** As a JSON pointer, but {@code /} for the whole value. */
  public String pointer() {
    return path.stream()
        .map(step -> "%.100s".formatted(step).replace("~", "~0").replace("/", "~1"))
        .collect(Collectors.joining("/", "/", ""));
  }
}
