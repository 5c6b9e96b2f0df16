package flyloft.query;

import flyloft.http.Json;
import java.sql.Types;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.statement.SqlStatement;

/**
 * The nodes that a caller may see.
 *
 * @param predicate SQL in which {@code {node}} stands for a node's id, and each {@code ?} for one
 *     of the values. It is never a client's text.
 * @param values bound in order, each as a literal that takes the type its place calls for
 */
public record NodeScope(String predicate, List<String> values) {
  public static final NodeScope ALL = new NodeScope("true", List.of());

  public NodeScope {
    values = List.copyOf(values);
    if (predicate.chars().filter(next -> next == '?').count() != values.size()) {
      throw new IllegalArgumentException("A scope needs one value for each question mark");
    }
  }

  public static NodeScope named(Collection<String> certnames) {
    return new NodeScope(
        "{node} IN (SELECT named_node.id FROM node AS named_node WHERE named_node.certname IN"
            + " (SELECT jsonb_array_elements_text(CAST(? AS jsonb))))",
        List.of(Json.MAPPER.valueToTree(certnames).toString()));
  }

  public boolean isAll() {
    return equals(ALL);
  }

  /** The nodes that are in either. */
  public NodeScope or(NodeScope other) {
    return new NodeScope(
        "((" + predicate + ") OR (" + other.predicate + "))",
        Stream.concat(values.stream(), other.values.stream()).toList());
  }

  /** The nodes that are in both. */
  public NodeScope and(NodeScope other) {
    if (isAll() || other.isAll()) {
      return isAll() ? other : this;
    }
    return new NodeScope(
        "(" + predicate + ") AND (" + other.predicate + ")",
        Stream.concat(values.stream(), other.values.stream()).toList());
  }

  /** For a statement with named values that says {@code node_id IN (<scope>)}. */
  public <S extends SqlStatement<S>> S applyTo(S statement) {
    String[] parts = predicate.replace("{node}", "scoped_node.id").split("\\?", -1);
    StringBuilder sql = new StringBuilder(parts[0]);
    for (int at = 0; at < values.size(); at++) {
      String value = values.get(at);
      Argument literal = (place, prepared, unused) -> prepared.setObject(place, value, Types.OTHER);
      statement.bind("scope" + at, literal);
      sql.append(":scope").append(at).append(parts[at + 1]);
    }
    return statement.define("scope", "SELECT scoped_node.id FROM node AS scoped_node WHERE " + sql);
  }

  /** The predicate gets a query of its own, where its names cannot capture the engine's. */
  Sql admits(String nodeId) {
    if (isAll()) {
      return Sql.TRUE;
    }
    return Sql.of(
        nodeId + " IN (SELECT scoped_node.id FROM node AS scoped_node WHERE $1)",
        new Sql(predicate.replace("{node}", "scoped_node.id"), values));
  }
}
