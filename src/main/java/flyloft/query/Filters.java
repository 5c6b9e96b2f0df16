package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compiles the filter of one SELECT. A clause that asks for nothing compiles to null. */
final class Filters {
  static final int MAX_DEPTH = 100;

  private static final Set<String> COMPARISONS = Set.of("=", "<", "<=", ">", ">=", "~", "~>");
  private static final JsonNode NODE_ACTIVE = Ast.of("node", "active");

  // Postgres keeps 32 compiled regexes, and compiles any more again for each row.
  private static final int REGEXES_KEPT_APART = 16;
  private static final int REGEXES_JOINED = 200;
  private static final Pattern JOINABLE_REGEX =
      Pattern.compile("[\\w^.](?:[\\w^$.*+?:/@ -]|\\\\[.dws-]|\\[[\\w-]++])*+");

  private final SqlCompiler compiler;
  private final Table table;
  private final Comparisons comparisons;

  Filters(SqlCompiler compiler, Table table) {
    this.compiler = compiler;
    this.table = table;
    comparisons = new Comparisons(table);
  }

  /** {@code required} says that only {@code and}s lead here, so that Postgres may join on it. */
  @Nullable Sql compile(JsonNode clause, int depth, boolean required) {
    if (depth > MAX_DEPTH) {
      throw Ast.mistake(clause, "The query nests more than " + MAX_DEPTH + " levels deep.");
    }
    String operator = Ast.operator(clause);
    switch (operator) {
      case "and", "or" -> {
        List<JsonNode> terms = new ArrayList<>();
        flatten(clause, terms);
        boolean all = operator.equals("and");
        List<Sql> tests = new ArrayList<>();
        for (JsonNode term : all ? terms : foldInto(tests, terms)) {
          Optional.ofNullable(compile(term, depth + 1, all && required)).ifPresent(tests::add);
        }
        return tests.isEmpty() ? null : all ? Sql.all(tests) : Sql.any(tests);
      }
      case "not" -> {
        Ast.arguments(clause, 1, 1);
        Sql test = compile(clause.get(1), depth + 1, false);
        return test == null ? null : Sql.of("NOT ($1)", test);
      }
      default -> {
        compiler.countTest();
        return Ast.<@Nullable Sql>within(clause, () -> test(operator, clause, depth, required));
      }
    }
  }

  private static void flatten(JsonNode clause, List<JsonNode> terms) {
    Ast.arguments(clause, 1, Integer.MAX_VALUE);
    for (JsonNode term : Ast.from(clause, 1)) {
      if (Ast.operator(term).equals(Ast.operator(clause))) {
        flatten(term, terms);
      } else {
        terms.add(term);
      }
    }
  }

  /** Folds the alternatives on each field into one test, and returns the terms that are left. */
  private List<JsonNode> foldInto(List<Sql> tests, List<JsonNode> terms) {
    Map<JsonNode, List<JsonNode>> equal = new LinkedHashMap<>();
    Map<JsonNode, List<JsonNode>> regexes = new LinkedHashMap<>();
    List<JsonNode> rest = new ArrayList<>();
    for (JsonNode term : terms) {
      String operator = term.size() == 3 ? Ast.operator(term) : "";
      JsonNode value = term.path(2);
      boolean scalar = value.isValueNode() && !value.isNull();
      if (operator.equals("=") && !isSwitch(term) && (scalar || isPath(term))) {
        equal.computeIfAbsent(term.get(1), unused -> new ArrayList<>()).add(value);
      } else if (operator.equals("~")
          && terms.size() > REGEXES_KEPT_APART
          && value.isTextual()
          && JOINABLE_REGEX.matcher(value.asText()).matches()) {
        regexes.computeIfAbsent(term.get(1), unused -> new ArrayList<>()).add(value);
      } else {
        rest.add(term);
      }
    }
    equal.forEach(
        (target, values) -> {
          compiler.countTest();
          JsonNode shown = Ast.of("=", target, values.size() == 1 ? values.get(0) : "...");
          tests.add(Ast.within(shown, () -> comparisons.equalsAny(target, values)));
        });
    regexes.forEach(
        (target, values) -> {
          for (int from = 0; from < values.size(); from += REGEXES_JOINED) {
            List<JsonNode> some =
                values.subList(from, Math.min(from + REGEXES_JOINED, values.size()));
            String joined = some.stream().map(JsonNode::asText).collect(Collectors.joining("|"));
            rest.add(Ast.of("~", target, joined));
          }
        });
    return rest;
  }

