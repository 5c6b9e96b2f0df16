package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where a query on fact_contents names its paths, they are looked up, and no fact is walked. */
final class NamedPaths {
  private static final String FROM =
      """
      fact JOIN unnest($1, $2, $3) AS wanted (name, path, way) ON wanted.name = fact.name
      JOIN LATERAL (
        SELECT wanted.path, value FROM jsonb_path_query(%s, wanted.way, '{}', true) AS value LIMIT 1
      ) AS leaf ON jsonb_typeof(leaf.value) NOT IN ('object', 'array')"""
          .formatted(FactSql.value("fact"));

  private NamedPaths() {}

  /** The query's entity, less rows that its filter would drop. */
  static Entity narrow(Select select) {

    return select.filters().stream()
        .flatMap(Ast::conjuncts)
        .map(clause -> paths(clause).distinct().toList())
        .filter(paths -> !paths.isEmpty() && paths.stream().allMatch(PathComparisons::isPath))
        .map(paths -> paths.stream().filter(path -> path.path(0).isTextual()).toList())
        .findFirst()
        .map(paths -> select.entity().reading(from(paths)))
        .orElse(select.entity());
  }

  /** The paths that the clause lets pass, with a missing node for any that it does not name. */
  private static Stream<JsonNode> paths(JsonNode clause) {
    String operator = Ast.operator(clause);
    boolean onPath = clause.path(1).asText().equals("path");
    if (operator.equals("or")) {
      return Ast.from(clause, 1).stream().flatMap(NamedPaths::paths);
    } else if (onPath && operator.equals("in") && Ast.operator(clause.path(2)).equals("array")) {
      return clause.get(2).path(1).valueStream();
    }
    return Stream.of(onPath && operator.equals("=") ? clause.path(2) : MissingNode.getInstance());
  }

  private static Sql from(List<JsonNode> paths) {
    return Sql.of(
        FROM,
        Sql.array(paths.stream().map(path -> path.path(0).asText()).toList(), "text"),
        Sql.array(paths.stream().map(Comparisons::json).toList(), "jsonb"),
        Sql.array(paths.stream().map(NamedPaths::way).toList(), "jsonpath"));
  }

  /** Strict, so that a key is never taken for an index. */
  private static String way(JsonNode path) {
    return Ast.from(path, 1).stream()
        .map(step -> step.isTextual() ? "." + Comparisons.json(step) : "[" + step + "]")
        .collect(Collectors.joining("", "strict $", ""));
  }
}
