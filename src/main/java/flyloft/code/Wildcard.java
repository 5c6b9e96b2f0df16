package flyloft.code;

/** Matches a file name as Ruby's {@code File.fnmatch?} does without flags. */
public final class Wildcard {
  private static final int NO_MATCH = -1;

  private final int[] pattern;

  public Wildcard(String pattern) {
    this.pattern = pattern.codePoints().toArray();
  }

  public boolean matches(String fileName) {
    int[] name = fileName.codePoints().toArray();
    if (fileName.startsWith(".") && !is(unescaped(0), '.')) {
      return false;
    }
    int at = 0;
    int afterStar = NO_MATCH;
    int starEnd = 0;
    for (int next = 0; next < name.length; ) {
      if (is(at, '*')) {
        afterStar = ++at;
        starEnd = next;
        continue;
      }
      at = matchOne(at, name[next++]);
      if (at == NO_MATCH) {
        if (afterStar == NO_MATCH) {
          return false;
        }
        at = afterStar;
        next = ++starEnd;
      }
    }
    while (is(at, '*')) {
      at++;
    }
    return at == pattern.length;
  }

  /** Where the pattern goes on, if its element at this place matches the character. */
  private int matchOne(int at, int character) {
    if (is(at, '?')) {
      return at + 1;
    }
    if (is(at, '[')) {
      return matchSet(at + 1, character);
    }
    int literal = unescaped(at);
    return is(literal, character) ? literal + 1 : NO_MATCH;
  }

  private int matchSet(int start, int character) {
    boolean negated = is(start, '!') || is(start, '^');
    boolean found = false;
    int at = negated ? start + 1 : start;
    while (!is(at, ']')) {
      int low = unescaped(at);
      int high = is(low + 1, '-') && !is(low + 2, ']') ? unescaped(low + 2) : low;
      if (high >= pattern.length) {
        return NO_MATCH;
      }
      found |= pattern[low] <= character && character <= pattern[high];
      at = high + 1;
    }
    return found == negated ? NO_MATCH : at + 1;
  }

  private int unescaped(int at) {
    return is(at, '\\') && at + 1 < pattern.length ? at + 1 : at;
  }

  private boolean is(int at, int character) {
    return at < pattern.length && pattern[at] == character;
  }
}
