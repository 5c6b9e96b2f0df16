package flyloft.rules;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison looks at.
 *
 * @param keys the way down from the source: a string for a hash, an integer for an array
 */
public record Field(Source source, List<JsonNode> keys) {
  /** Only facts are the node's own word. */
  public enum Source {
    NAME,
    TRUSTED,
    FACTS
  }

  public boolean isTrusted() {
    return source != Source.FACTS;
  }

  /** Null unless the node has a string, a number or a boolean there. */
  public @Nullable String textIn(Subject node) {
    if (source == Source.NAME) {
      return node.name();
    }
    JsonNode value = source == Source.TRUSTED ? node.trusted() : node.facts();
    for (JsonNode key : keys) {
      value = key.isInt() ? value.path(key.intValue()) : value.path(key.textValue());
    }
    if (value.isFloatingPointNumber() && Double.isFinite(value.doubleValue())) {
      return value.decimalValue().toPlainString();
    }
    return value.isValueNode() && !value.isNull() ? value.asText() : null;
  }

  @Override
  public String toString() {
    String way = keys.stream().map(key -> "." + key.asText()).collect(Collectors.joining());
    return switch (source) {
      case NAME -> "name";
      case TRUSTED -> "trusted" + way;
      case FACTS -> "facts" + way;
    };
  }
}
