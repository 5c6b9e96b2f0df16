package flyloft.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.code.CodeUse;
import flyloft.inventory.CompiledCatalog;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A catalog and the trace that says when it may be served again.
 *
 * @param summary the environment, code id and version that it was compiled with
 * @param stored what the inventory holds of it
 * @param expiresAt in epoch milliseconds
 */
record CachedCatalog(
    List<Input> inputs,
    String contentType,
    ObjectNode summary,
    CompiledCatalog stored,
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
            .map(input -> input.code() == null ? input.digest() : input.code().digest())
            .toArray(String[]::new));
  }

  /** The files that it was made from. */
  Optional<CodeUse> code() {
    return inputs.stream().flatMap(input -> Stream.ofNullable(input.code())).findFirst();
  }

  int size() {
    return body.deflated().length + stored.packed().length;
  }

  CachedCatalog withInputs(List<Input> equal) {
    return new CachedCatalog(equal, contentType, summary, stored, body, expiresAt);
  }
}
