package flyloft.classify;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * A value that a node is given. Both groups are null if the ENC gives it.
 *
 * @param from the group through which the node gets it
 * @param definedBy that group, or the ancestor that sets it
 */
public record Assignment(JsonNode value, @Nullable Group from, @Nullable Group definedBy) {
  boolean trumps() {
    return definedBy != null && definedBy.environmentTrumps();
  }

  /** Such as "the group 'Web' (from 'Linux')". */
  public String source() {
    if (from == null || definedBy == null) {
      return "the ENC";
    }
    String inherited = from.id().equals(definedBy.id()) ? "" : " (from '" + definedBy.name() + "')";
    return "the group '" + from.name() + "'" + inherited;
  }
}