  private static boolean isPath(JsonNode term) {
    return term.get(1).asText().equals("path") && term.get(2).isArray();
  }

  /** Whether this {@code =} picks which nodes or reports are looked at. */
  private boolean isSwitch(JsonNode clause) {
    JsonNode target = clause.get(1);
    return target.equals(NODE_ACTIVE)
        || target.asText().equals("node_state")
        || (table.entity().is(Entities.REPORTS)
            && target.asText().equals("type")
            && clause.get(2).asText().equals("any"));
  }

  private @Nullable Sql test(String operator, JsonNode clause, int depth, boolean required) {
    if (COMPARISONS.contains(operator)) {
      Ast.arguments(clause, 2, 2);
      return operator.equals("=") && isSwitch(clause)
          ? switched(clause.get(1), clause.get(2))
          : comparisons.compare(operator, clause.get(1), clause.get(2));
    }
    Subqueries subqueries = new Subqueries(compiler, table, depth + 1, required);
    switch (operator) {
      case "null?" -> {
        Ast.arguments(clause, 2, 2);
        return comparisons.isNull(clause.get(1), Ast.flag(clause.get(2)));
      }
      case "in" -> {
        Ast.arguments(clause, 2, 2);
        if (!Ast.operator(clause.get(2)).equals("array")) {
          return subqueries.explicit(clause.get(1), clause.get(2));
        }
        Ast.arguments(clause.get(2), 1, 1);
        JsonNode target = clause.get(1);
        // PQL lets one field stand in brackets.
        boolean bracketed = target.isArray() && target.size() == 1;
        return comparisons.isIn(bracketed ? target.get(0) : target, clause.get(2).get(1));
      }
      case "subquery" -> {
        Ast.arguments(clause, 1, 2);
        return subqueries.implicit(clause);
      }
      case "" -> throw Problem.invalid("A clause is a list that begins with its operator.");
      default ->
          throw Problem.invalid(
              Ast.quote(operator)
                  + " is not an operator that can stand here. Use one of:"
                  + " =, <, <=, >, >=, ~, ~>, null?, in, subquery, and, or, not.");
    }
  }

  private @Nullable Sql switched(JsonNode target, JsonNode value) {
    if (target.asText().equals("type")) {
      table.field("type");
      return null;
    }
    compiler.noteNodeState();
    String state =
        target.equals(NODE_ACTIVE)
            ? (Ast.flag(value) ? "active" : "inactive")
            : value.asText().toLowerCase(Locale.ROOT);
    return switch (state) {
      case "any" -> null;
      case "active" -> active();
      case "inactive" -> inactive();
      default ->
          throw Problem.invalid(
              "node_state is \"active\", \"inactive\" or \"any\", not " + Ast.show(value) + ".");
    };
  }

  Sql active() {
    // Only the nodes' own counters tell active nodes apart without their rows.
    if (!table.entity().is(Entities.NODES)) {
      table.nodeId();
    }
    return table.sql("(node.deactivated IS NULL AND node.expired IS NULL)");
  }

  /** A node that is due to be purged counts as gone already. */
  private Sql inactive() {
    table.nodeId();
    Duration kept = compiler.nodePurgeTtl();
    Sql inactive = Sql.of("NOT $1", active());
    return kept.isZero()
        ? inactive
        : Sql.of(
            "($1 AND greatest(node.deactivated, node.expired) > now() - $2)",
            inactive,
            Sql.value(kept.toMillis() + " ms", "interval"));
  }
}
