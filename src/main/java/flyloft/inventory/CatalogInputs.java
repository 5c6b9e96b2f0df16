package flyloft.inventory;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The Hiera keys that a compile looked up.
 *
 * @param inputs a list of [type, name]
 */
public record CatalogInputs(
    String certname, Instant producedAt, @Nullable UUID catalogUuid, ArrayNode inputs)
    implements Command {

  static CatalogInputs from(Wire sent, Instant now) {
    return new CatalogInputs(
        sent.certname(),
        sent.producedAt(now),
        sent.optionalUuid("catalog_uuid"),
        sent.tuples("inputs", 2));
  }

  @Override
  public CommandType type() {
    return CommandType.REPLACE_CATALOG_INPUTS;
  }

  @Override
  public ObjectNode payload() {
    return Wire.payloadOf(this)
        .put("catalog_uuid", Objects.toString(catalogUuid, null))
        .set("inputs", inputs);
  }
}
