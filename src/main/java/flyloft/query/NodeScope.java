package flyloft.query;

import java.util.List;

/**
 * The nodes that a caller may see.
 *
 * @param predicate SQL in which {@code {node}} stands for a node's id, and each {@code ?} for one
 *     of the values. It is never a client's text.
 * @param values bound in order, each as text for the predicate to cast
 */
public record NodeScope(String predicate, List<String> values) {
  public static final NodeScope ALL = new NodeScope("true", List.of());

  public NodeScope {
    values = List.copyOf(values);
    if (predicate.chars().filter(next -> next == '?').count() != values.size()) {
      throw new IllegalArgumentException("A scope needs one value for each question mark");
    }
  }
}
