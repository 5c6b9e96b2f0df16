package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Params;
import flyloft.http.Response;
import flyloft.inventory.Facts;
import flyloft.inventory.ServedCatalog;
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

  ServedCatalog served(byte[] digest, Supplier<byte[]> content, JsonNode summary) {
    return new ServedCatalog(digest, content, summary, id("transaction_uuid"), id("job_uuid"));
  }

  private String id(String name) {
    String id = params.text(name).orElse("");
    return id.substring(0, Math.min(id.length(), 255));
  }
}
