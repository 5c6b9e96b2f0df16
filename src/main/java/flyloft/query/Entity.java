package flyloft.query;

import flyloft.http.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something to query. Its rows are those of one node each, which the caller's scope picks by {@code
 * nodeId}, or else are shared by nodes, and then {@code from} gives only what the scope may see.
 *
 * @param joins by the table that each brings in. One is made only if a query names that table, so
 *     none may add or drop rows.
 * @param negationKeepsNulls whether a null fails {@code =}, where SQL would leave it unknown
 */
record Entity(
    String name,
    Function<NodeScope, Sql> from,
    @Nullable String nodeId,
    Map<String, String> joins,
    List<Field> fields,
    boolean negationKeepsNulls) {

  /** Rows of the node table, or of a join that begins with it. */
  static Entity onNode(String name, String from, Field... fields) {
    return new Entity(name, scope -> Sql.of(from), "node.id", Map.of(), List.of(fields), false);
  }

  /** Rows of a table with a {@code node_id}, and of whatever {@code rest} joins to it. */
  static Entity underNode(String name, String table, String rest, Field... fields) {
    String nodeId = table + ".node_id";
    return new Entity(
        name,
        scope -> Sql.of(table + rest),
        nodeId,
        Map.of("node", "JOIN node ON node.id = " + nodeId),
        List.of(fields),
        false);
  }

  static Entity shared(String name, Function<NodeScope, Sql> from, Field... fields) {
    return new Entity(name, from, null, Map.of(), List.of(fields), false);
  }

  Entity joining(String table, String join) {
    Map<String, String> more = new LinkedHashMap<>(joins);
    more.put(table, join);
    return new Entity(name, from, nodeId, more, fields, negationKeepsNulls);
  }

  /** The same fields over other SQL, which holds no more than this entity's rows. */
  Entity reading(Sql other) {
    return new Entity(name, scope -> other, nodeId, joins, fields, negationKeepsNulls);
  }

  Entity with(Field... more) {
    List<Field> all = Stream.concat(fields.stream(), Stream.of(more)).toList();
    return new Entity(name, from, nodeId, joins, all, negationKeepsNulls);
  }

  Optional<Field> find(String fieldName) {
    return fields.stream().filter(field -> field.name().equals(fieldName)).findFirst();
  }

  Field field(String fieldName) {
    return find(fieldName)
        .orElseThrow(
            () ->
                Problem.invalid(
                    "%s is not a field of %s. Use one of: %s."
                        .formatted(
                            Ast.quote(fieldName),
                            name,
                            fields.stream()
                                .map(Field::name)
                                .sorted()
                                .collect(Collectors.joining(", ")))));
  }

  boolean is(Entity other) {
    return name.equals(other.name);
  }
}
