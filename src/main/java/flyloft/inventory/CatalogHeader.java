package flyloft.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What differs between two servings of one catalog. */
public record CatalogHeader(
    @Nullable String environment,
    @Nullable String producer,
    String version,
    @Nullable UUID catalogUuid,
    @Nullable UUID transactionUuid,
    @Nullable String codeId,
    @Nullable String jobId) {

  /** For an id that an agent chose: null unless the text is a UUID. */
  public static @Nullable UUID uuid(@Nullable String text) {
    return Wire.toUuid(text);
  }

  static CatalogHeader from(Wire sent, int version) {
    return new CatalogHeader(
        sent.optionalName("environment"),
        sent.optionalName("producer"),
        sent.text("version"),
        sent.optionalUuid(version < 8 ? "transaction_uuid" : "catalog_uuid"),
        sent.optionalUuid("transaction_uuid"),
        sent.optionalText("code_id"),
        sent.optionalText("job_id"));
  }

  ObjectNode addTo(ObjectNode payload) {
    return payload
        .put("environment", environment)
        .put("producer", producer)
        .put("version", version)
        .put("catalog_uuid", Objects.toString(catalogUuid, null))
        .put("transaction_uuid", Objects.toString(transactionUuid, null))
        .put("code_id", codeId)
        .put("job_id", jobId);
  }
}
