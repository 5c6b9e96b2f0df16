package flyloft.archive;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * Turns a row of a query's answer into the command that would store it. Fields that a command does
 * not have may stay, as they are not read.
 */
final class WireForms {
  private WireForms() {}

  static ObjectNode expiration(ObjectNode node) {
    ObjectNode payload = node.objectNode().set("certname", node.get("certname"));
    payload.set("producer_timestamp", node.get("expires_facts_updated"));
    payload.putObject("expire").set("facts", node.get("expires_facts"));
    return payload;
  }

  static ObjectNode facts(ObjectNode row) {
    ObjectNode values = row.putObject("values");
    take(row, "facts").forEach(fact -> values.set(fact.path("name").asText(), fact.get("value")));
    return row;
  }

  static ObjectNode catalog(ObjectNode row) {
    ArrayNode resources = take(row, "resources");
    for (JsonNode resource : resources) {
      if (resource instanceof ObjectNode fields) {
        fields.removeNulls().remove("resource");
      }
    }
    ArrayNode edges = row.arrayNode();
    for (JsonNode flat : take(row, "edges")) {
      ObjectNode edge = edges.addObject().set("relationship", flat.get("relationship"));
      for (String end : List.of("source", "target")) {
        ObjectNode named = edge.putObject(end).set("type", flat.get(end + "_type"));
        named.set("title", flat.get(end + "_title"));
      }
    }
    row.set("resources", resources);
    return row.set("edges", edges);
  }

  /** An event has its resource's fields too, so each serves as a resource with one event. */
  static ObjectNode report(ObjectNode row) {
    row.set("logs", take(row, "logs"));
    row.set("metrics", take(row, "metrics"));
    ArrayNode resources = row.putArray("resources");
    for (JsonNode event : take(row, "resource_events")) {
      if (event instanceof ObjectNode fields) {
        ObjectNode resource = resources.addObject().setAll(fields);
        resource.put("skipped", event.path("status").asText().equals("skipped"));
        resource.putArray("events").add(event);
      }
    }
    return row;
  }

  // A child collection is {href, data}, and its data may be null when there is none.
  private static ArrayNode take(ObjectNode row, String child) {
    JsonNode data = row.path(child).path("data");
    row.remove(child);
    return data instanceof ArrayNode rows ? rows : row.arrayNode();
  }
}
