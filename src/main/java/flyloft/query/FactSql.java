package flyloft.query;

import java.util.function.UnaryOperator;

/** SQL that reads facts from their rows, where a volatile fact's value is kept apart. */
final class FactSql {
  /** What PuppetDB puts between a path's steps before it matches a regex against them. */
  static final String STEP_SEPARATOR = "#~";

  private FactSql() {}

  /** The value of a row of {@code fact} with this alias. */
  static String value(String alias) {
    return """
        coalesce(@.value, (SELECT changing.facts -> @.name FROM volatile_facts AS changing \
        WHERE changing.node_id = @.node_id))"""
        .replace("@", alias);
  }

  /** SQL's null if the node lacks the fact. */
  static Sql lookUp(Sql nodeId, Sql name) {
    return Sql.of("(SELECT " + value("named") + ofNode() + " AND named.name = $2)", nodeId, name);
  }

  /** Whether the node has this fact, with a value that passes the test. */
  static Sql has(Sql nodeId, String name, UnaryOperator<Sql> test) {
    return Sql.of(
        "EXISTS (SELECT" + ofNode() + " AND named.name = $2 AND $3)",
        nodeId,
        Sql.string(name),
        test.apply(Sql.of(value("named"))));
  }

  /** An aggregate over the node's facts, each a row {@code one (name, value)}, in order. */
  static String aggregate(String call) {
    return "(SELECT %s FROM (SELECT named.name, %s AS value%s ORDER BY named.name) AS one)"
        .formatted(call, value("named"), ofNode());
  }

  private static String ofNode() {
    return " FROM fact AS named WHERE named.node_id = $1";
  }

  /** Joins {@code leaf (path, value)}: each scalar in a fact. */
  static String leaves(String name, String value) {
    return """
         CROSS JOIN LATERAL (
          WITH RECURSIVE walk (path, value) AS (
            SELECT jsonb_build_array(%s), %s
            UNION ALL
            SELECT walk.path || child.step, child.value FROM walk, LATERAL (
              SELECT to_jsonb(key), value
              FROM jsonb_each(CASE WHEN jsonb_typeof(walk.value) = 'object' THEN walk.value END)
              UNION ALL
              SELECT to_jsonb(place - 1), value
              FROM jsonb_array_elements(
                CASE WHEN jsonb_typeof(walk.value) = 'array' THEN walk.value END)
                WITH ORDINALITY AS element (value, place)) AS child (step, value)
            WHERE jsonb_typeof(walk.value) IN ('object', 'array'))
          SELECT path, value FROM walk WHERE jsonb_typeof(value) NOT IN ('object', 'array')) AS leaf
        """
        .formatted(name, value);
  }

  static Sql steps(Sql path) {
    return Sql.of("ARRAY(SELECT jsonb_array_elements_text($1))", path);
  }

  static Sql joined(Sql path) {
    return Sql.of("array_to_string($1, '" + STEP_SEPARATOR + "')", steps(path));
  }

  /** Hops through the index from name to name. As in PuppetDB, empty facts do not count. */
  static Sql names(NodeScope scope) {
    return Sql.of(
        """
        (WITH RECURSIVE known (name) AS (
          (SELECT name FROM fact WHERE $1 ORDER BY name LIMIT 1)
          UNION ALL
          SELECT (SELECT name FROM fact WHERE name > known.name AND $1 ORDER BY name LIMIT 1)
          FROM known WHERE known.name IS NOT NULL)
        SELECT name FROM known WHERE name IS NOT NULL) AS known
        """,
        Sql.of(
            // The first test is an index's, which skips a fact that is empty on every node.
            "(fact.value IS NULL OR fact.value <> '{}' AND fact.value <> '[]') AND "
                + value("fact")
                + " NOT IN ('{}', '[]') AND $1",
            scope.admits("fact.node_id")));
  }

  /** Equal values are walked once. They are compared as text, which tells 1 from 1.0. */
  static Sql paths(NodeScope scope) {
    return Sql.of(
        """
        (SELECT DISTINCT one.name, leaf.path, CASE
            WHEN jsonb_typeof(leaf.value) <> 'number' THEN jsonb_typeof(leaf.value)
            WHEN strpos(CAST(leaf.value AS text), '.') > 0 THEN 'float' ELSE 'integer' END AS type
          FROM (SELECT DISTINCT name, CAST(%s AS text) AS value FROM fact WHERE $1) AS one %s) AS known
        """
            .formatted(value("fact"), leaves("one.name", "CAST(one.value AS jsonb)")),
        scope.admits("fact.node_id"));
  }
}
