package flyloft.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A node writes its own facts, and must not be able to drive an operator's terminal with them. */
final class Terminal {
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t\\r\\n]]|\\r(?!\\n)");

  private Terminal() {}

  /** One line, in which all that cannot be seen is escaped as in JSON. */
  static String line(String text) {
    return escape(UNPRINTABLE, text);
  }

  /** Escapes control characters, but for tabs and the ends of lines. */
  static String lines(String text) {
    return escape(CONTROL, text);
  }

  private static String escape(Pattern unwanted, String text) {
    return unwanted.matcher(text).replaceAll(it -> Matcher.quoteReplacement(escape(it.group())));
  }

  private static String escape(String character) {
    return switch (character) {
      case "\n" -> "\\n";
      case "\t" -> "\\t";
      case "\r" -> "\\r";
      default -> {
        StringBuilder escaped = new StringBuilder();
        character.chars().forEach(unit -> escaped.append("\\u%04x".formatted(unit)));
        yield escaped.toString();
      }
    };
  }
}
