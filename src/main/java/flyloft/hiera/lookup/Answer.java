package flyloft.hiera.lookup;

import flyloft.hiera.Datum;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the levels give for one key.
 *
 * @param from the levels that gave it, highest first
 * @param values the merged value alone, or else each level's, for Puppet to merge
 * @param interpolates whether Puppet must interpolate the values first
 */
record Answer(List<String> from, List<?> values, boolean merged, boolean interpolates) {
  /** {@code found} has at least one, highest first. */
  static Answer of(List<Datum> found, Merge merge) {
    List<String> from = found.stream().map(Datum::level).toList();
    List<?> values = found.stream().map(Datum::value).toList();
    int interpolations = Shapes.interpolations(values);
    Answer apart = new Answer(from, values, false, interpolations > 0);
    if (interpolations > 0 && !mayMergeFirst(values, merge)) {
      return apart;
    }
    try {
      Object value = merge.apply(values);
      // Puppet also interpolates what is then overridden, and that can fail.
      return interpolations == 0 || Shapes.interpolations(value) == interpolations
          ? new Answer(from, Collections.singletonList(value), true, interpolations > 0)
          : apart;
    } catch (LeftToPuppet unsure) {
      return apart;
    }
  }

  private static boolean mayMergeFirst(List<?> values, Merge merge) {
    return values.size() == 1
        ? !merge.strategy().equals("unique")
        : merge.ignoresText() && values.stream().allMatch(Shapes::keepsItsShape);
  }

  /** Whether {@link #value} is what Puppet gets. */
  boolean isFinal() {
    return merged && !interpolates;
  }

  @Nullable Object value() {
    return values.get(0);
  }
}
