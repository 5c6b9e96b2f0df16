package flyloft.hiera.lookup;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What matters to a merge about a value. */
final class Shapes {
  private Shapes() {}

  /** Whether it is surely of Puppet's type Data, whose hashes have only strings as keys. */
  static boolean isData(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().allMatch(Shapes::isData);
    } else if (value instanceof Map<?, ?> hash) {
      return hash.keySet().stream().allMatch(String.class::isInstance)
          && hash.values().stream().allMatch(Shapes::isData);
    }
    return !(value instanceof BigInteger);
  }

  /** How many of its strings, keys included, Puppet would interpolate. */
  static int interpolations(@Nullable Object value) {
    int count = 0;
    if (value instanceof String text) {
      count = text.contains("%{") ? 1 : 0;
    } else if (value instanceof List<?> list) {
      for (Object element : list) {
        count += interpolations(element);
      }
    } else if (value instanceof Map<?, ?> hash) {
      for (Map.Entry<?, ?> entry : hash.entrySet()) {
        count += interpolations(entry.getKey()) + interpolations(entry.getValue());
      }
    }
    return count;
  }

  /** Whether interpolation changes no key, no element of a list, and nothing's type. */
  static boolean keepsItsShape(@Nullable Object value) {
    if (value instanceof Map<?, ?> hash) {
      return hash.keySet().stream().allMatch(key -> interpolations(key) == 0)
          && hash.values().stream().allMatch(Shapes::keepsItsShape);
    }
    return value instanceof String text ? !text.contains("alias(") : interpolations(value) == 0;
  }
}
