package flyloft.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * A catalog and the trace that says when it may be served again.
 *
 * @param summary the environment, code id and version that it was compiled with
 * @param digest the address of its content in the inventory
 * @param expiresAt in epoch milliseconds
 */
record CachedCatalog(
    List<Input> inputs,
    String contentType,
    ObjectNode summary,
    byte[] digest,
    PackedCatalog body,
    long expiresAt) {

  String environment() {
    return summary.path("environment").asText();
  }

  /** Tells apart the catalogs of servers with other code or versions, which share the table. */
  String generation() {
    List<String> types = List.of(Input.Type.RUNTIME.label, Input.Type.CODE.label);
    return Fingerprint.of(
        inputs.stream()
            .filter(input -> types.contains(input.type()))
            .map(Input::digest)
            .toArray(String[]::new));
  }

  CachedCatalog withInputs(List<Input> equal) {
    return new CachedCatalog(equal, contentType, summary, digest, body, expiresAt);
  }
}
