package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Problem;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which rows to give, and in what order. */
record Paging(List<Order> order, @Nullable Long limit, @Nullable Long offset) {
  static final Paging NONE = new Paging(List.of(), null, null);

  /** One key to sort by. */
  record Order(String key, boolean descending) {
    static Order of(JsonNode key, JsonNode direction) {
      String word = direction.isMissingNode() || direction.isNull() ? "asc" : direction.asText();
      if (!word.equalsIgnoreCase("asc") && !word.equalsIgnoreCase("desc")) {
        throw Problem.invalid("An order is \"asc\" or \"desc\", not " + Ast.show(direction) + ".");
      }
      return new Order(Ast.text(key, "the field to order by"), word.equalsIgnoreCase("desc"));
    }
  }

  /** From the clauses of a {@code from}, by their operators. */
  static Paging ofClauses(Map<String, JsonNode> clauses) {
    JsonNode order = clauses.get("order_by");
    return new Paging(
        order == null ? List.of() : Ast.within(order, () -> order(order)),
        count(clauses.get("limit")),
        count(clauses.get("offset")));
  }

  private static List<Order> order(JsonNode clause) {
    Ast.arguments(clause, 1, 1);
    if (!clause.get(1).isArray()) {
      throw Problem.invalid("'order_by' takes a list, as in [[\"certname\", \"desc\"]].");
    }
    return clause
        .get(1)
        .valueStream()
        .map(key -> Order.of(key.isArray() && key.size() <= 2 ? key.path(0) : key, key.path(1)))
        .toList();
  }

  private static @Nullable Long count(@Nullable JsonNode clause) {
    if (clause == null) {
      return null;
    }
    Ast.arguments(clause, 1, 1);
    return Ast.within(clause, () -> count(Ast.operator(clause), clause.get(1), 0));
  }

  static long count(String name, JsonNode value, int least) {
    if (!value.asText().matches("[0-9]{1,18}") || Long.parseLong(value.asText()) < least) {
      throw Problem.invalid(
          "Give %s as a whole number from %d up, not %s.".formatted(name, least, Ast.show(value)));
    }
    return Long.parseLong(value.asText());
  }

  /** This, with the other's settings where it has none. */
  Paging over(Paging other) {
    return new Paging(
        order.isEmpty() ? other.order : order,
        limit == null ? other.limit : limit,
        offset == null ? other.offset : offset);
  }

  boolean dropsRows() {
    return limit != null || offset != null;
  }
}
