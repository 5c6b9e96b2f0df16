package flyloft.rules;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;

/** RE2/J writes counted repeats out, so a short regex could fill the heap. */
public final class RegexCost {
  /** For all the regexes of one thing that a user sends. */
  public static final int MOST = 100_000;

  // A repeat after a parenthesis, or after an empty \Q\E, may repeat other repeats.
  private static final Pattern COSTLY =
      Pattern.compile("(\\)|\\\\E)?\\{(?:\\d+,)?(\\d+),?\\}|\\\\[pP]");
  private static final int UNICODE_CLASS_SIZE = 200;

  // A match recurses through each part that may take no text: many in a row would fill the stack.
  private static final String MAY_BE_EMPTY = "[?*|()^$]|\\{0|\\\\[AzbB]";
  private static final int MOST_EMPTY = 4000;

  private RegexCost() {}

  /** An upper estimate of its size when compiled. */
  public static double of(String regex) {
    double size = CaseFolding.mayNeverEnd(regex) ? Double.POSITIVE_INFINITY : regex.length();
    double copies = 1;
    Matcher part = COSTLY.matcher(regex);
    while (part.find()) {
      if (part.group(2) == null) {
        size += UNICODE_CLASS_SIZE;
      } else if (part.group(1) == null) {
        size += Double.parseDouble(part.group(2));
      } else {
        copies *= Math.max(1, Double.parseDouble(part.group(2)));
      }
    }
    boolean deep = copies > 1 && (regex.split(MAY_BE_EMPTY, -1).length - 1) * copies > MOST_EMPTY;
    return deep ? Double.POSITIVE_INFINITY : size * copies;
  }
}
