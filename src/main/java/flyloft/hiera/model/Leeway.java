package flyloft.hiera.model;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a lookup may yet change in a level's value. A checker refuses only what no lookup can mend.
 *
 * @param stored false for a lookup's answer, which is final
 * @param mergedDepth how many layers of hashes and arrays other levels may add to
 * @param knockout the deep merge's prefix that removes things, or empty
 */
public record Leeway(boolean stored, int mergedDepth, String knockout) {
  public static final Leeway NONE = new Leeway(false, 0, "");
  public static final int EVERY_DEPTH = Integer.MAX_VALUE;

  private static final Pattern ALIAS = Pattern.compile("%\\{\\s*+alias\\([^}]*+}");

  /** Whether a hash or an array at this depth may gain more. */
  boolean isPartial(@Nullable Object value, int depth) {
    return depth < mergedDepth && (value instanceof Map || value instanceof List);
  }

  /** Whether it may turn into any value, or vanish. */
  boolean isAnything(@Nullable Object value) {
    if (value instanceof String text) {
      return stored && (ALIAS.matcher(text).matches() || knocksOut(text));
    } else if (value instanceof Map<?, ?> hash) {
      return stored
          && hash.keySet().stream().anyMatch(key -> isAnyText(key) || knocksOut(key.toString()));
    }
    return value == null && mergedDepth == EVERY_DEPTH;
  }

  /** Whether it is text of which some is not known yet. */
  boolean isAnyText(@Nullable Object value) {
    return stored && value instanceof String text && text.contains("%{");
  }

  private boolean knocksOut(String text) {
    return !knockout.isEmpty() && text.startsWith(knockout);
  }

  /** Whether it, or anything in it, may change. */
  boolean isUnsettled(@Nullable Object value, int depth) {
    if (!stored) {
      return false;
    } else if (isPartial(value, depth) || isAnything(value) || isAnyText(value)) {
      return true;
    } else if (value instanceof Map<?, ?> hash) {
      return hash.values().stream().anyMatch(each -> isUnsettled(each, depth + 1));
    }
    return value instanceof List<?> list
        && list.stream().anyMatch(each -> isUnsettled(each, depth + 1));
  }

  /** Whether the path leads to, or through, something that may turn into any value. */
  boolean hides(@Nullable Object value, List<?> path) {
    for (int steps = 0; stored && steps <= path.size(); steps++) {
      List<?> part = path.subList(0, steps);
      if (Violation.exists(value, part) && isAnything(Violation.at(value, part))) {
        return true;
      }
    }
    return false;
  }
}
