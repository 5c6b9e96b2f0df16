package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the parts of an AST, and words the refusal of one that is not as it should be. */
final class Ast {
  private static final int SHOWN_LENGTH = 200;
  private static final String POINTER = "\n  in ";

  private Ast() {}

  static ArrayNode of(Object... parts) {
    ArrayNode clause = Json.MAPPER.createArrayNode();
    for (Object part : parts) {
      clause.add(part instanceof JsonNode node ? node : TextNode.valueOf(part.toString()));
    }
    return clause;
  }

  /** In lower case, and empty for anything that is no clause. */
  static String operator(JsonNode clause) {
    return clause.path(0).isTextual() ? clause.get(0).asText().toLowerCase(Locale.ROOT) : "";
  }

  static List<JsonNode> from(JsonNode clause, int first) {
    return clause.valueStream().skip(first).toList();
  }

  /** One field or function, or a list of them. */
  static List<JsonNode> columns(JsonNode columns) {
    boolean one = !columns.isArray() || operator(columns).equals("function");
    return one ? List.of(columns) : from(columns, 0);
  }

  /** The clauses that all have to hold for this one to. */
  static Stream<JsonNode> conjuncts(JsonNode clause) {
    return operator(clause).equals("and")
        ? from(clause, 1).stream().flatMap(Ast::conjuncts)
        : Stream.of(clause);
  }

  static void arguments(JsonNode clause, int least, int most) {
    int count = clause.size() - 1;
    if (count < least || count > most) {
      String wanted =
          least == most
              ? "exactly " + least
              : count < least ? "at least " + least : "at most " + most;
      throw mistake(
          clause,
          "%s takes %s argument%s, and has %d."
              .formatted(quote(operator(clause)), wanted, wanted.endsWith(" 1") ? "" : "s", count));
    }
  }

  static String text(JsonNode value, String what) {
    if (!value.isTextual()) {
      throw Problem.invalid("Give " + what + " as a string, not " + show(value) + ".");
    }
    return value.asText();
  }

  static boolean flag(JsonNode value) {
    if (!value.asText().equals("true") && !value.asText().equals("false")) {
      throw Problem.invalid("Give true or false, not " + show(value) + ".");
    }
    return value.asText().equals("true");
  }

  static Problem mistake(JsonNode clause, String message) {
    return Problem.invalid(message + POINTER + show(clause));
  }

  /** Adds the clause to a refusal that does not yet show one. */
  static <T extends @Nullable Object> T within(JsonNode clause, Supplier<T> work) {
    try {
      return work.get();
    } catch (Problem problem) {
      throw problem.getMessage().contains(POINTER)
          ? problem
          : mistake(clause, problem.getMessage());
    }
  }

  static String quote(String text) {
    return "'" + shorten(text) + "'";
  }

  static String show(JsonNode value) {
    return value.isMissingNode() ? "nothing" : shorten(value.toString());
  }

  private static String shorten(String text) {
    return text.length() > SHOWN_LENGTH ? text.substring(0, SHOWN_LENGTH) + "..." : text;
  }
}
