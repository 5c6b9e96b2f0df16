package flyloft.query;

import java.util.List;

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

  public boolean isAll() {
    return equals(ALL);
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
