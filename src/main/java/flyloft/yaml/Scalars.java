package flyloft.yaml;

import flyloft.http.Problem;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What Psych takes an unquoted scalar for. */
final class Scalars {
  private static final int LONGEST_WORD = "false".length();
  private static final int LONGEST_NUMBER = 1000;

  private static final Pattern TEXT =
      Pattern.compile("[^\\d.:-]?[\\p{IsAlphabetic}_\\s!@#$%^&*(){}<>|/\\\\~;=]");
  private static final Pattern NO_WORD = word("^[^ytonf~]");
  private static final Pattern NULL = word("\\A~\\z|^null$");
  private static final Pattern TRUE = word("^(yes|true|on)$");
  private static final Pattern FALSE = word("^(no|false|off)$");
  private static final Pattern DATE_OR_TIME =
      Pattern.compile(
          "\\d{4}-(1[012]|0?\\d)-([12]\\d|3[01]|0?\\d)|-?\\d{4}-\\d\\d?-\\d\\d?([Tt]|\\s++)"
              + "\\d\\d?:\\d\\d:\\d\\d(\\.\\d*+)?(\\s*+(Z|[-+]\\d\\d?:?(\\d\\d)?))?");
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)[-+]?\\.inf|\\.nan");
  private static final Pattern QUOTED_SYMBOL = Pattern.compile("(?sd):([\"']):?(.*)\\1.*");
  private static final Pattern BASE_60 =
      Pattern.compile("[-+]?\\d[\\d_]*+(:[0-5]?\\d){1,2}(\\.[\\d_]*+)?");
  private static final Pattern FLOAT =
      Pattern.compile("[-+]?(\\d[\\d_,]*+)?\\.\\d*+([eE][-+]\\d++)?");
  private static final Pattern INTEGER =
      Pattern.compile("[-+]?(0b[01_,]++|0x[\\p{XDigit}_,]++|0[0-7_,]*+|[1-9][\\d_,]*+)");
  private static final Pattern LOOSE_SEPARATOR = Pattern.compile("^[-+]?[1-9].*[_,](?!\\d)");

  private Scalars() {}

  // Psych anchors these to lines, and not to the whole scalar.
  private static Pattern word(String regex) {
    return Pattern.compile("(?iumd)" + regex);
  }

  /** Refuses what makes Psych fail the whole file. */
  static @Nullable Object resolve(String text) {
    if (text.isEmpty()) {
      return null;
    } else if (TEXT.matcher(text).lookingAt() || text.indexOf('\n') >= 0) {
      return wordOrText(text);
    } else if (DATE_OR_TIME.matcher(text).matches()) {
      throw Problem.invalid("Puppet cannot read a file with a bare date or time; put it in quotes");
    } else if (NOT_FINITE.matcher(text).matches()) {
      return new Unfit("a number that is not finite");
    } else if (text.startsWith(":") && text.length() > 1) {
      Matcher quoted = QUOTED_SYMBOL.matcher(text);
      return new Symbol(quoted.matches() ? quoted.group(2) : text.substring(1));
    }
    return numberOrText(text);
  }

  /** Whether every version of Psych reads the text, unquoted, as this very string. */
  static boolean isText(String text) {
    try {
      return text.equals(resolve(text));
    } catch (Problem unreadable) {
      return false;
    }
  }

  private static @Nullable Object wordOrText(String text) {
    if (text.codePointCount(0, text.length()) > LONGEST_WORD || NO_WORD.matcher(text).find()) {
      return text;
    } else if (NULL.matcher(text).find()) {
      return null;
    } else if (TRUE.matcher(text).find()) {
      return true;
    }
    return FALSE.matcher(text).find() ? (Object) false : text;
  }

  private static Object numberOrText(String text) {
    boolean base60 = BASE_60.matcher(text).matches();
    boolean fraction = FLOAT.matcher(text).matches() && !text.matches("[-+]?\\.");
    if (!base60 && !fraction && !INTEGER.matcher(text).matches()) {
      return text;
    } else if (text.length() > LONGEST_NUMBER) {
      return new Unfit("a number of more than " + LONGEST_NUMBER + " characters");
    } else if (base60) {
      return base60(text);
    } else if (!fraction && LOOSE_SEPARATOR.matcher(text).find()) {
      return new Unfit("digits with a stray _ or comma: a number to Puppet 7, and text to 8");
    }
    try {
      String digits = text.replaceAll("[_,]", "");
      return fraction ? finite(Double.parseDouble(digits)) : integer(digits);
    } catch (NumberFormatException e) {
      throw Problem.invalid("Puppet cannot read a file with a number that has no digits");
    }
  }

  private static Object integer(String digits) {
    String bare = digits.replaceFirst("^([-+]?)0[xb]", "$1");
    int radix = digits.matches("[-+]?0.*") ? 8 : 10;
    if (!bare.equals(digits)) {
      radix = digits.contains("x") ? 16 : 2;
    }
    return narrowed(new BigInteger(bare, radix));
  }

  // The first part is always hours, and it alone takes the sign: -1:30 is -3600 + 1800.
  private static Object base60(String text) {
    BigInteger whole = BigInteger.ZERO;
    double fractional = 0;
    int unit = 3600;
    for (String part : text.split(":")) {
      // Ruby stops reading a number at an underscore that does not lie between digits.
      String digits = part.replaceFirst("(_(?!\\d)|(?<!\\d)_).*", "").replace("_", "");
      fractional += Double.parseDouble(digits) * unit;
      whole = whole.add(new BigInteger(digits.split("\\.")[0]).multiply(BigInteger.valueOf(unit)));
      unit /= 60;
    }
    return text.contains(".") ? finite(fractional) : narrowed(whole);
  }

  static Object finite(double number) {
    return Double.isFinite(number) ? (Object) number : new Unfit("a number that is not finite");
  }

  static Object narrowed(BigInteger number) {
    return number.bitLength() < Long.SIZE ? (Object) number.longValue() : number;
  }
}
