package flyloft.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Supplier;

/**
 * One serving of a catalog.
 *
 * @param digest from {@link Inventory#digest}
 * @param content as in {@link CatalogDocument}; asked for only if it is not stored yet
 * @param summary as in {@link CatalogDocument}
 */
public record ServedCatalog(
    byte[] digest,
    Supplier<byte[]> content,
    JsonNode summary,
    String transactionUuid,
    String jobId) {}
