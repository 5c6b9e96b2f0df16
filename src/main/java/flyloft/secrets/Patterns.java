package flyloft.secrets;

import com.hankcs.algorithm.AhoCorasickDoubleArrayTrie;
import com.hankcs.algorithm.AhoCorasickDoubleArrayTrie.IHit;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds any of many texts in one pass. The automaton holds only their first characters, so that its
 * size does not grow with their length. The rest is looked up in the sorted texts.
 */
final class Patterns {
  static final Patterns NONE = new Patterns(Stream.empty());

  private final String[] sorted;
  private final int longest;
  private final AhoCorasickDoubleArrayTrie<Boolean> beginnings = new AhoCorasickDoubleArrayTrie<>();

  /**
   * @param end of the longest pattern found, or the start if there is none
   * @param open whether more text could complete a longer one
   */
  private record Match(int end, boolean open) {}

  /** Those that are too short are left out. */
  Patterns(Stream<String> texts) {
    sorted =
        texts
            .filter(it -> it.length() >= Fitness.SHORTEST)
            .distinct()
            .sorted()
            .toArray(String[]::new);
    longest = Arrays.stream(sorted).mapToInt(String::length).max().orElse(0);
    if (!isEmpty()) {
      Map<String, Boolean> keys = new TreeMap<>();
      Arrays.stream(sorted).forEach(it -> keys.put(safe(it.substring(0, Fitness.SHORTEST)), true));
      beginnings.build(keys);
    }
  }

  // The library reads past its arrays on the very last character code.
  private static String safe(String text) {
    return text.replace(Character.MAX_VALUE, ' ');
  }

  boolean isEmpty() {
    return sorted.length == 0;
  }

  /** Sets the bit of each character that is part of a match. */
  void mark(String text, BitSet found) {
    if (!isEmpty()) {
      IHit<Boolean> confirm = (start, end, unused) -> found.set(start, matchAt(text, start).end());
      beginnings.parseText(safe(text), confirm);
    }
  }

  /** Where the first match begins that more text could complete, or else the text's length. */
  int undecidedFrom(String text) {
    int start = Math.max(0, text.length() - longest);
    while (start < text.length() && !matchAt(text, start).open()) {
      start++;
    }
    return start;
  }

  // The patterns from low to high agree with the text so far, and the shortest comes first.
  private Match matchAt(String text, int start) {
    int end = start;
    int low = 0;
    int high = sorted.length;
    for (int depth = 0; low < high; depth++) {
      if (sorted[low].length() == depth) {
        end = start + depth;
        low++;
      }
      if (start + depth == text.length()) {
        return new Match(end, low < high);
      }
      char next = text.charAt(start + depth);
      low = firstWithAtLeast(next, depth, low, high);
      high = firstWithAtLeast(next + 1, depth, low, high);
    }
    return new Match(end, false);
  }

  private int firstWithAtLeast(int character, int depth, int low, int high) {
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted[middle].charAt(depth) < character) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
