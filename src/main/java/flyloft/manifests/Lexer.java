package flyloft.manifests;

import flyloft.manifests.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a manifest where Puppet does, so that no comment, string or regex passes for code. */
final class Lexer {
  static final int MAX_DEPTH = 100;

  private static final Pattern WORD = Pattern.compile("(?:::)?[a-z_](?:[\\w-]++|::(?=[a-z_]))*+");
  private static final Pattern TYPE = Pattern.compile("(?:::)?[A-Z](?:\\w++|::(?=[A-Z]))*+");
  private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\w++|::(?=\\w))++");
  private static final Pattern NUMBER =
      Pattern.compile("0[xX]\\p{XDigit}+|\\d+(?:\\.\\d+)?(?:[eE]-?\\d+)?");
  private static final Pattern HEREDOC = Pattern.compile("@\\(([^:/\\r\\n)]+)[^\\r\\n)]*\\)");
  private static final Pattern REGEX = Pattern.compile("(?s)/(?:[^/\\\\]++|\\\\.)*+/");
  private static final Pattern SIGN = Pattern.compile("(?s)=>|==|=~|\\|>>?|.");
  private static final Pattern ESCAPE =
      Pattern.compile("(?s)\\\\(?:u(\\p{XDigit}{4})|u\\{(\\p{XDigit}{1,5})}|(.))");
  private static final Set<String> BEFORE_A_VALUE =
      Set.of("and", "or", "in", "if", "elsif", "unless", "case", "node");

  private final String source;
  private int at;
  private int afterHeredocs = -1;
  private boolean afterValue;

  private Lexer(String source) {
    this.source = source;
  }

  /** The last one is always {@link Kind#END}. */
  static List<Token> tokens(String source) {
    Lexer lexer = new Lexer(source);
    List<Token> tokens = new ArrayList<>();
    do {
      tokens.add(lexer.next(0));
    } while (tokens.get(tokens.size() - 1).kind() != Kind.END);
    return tokens;
  }

  private Token next(int depth) {
    skipSpace();
    Token token = at < source.length() ? read(depth) : new Token(Kind.END, "", at, at);
    at = token.end();
    afterValue =
        token.kind() == Kind.SIGN
            ? Set.of(")", "]", "|>", "|>>").contains(token.text())
            : BEFORE_A_VALUE.stream().noneMatch(token::is);
    return token;
  }

  private void skipSpace() {
    while (at < source.length()) {
      char next = source.charAt(at);
      if (next == '\n' && afterHeredocs > at) {
        at = afterHeredocs;
      } else if (next == '#') {
        at = endOfLine(at);
      } else if (source.startsWith("/*", at)) {
        int end = source.indexOf("*/", at + 2);
        if (end < 0) {
          throw new Unreadable("a comment is not closed");
        }
        at = end + 2;
      } else if (Character.isWhitespace(next) || Character.isSpaceChar(next) || next == '\uFEFF') {
        at++;
      } else {
        return;
      }
    }
  }

  private int endOfLine(int from) {
    int end = source.indexOf('\n', from);
    return end < 0 ? source.length() : end;
  }

  private Token read(int depth) {
    char first = source.charAt(at);
    if (first == '\'' || first == '"') {
      return string(first, depth);
    }
    Matcher found = HEREDOC.matcher(source).region(at, source.length());
    if (found.lookingAt()) {
      skipHeredoc(found.group(1).strip().replaceAll("^\"\\s*|\\s*\"$", ""));
      return new Token(Kind.COMPUTED, "", at, found.end());
    }
    if (!afterValue && found.usePattern(REGEX).lookingAt()) {
      String regex = source.substring(at + 1, found.end() - 1).replace("\\/", "/");
      return new Token(Kind.REGEX, regex, at, found.end());
    }
    if (found.usePattern(VARIABLE).lookingAt()) {
      return new Token(Kind.VARIABLE, found.group().substring(1), at, found.end());
    }
    Kind kind = Kind.SIGN;
    if (found.usePattern(WORD).lookingAt()) {
      kind = Kind.WORD;
    } else if (found.usePattern(TYPE).lookingAt()) {
      kind = Kind.TYPE;
    } else if (found.usePattern(NUMBER).lookingAt()) {
      kind = Kind.NUMBER;
    } else if (!found.usePattern(SIGN).lookingAt()) {
      throw new Unreadable("it is not text");
    }
    return new Token(kind, found.group(), at, found.end());
  }

  // Its text begins on the next line, or after that of an earlier heredoc on this one.
  private void skipHeredoc(String tag) {
    int from = Math.max(afterHeredocs, Math.min(endOfLine(at) + 1, source.length()));
    Matcher end = Pattern.compile("(?md)" + Pattern.quote(tag) + "\\h*\\r?$\\n?").matcher(source);
    if (!end.find(from)) {
      throw new Unreadable("the heredoc " + tag + " is not closed");
    }
    afterHeredocs = end.end();
  }

  private Token string(char quote, int depth) {
    int start = at++;
    boolean computed = false;
    while (at < source.length() && source.charAt(at) != quote) {
      char next = source.charAt(at++);
      if (next == '\\') {
        at++;
      } else if (next == '$' && quote == '"' && at < source.length()) {
        computed |= source.substring(at, at + 1).matches("[\\w{:]");
        if (source.charAt(at) == '{') {
          skipInterpolation(depth + 1);
        }
      }
    }
    if (at >= source.length()) {
      throw new Unreadable("a string is not closed");
    }
    String written = source.substring(start + 1, at);
    return computed
        ? new Token(Kind.COMPUTED, "", start, at + 1)
        : new Token(Kind.STRING, unescaped(written, quote), start, at + 1);
  }

  private void skipInterpolation(int depth) {
    if (depth > MAX_DEPTH) {
      throw new Unreadable("its strings are nested too deeply");
    }
    int open = 0;
    do {
      Token token = next(depth);
      if (token.kind() == Kind.END) {
        throw new Unreadable("a string is not closed");
      }
      open += token.nesting();
    } while (open > 0);
  }

  private static String unescaped(String written, char quote) {
    if (quote == '\'') {
      return written.replaceAll("\\\\(['\\\\])", "$1");
    }
    return ESCAPE
        .matcher(written)
        .replaceAll(
            escape -> {
              if (escape.group(3) == null) {
                String hex = escape.group(escape.group(1) == null ? 2 : 1);
                return Matcher.quoteReplacement(Character.toString(Integer.parseInt(hex, 16)));
              }
              int known = "nrts$\"'\\".indexOf(escape.group(3));
              return Matcher.quoteReplacement(
                  known < 0 ? escape.group() : "\n\r\t $\"'\\".substring(known, known + 1));
            });
  }
}
