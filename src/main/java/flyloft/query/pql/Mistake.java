package flyloft.query.pql;

import flyloft.http.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Refusals that show the line of the query, with a caret under the mistake. */
final class Mistake {
  /** Characters shown on each side of the caret. */
  private static final int CONTEXT = 60;

  private static final Set<String> KEYWORDS =
      Set.of("and", "or", "in", "true", "false", "limit", "offset", "asc", "desc");

  private Mistake() {}

  static Problem unexpected(Token found, IntervalSet expected) {
    List<String> names = expected.toList().stream().map(Mistake::describe).distinct().toList();
    String last = names.get(names.size() - 1);
    String choice =
        names.size() == 1
            ? last
            : String.join(", ", names.subList(0, names.size() - 1)) + " or " + last;
    String what = found.getType() == Token.EOF ? "the query ends" : "found " + quote(found);
    return at(found, "Expected " + choice + ", but " + what + "." + hint(found, expected));
  }

  static Problem at(Token token, String reason) {
    int[] text = token.getInputStream().toString().codePoints().toArray();
    int at = Math.min(token.getStartIndex(), text.length);
    while (token.getType() == Token.EOF && at > 0 && Character.isWhitespace(text[at - 1])) {
      at--;
    }
    int start = at;
    while (start > 0 && text[start - 1] != '\n') {
      start--;
    }
    int end = at;
    while (end < text.length && text[end] != '\n' && text[end] != '\r') {
      end++;
    }
    long line = 1 + Arrays.stream(text, 0, at).filter(character -> character == '\n').count();
    String before =
        (at - start > CONTEXT ? "..." : "") + show(text, Math.max(start, at - CONTEXT), at);
    String after = show(text, at, Math.min(end, at + CONTEXT)) + (end - at > CONTEXT ? "..." : "");
    String indent = " ".repeat(before.codePointCount(0, before.length()));
    return Problem.invalid(
        ("PQL parse error at line " + line + ", column " + (at - start + 1) + ":\n\n")
            + (before + after + "\n" + indent + "^\n\n" + reason));
  }

  static String quote(Token token) {
    int[] text = token.getText().codePoints().limit(CONTEXT + 1).toArray();
    String shown = show(text, 0, Math.min(text.length, CONTEXT));
    return "'" + shown + (text.length > CONTEXT ? "...'" : "'");
  }

  /** Tabs and control characters become spaces, so that the caret lines up. */
  private static String show(int[] text, int from, int to) {
    return new String(text, from, to - from).replaceAll("\\p{Cc}", " ");
  }

  private static String describe(int tokenType) {
    return switch (tokenType) {
      case Token.EOF -> "the end of the query";
      case PqlLexer.WORD, PqlLexer.PATH -> "a name";
      case PqlLexer.STRING -> "a quoted string";
      case PqlLexer.INTEGER -> "an integer";
      case PqlLexer.REAL -> "a decimal number";
      default -> PqlLexer.VOCABULARY.getDisplayName(tokenType);
    };
  }

  private static String hint(Token found, IntervalSet expected) {
    String text = found.getText();
    String lower = text.toLowerCase(Locale.ROOT);
    if (!text.equals(lower) && KEYWORDS.contains(lower)) {
      return " Keywords are lower case.";
    }
    return switch (text) {
      case "\"", "'" -> " This quote is never closed.";
      case "null" -> " Test for null with 'is null' or 'is not null'.";
      case "." ->
          expected.contains(PqlLexer.IN) ? " Only facts, trusted and parameters take dots." : "";
      default -> "";
    };
  }
}
