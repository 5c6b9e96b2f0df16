package flyloft.manifests;

import flyloft.manifests.PuppetClass.Parameter;
import flyloft.manifests.Token.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The classes and type aliases that one manifest defines, by their names in lower case. */
final class Headings {
  final Map<String, PuppetClass> classes = new LinkedHashMap<>();
  final Map<String, PuppetType> aliases = new LinkedHashMap<>();

  private final String source;
  private final List<Token> tokens;

  private record Outer(String prefix, int end) {}

  Headings(String source) {
    this.source = source;
    tokens = Lexer.tokens(source);
    Deque<Outer> outers = new ArrayDeque<>(List.of(new Outer("", tokens.size())));
    for (int at = 0; at + 2 < tokens.size(); at++) {
      while (outers.element().end <= at) {
        outers.pop();
      }
      Token name = tokens.get(at + 1);
      if (tokens.get(at).is("class") && name.kind() == Kind.WORD) {
        readClass(outers, at + 2, key(name.text()));
      } else if (tokens.get(at).is("type") && name.kind() == Kind.TYPE && get(at + 2).is("=")) {
        int end = get(at + 4).is("[") ? after(at + 4) : at + 4;
        aliases.put(key(name.text()), TermParser.type(tokens.subList(at + 3, end)));
      }
    }
  }

  static String key(String name) {
    return name.replaceFirst("^::", "").toLowerCase(Locale.ROOT);
  }

  private Token get(int at) {
    return tokens.get(Math.min(at, tokens.size() - 1));
  }

  private void readClass(Deque<Outer> outers, int from, String ownName) {
    int afterList = get(from).is("(") ? after(from) : from;
    int body = afterList + (get(afterList).is("inherits") ? 2 : 0);
    if (get(body).is("{")) {
      String name = outers.element().prefix + ownName;
      classes.putIfAbsent(name, new PuppetClass(name, parameters(from + 1, afterList - 1)));
      if (outers.size() > Lexer.MAX_DEPTH) {
        throw new Unreadable("its classes are nested too deeply");
      }
      outers.push(new Outer(name + "::", after(body)));
    }
  }

  /** The place after the bracket that closes the one at this place. */
  private int after(int opening) {
    int open = 0;
    for (int at = opening; at < tokens.size(); at++) {
      open += tokens.get(at).nesting();
      if (open == 0) {
        return at + 1;
      }
    }
    throw new Unreadable("a bracket is not closed");
  }

  private List<Parameter> parameters(int from, int to) {
    List<Parameter> parameters = new ArrayList<>();
    int at = from;
    while (at < to) {
      int start = at;
      int variable = -1;
      // The commas of a lambda's parameters stand in no brackets.
      boolean inPipes = false;
      while (at < to && (inPipes || !get(at).is(","))) {
        variable = variable < 0 && get(at).kind() == Kind.VARIABLE ? at : variable;
        inPipes ^= get(at).is("|");
        at = get(at).nesting() > 0 ? after(at) : at + 1;
      }
      if (variable < 0) {
        throw new Unreadable("a parameter has no name");
      }
      parameters.add(
          new Parameter(
              get(variable).text(),
              TermParser.type(tokens.subList(start, variable)),
              variable + 2 < at
                  ? source.substring(get(variable + 2).start(), get(at - 1).end())
                  : null));
      at++;
    }
    return List.copyOf(parameters);
  }
}
