package flyloft.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.time.Instant;
import java.util.Set;

/** A node's facts as it sent them, in their order, which a compile can see. */
public record Facts(String certname, ObjectNode values, Instant producedAt) {
  private static final Set<String> VOLATILE =
      Set.of(
          "load_averages",
          "memory",
          "memoryfree",
          "memoryfree_mb",
          "mountpoints",
          "swapfree",
          "swapfree_mb",
          "system_uptime",
          "uptime",
          "uptime_days",
          "uptime_hours",
          "uptime_seconds");

  /** Reads Puppet's wire format. Facts without a readable timestamp count as made {@code now}. */
  public static Facts parse(byte[] json, String certname, Instant now) {
    JsonNode sent = Json.readSent(json, "The fact set");
    Submissions.requireOwn(sent, "name", certname, "A fact set");
    if (!(sent.get("values") instanceof ObjectNode values)) {
      throw Problem.invalid("A fact set must hold its facts as an object in 'values'");
    }
    // Puppet takes this one out too: old agents sent the time among the facts.
    values.remove("_timestamp");
    return new Facts(certname, values, Submissions.time(sent.path("timestamp")).orElse(now));
  }

  public byte[] toWireFormat() {
    ObjectNode wire = values.objectNode().put("name", certname);
    wire.set("values", values);
    return Json.write(wire.put("timestamp", producedAt.toString()));
  }

  /** All the facts, with null for each volatile one. */
  ObjectNode stablePart() {
    ObjectNode stable = values.objectNode().setAll(values);
    VOLATILE.stream().filter(values::has).forEach(stable::putNull);
    return stable;
  }

  ObjectNode volatilePart() {
    return values.objectNode().<ObjectNode>setAll(values).retain(VOLATILE);
  }
}
