package flyloft.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * A node's facts as it sent them, in their order, which a compile can see.
 *
 * @param trusted {@code $trusted}, from the sender's certificate; an empty object if unknown
 */
public record Facts(String certname, ObjectNode values, ObjectNode trusted, Instant receivedAt) {
  private static final String PACKAGES = "_puppet_inventory_1";

  /** Reads Puppet's wire format, or refuses it. */
  public static Facts parse(byte[] json, String certname, ObjectNode trusted, Instant now) {
    JsonNode sent = Wire.tree(json, "The fact set");
    Submissions.requireOwn(sent, "name", certname, "A fact set");
    if (!(sent.get("values") instanceof ObjectNode values)) {
      throw Problem.invalid("A fact set must hold its facts as an object in 'values'");
    }
    // Puppet takes this one out too: old agents sent the time among the facts.
    values.remove("_timestamp");
    return new Facts(certname, values, trusted, now.truncatedTo(ChronoUnit.MILLIS));
  }

  public byte[] toWireFormat() {
    ObjectNode wire = values.objectNode().put("name", certname);
    wire.set("values", values);
    return Json.write(wire.put("timestamp", receivedAt.toString()));
  }

  /** What PuppetDB's terminus would send. A node's own fact named {@code trusted} never counts. */
  public Factset toCommand(String environment, String producer) {
    ObjectNode stored = values.objectNode().setAll(values);
    stored.remove(PACKAGES);
    stored.set("trusted", trusted);
    ArrayNode packages =
        values.path(PACKAGES).hasNonNull("packages")
            ? Wire.of(values, "The fact set").object(PACKAGES).tuples("packages", 3)
            : values.arrayNode();
    return new Factset(certname, receivedAt, environment, producer, stored, packages);
  }
}
