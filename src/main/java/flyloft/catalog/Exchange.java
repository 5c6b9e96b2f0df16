package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Params;
import flyloft.http.Response;
import flyloft.inventory.Catalog;
import flyloft.inventory.CatalogDocument;
import flyloft.inventory.CatalogHeader;
import flyloft.inventory.Facts;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The parts of a request for a catalog that do not decide its content.
 *
 * @param puppet passes the request on, for the given reason
 */
record Exchange(
    String certname,
    String environment,
    Optional<Facts> sentFacts,
    Params params,
    boolean acceptsGzip,
    Function<String, Response> puppet) {

  Catalog served(
      byte[] digest, Supplier<byte[]> content, JsonNode summary, String producer, Instant now) {
    CatalogHeader header =
        new CatalogHeader(
            summary.path("environment").textValue(),
            producer,
            summary.path("version").asText(),
            CatalogHeader.uuid(summary.path("catalog_uuid").textValue()),
            CatalogHeader.uuid(params.text("transaction_uuid").orElse(null)),
            summary.path("code_id").textValue(),
            params.text("job_uuid").map(Exchange::clipped).orElse(null));
    return new Catalog(
        certname, now, header, digest, () -> CatalogDocument.toContent(content.get()));
  }

  private static String clipped(String id) {
    return id.substring(0, Math.min(id.length(), 255));
  }
}
