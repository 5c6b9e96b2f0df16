package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Problem;
import flyloft.query.DottedPath.Kind;
import flyloft.query.DottedPath.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A dotted path into facts or parameters. One into facts reads only the row of its first key. */
final class Dotted {
  private final Table table;
  private final DottedPath path;
  private final boolean intoFacts;
  private final List<Step> steps = new ArrayList<>();

  private Dotted(Table table, DottedPath path) {
    this.table = table;
    this.path = path;
    intoFacts = !path.root().equals("parameters");
    if (path.root().equals("trusted")) {
      steps.add(new Step(Kind.KEY, "trusted"));
    }
    steps.addAll(path.steps());
  }

  /** Empty unless the name is a path into one of the table's documents. */
  static Optional<Dotted> in(Table table, String name) {
    int dot = name.indexOf('.');
    return table
        .entity()
        .find(dot < 0 ? "" : name.substring(0, dot))
        .filter(root -> root.type() == Type.DOCUMENT)
        .map(root -> new Dotted(table, DottedPath.parse(name)));
  }

  /** SQL's null where a step is missing. */
  Sql value() {
    if (path.has(Kind.MATCH)) {
      throw Problem.invalid("match() goes only in a comparison on facts or trusted.");
    }
    return descend(first());
  }

  /** A list or an object that is given alone matches any superset of it. */
  Sql equalsAny(List<JsonNode> values) {
    List<String> candidates = values.stream().map(Comparisons::json).toList();
    UnaryOperator<Sql> equal = value -> value.isAnyOf(candidates, "jsonb");
    if (path.has(Kind.MATCH) || path.has(Kind.INDEX)) {
      return test(equal);
    }
    if (steps.stream().anyMatch(step -> step.text().matches("[0-9]+"))) {
      // Such a step is a key or an index, whichever the data has.
      List<String> rest = steps.stream().skip(1).map(Step::text).toList();
      return equal.apply(Sql.of("($1 #> $2)", first(), Sql.array(rest, "text")));
    }
    UnaryOperator<Sql> holds =
        values.size() == 1 && values.get(0).isContainerNode()
            ? value -> Sql.of("$1 @> $2", value, Sql.value(candidates.get(0), "jsonb"))
            : equal;
    table.field(path.root());
    return intoFacts
        ? FactSql.has(table.nodeId(), steps.get(0).text(), fact -> holds.apply(descend(fact)))
        : Sql.of("coalesce($1, false)", holds.apply(value()));
  }

  /** False without the first key, and unknown without a later one. */
  Sql test(UnaryOperator<Sql> test) {
    if (intoFacts && path.has(Kind.MATCH)) {
      return anyMatchingLeaf(test);
    }
    return Sql.of("($1 AND $2 IS NOT NULL)", test.apply(value()), first());
  }

  /** As in PuppetDB, all the steps become one regex, which may match anywhere in a leaf's path. */
  private Sql anyMatchingLeaf(UnaryOperator<Sql> test) {
    table.field(path.root());
    String regex =
        steps.stream().map(Step::text).collect(Collectors.joining(FactSql.STEP_SEPARATOR));
    String word = steps.get(0).text();
    // A fact is worth walking only if its name or one of its keys ends in the first step.
    Sql promising =
        word.matches("[A-Za-z_]\\w*") && steps.size() > 1 && !regex.contains("|")
            ? Sql.of(
                "strpos(named.name || '\"' || CAST("
                    + FactSql.value("named")
                    + " AS text), $1) > 0",
                Sql.string(word + '"'))
            : Sql.TRUE;
    return Sql.of(
        "EXISTS (SELECT FROM fact AS named"
            + FactSql.leaves("named.name", FactSql.value("named"))
            + "WHERE named.node_id = $1 AND $2 AND $3 AND $4 ~ $5)",
        table.nodeId(),
        promising,
        test.apply(Sql.of("leaf.value")),
        FactSql.joined(Sql.of("leaf.path")),
        Sql.regex(regex));
  }

  private Sql first() {
    Field root = table.field(path.root());
    Sql key = Sql.string(steps.get(0).text());
    return intoFacts
        ? FactSql.lookUp(table.nodeId(), key)
        : Sql.of("($1 -> $2)", table.sql(root.sql()), key);
  }

  private Sql descend(Sql top) {
    List<Sql> chain = new ArrayList<>(List.of(top));
    for (Step step : steps.subList(1, steps.size())) {
      chain.add(Sql.value(step.text(), step.kind() == Kind.INDEX ? "integer" : "text"));
    }
    return Sql.of("($1)", Sql.join(" -> ", chain));
  }
}
