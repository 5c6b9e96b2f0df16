package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A query on one entity, taken apart but not yet checked against its fields.
 *
 * @param columns empty for all
 * @param filters all of which must hold
 * @param hidesInactive unless the query speaks of a node's state
 */
record Select(
    Entity entity,
    List<JsonNode> columns,
    List<JsonNode> filters,
    List<JsonNode> groups,
    Paging paging,
    boolean hidesInactive) {

  private static final Set<String> CLAUSES = Set.of("group_by", "limit", "offset", "order_by");
  private static final String SELECT = "select_";

  static Select all(Entity entity) {
    return new Select(entity, List.of(), List.of(), List.of(), Paging.NONE, false);
  }

  /** As the root route takes it. */
  static Select ofFrom(JsonNode from) {
    if (!Ast.operator(from).equals("from") || from.size() < 2) {
      throw Ast.mistake(from, "Begin the query with its entity, as in [\"from\", \"nodes\"].");
    }
    return of(Entities.named(Ast.text(from.get(1), "an entity's name")), Ast.from(from, 2));
  }

  /** A {@code from}, or an {@code extract} from a {@code select_} clause. */
  static Select ofSubquery(JsonNode query) {
    if (Ast.operator(query).equals("from")) {
      return ofFrom(query);
    }
    JsonNode source = query.path(2);
    if (!Ast.operator(query).equals("extract") || !Ast.operator(source).startsWith(SELECT)) {
      throw Problem.invalid(
          "'in' takes an 'array', a 'from', or an 'extract' from a clause such as 'select_nodes'.");
    }
    if (Ast.operator(source).contains("-")) {
      throw Problem.invalid("Write " + Ast.quote(Ast.operator(source)) + " with underscores.");
    }
    List<JsonNode> parts = new ArrayList<>(Ast.from(source, 1));
    parts.addAll(Ast.from(query, 3));
    return of(Entities.named(Ast.operator(source).substring(SELECT.length())), parts)
        .extracting(Ast.columns(query.get(1)));
  }

  /** From a filter or an {@code extract}, if any, and then clauses such as {@code limit}. */
  static Select of(Entity entity, List<JsonNode> given) {
    List<JsonNode> parts = new ArrayList<>(given);
    List<JsonNode> columns = List.of();
    if (!parts.isEmpty() && Ast.operator(parts.get(0)).equals("extract")) {
      JsonNode extract = parts.remove(0);
      Ast.arguments(extract, 1, 6);
      columns = Ast.columns(extract.get(1));
      parts.addAll(0, Ast.from(extract, 2));
    }
    List<JsonNode> filters = new ArrayList<>();
    if (!parts.isEmpty() && !CLAUSES.contains(Ast.operator(parts.get(0)))) {
      Optional.of(parts.remove(0)).filter(filter -> !filter.isNull()).ifPresent(filters::add);
    }
    Map<String, JsonNode> clauses = new HashMap<>();
    for (JsonNode clause : parts) {
      if (!CLAUSES.contains(Ast.operator(clause))) {
        throw Ast.mistake(clause, "Only group_by, order_by, limit and offset follow a filter.");
      }
      Ast.arguments(clause, 1, Integer.MAX_VALUE);
      if (clauses.put(Ast.operator(clause), clause) != null) {
        throw Ast.mistake(clause, "A query takes one " + Ast.operator(clause) + " clause at most.");
      }
    }
    List<JsonNode> groups = Ast.from(clauses.getOrDefault("group_by", Ast.of()), 1);
    return new Select(entity, columns, filters, groups, Paging.ofClauses(clauses), false);
  }

  Select on(Entity other) {
    return new Select(other, columns, filters, groups, paging, hidesInactive);
  }

  Select extracting(List<JsonNode> others) {
    return new Select(entity, others, filters, groups, paging, hidesInactive);
  }

  Select where(List<JsonNode> more) {
    List<JsonNode> all = Stream.concat(filters.stream(), more.stream()).toList();
    return new Select(entity, columns, all, groups, paging, hidesInactive);
  }

  Select paged(Paging other) {
    return new Select(entity, columns, filters, groups, other, hidesInactive);
  }

  Select hidingInactive(boolean hides) {
    return new Select(entity, columns, filters, groups, paging, hides && entity.nodeId() != null);
  }

  boolean isOfOneNode() {
    return filters.stream()
        .flatMap(Ast::conjuncts)
        .anyMatch(
            test -> Ast.operator(test).equals("=") && test.path(1).asText().equals("certname"));
  }

  /** Whether no row can pass unless it passes this clause. */
  boolean requires(JsonNode clause) {
    return filters.stream().flatMap(Ast::conjuncts).anyMatch(clause::equals);
  }
}
