package flyloft.classify;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import flyloft.rules.Rule;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntSupplier;

/** Every comparison of one field, each under a number, to be made all at once. */
final class FieldIndex {
  private static final int ENTRY_BYTES = 150;
  private static final long REMEMBERED_BYTES = 16 << 20;

  private final Map<String, Integer> equalities = new HashMap<>();
  private final Map<Rule.Search, Integer> searches = new HashMap<>();
  private final Map<Rule.Order, Integer> bounds = new HashMap<>();

  // Regexes cost the most by far, and a node's next run mostly brings the same text.
  private final Cache<String, int[]> found =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(REMEMBERED_BYTES)
          .weigher((String text, int[] hits) -> ENTRY_BYTES + text.length() + 4 * hits.length)
          .build();

  /** Only before the first {@link #mark}. Equal comparisons get one number. */
  int add(Rule.Comparison comparison, IntSupplier unused) {
    if (comparison instanceof Rule.Equal equal) {
      return equalities.computeIfAbsent(equal.wanted(), key -> unused.getAsInt());
    }
    return comparison instanceof Rule.Search search
        ? searches.computeIfAbsent(search, key -> unused.getAsInt())
        : bounds.computeIfAbsent((Rule.Order) comparison, key -> unused.getAsInt());
  }

  /** Sets the numbers of those that hold for this text. */
  void mark(String text, BitSet holding) {
    Integer equal = equalities.get(text);
    if (equal != null) {
      holding.set(equal);
    }
    if (!searches.isEmpty()) {
      for (int hit : found.get(text, this::search)) {
        holding.set(hit);
      }
    }
    if (!bounds.isEmpty() && Rule.NUMBER.matches(text)) {
      BigDecimal value = new BigDecimal(text);
      bounds.forEach((order, number) -> holding.set(number, order.accepts(value)));
    }
  }

  private int[] search(String text) {
    return searches.entrySet().stream()
        .filter(search -> search.getKey().accepts(text))
        .mapToInt(Map.Entry::getValue)
        .toArray();
  }
}
