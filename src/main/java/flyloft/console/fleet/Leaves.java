package flyloft.console.fleet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.nodes.FactPath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Structured facts as rows of a dotted {@code name} and a {@code value}. A list stays whole. */
final class Leaves {
  private Leaves() {}

  /** The API's list of facts as one hash. */
  static ObjectNode byName(List<JsonNode> facts) {
    ObjectNode hash = Json.MAPPER.createObjectNode();
    facts.forEach(fact -> hash.set(fact.path("name").asText(), fact.path("value")));
    return hash;
  }

  /** Sorted. */
  static List<JsonNode> of(JsonNode facts) {
    List<JsonNode> rows = new ArrayList<>();
    add("", facts, rows);
    rows.sort(Comparator.comparing(row -> row.path("name").asText()));
    return rows;
  }

  private static void add(String prefix, JsonNode hash, List<JsonNode> rows) {
    hash.forEachEntry(
        (key, value) -> {
          String path = prefix + FactPath.quoted(key);
          if (value.isObject() && !value.isEmpty()) {
            add(path + ".", value, rows);
          } else {
            rows.add(Json.MAPPER.createObjectNode().put("name", path).set("value", value));
          }
        });
  }
}
