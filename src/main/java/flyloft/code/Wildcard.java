package flyloft.code;

import java.util.regex.Pattern;

/** Matches a file name as Ruby's {@code File.fnmatch?} does without flags. */
public final class Wildcard {
  private static final int NO_MATCH = -1;
  private static final int MAX_LENGTH = 255;
  private static final Pattern PLAIN =
      Pattern.compile(
          """
          (?: [^\\\\\\[]
            | \\\\ \\p{Punct}
            | \\[ [!^]?+ (?: [\\w.~\\#] (?: - \\w )? )++ -? ]
          )*+""",
          Pattern.COMMENTS);

  /** Whether a name matches. */
  public enum Verdict {
    YES,
    NO,
    /** It should, but JRuby 9.3 gives up if a prefix matches too: *.rb against a.rb.rb. */
    DISPUTED
  }

  private final int[] pattern;

  /** The pattern must be {@linkplain #isPlain plain}. */
  public Wildcard(String pattern) {
    this.pattern = pattern.codePoints().toArray();
  }

  /** Whether all JRubies agree on it. They differ on odd sets and odd escapes. */
  public static boolean isPlain(String pattern) {
    return pattern.length() <= MAX_LENGTH && PLAIN.matcher(pattern).matches();
  }

  public Verdict test(String fileName) {
    int[] name = fileName.codePoints().toArray();
    if (fileName.startsWith(".") && !is(unescaped(0), '.')) {
      return Verdict.NO;
    }
    int at = 0;
    int afterStar = NO_MATCH;
    int starEnd = 0;
    boolean prefixMatched = false;
    for (int next = 0; next < name.length; ) {
      if (is(at, '*')) {
        afterStar = ++at;
        if (at == pattern.length) {
          return Verdict.YES;
        }
        starEnd = next;
        continue;
      }
      prefixMatched |= at == pattern.length;
      at = matchOne(at, name[next++]);
      if (at == NO_MATCH) {
        if (afterStar == NO_MATCH) {
          return Verdict.NO;
        }
        at = afterStar;
        next = ++starEnd;
      }
    }
    while (is(at, '*')) {
      at++;
    }
    if (at < pattern.length) {
      return Verdict.NO;
    }
    return prefixMatched ? Verdict.DISPUTED : Verdict.YES;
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
      int high = is(at + 1, '-') && !is(at + 2, ']') ? at + 2 : at;
      // A range that runs backwards still holds its two ends.
      found |=
          is(at, character)
              || is(high, character)
              || (pattern[at] < character && character < pattern[high]);
      at = high + 1;
    }
    return found == negated ? NO_MATCH : at + 1;
  }

  private int unescaped(int at) {
    return is(at, '\\') ? at + 1 : at;
  }

  private boolean is(int at, int character) {
    return at < pattern.length && pattern[at] == character;
  }
}
