package flyloft.hiera.lookup;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Tells which of the regular expressions in lookup_options cannot matter to some keys. */
final class OptionPatterns {
  private static final int LONGEST = 300;
  private static final String ATOM =
      "[\\w:/@,=.-]|\\\\[wd.:/+*?()|-]|\\[\\^?(?:\\w-\\w|[\\w:.]|\\\\[wd])++-?]";

  // What Ruby and Java read alike. No group repeats, so no match takes long.
  private static final Pattern PORTABLE =
      Pattern.compile("(?:(?:" + ATOM + ")[*+?]?+|\\((?:\\?:)?+|\\)\\??+|[|^$]|\\\\[Az])*+");

  private OptionPatterns() {}

  /** False only if Ruby surely takes the pattern, and it matches none of the keys. */
  static boolean mayMatch(String pattern, List<String> keys) {
    if (pattern.length() > LONGEST || !PORTABLE.matcher(pattern).matches()) {
      return true;
    }
    try {
      Matcher matcher = Pattern.compile(pattern).matcher("");
      return keys.stream().anyMatch(key -> !isPlain(key) || matcher.reset(key).find());
    } catch (PatternSyntaxException e) {
      return true;
    }
  }

  private static boolean isPlain(String key) {
    for (int at = 0; at < key.length(); at++) {
      if (key.charAt(at) < ' ' || key.charAt(at) > '~') {
        return false;
      }
    }
    return true;
  }
}
