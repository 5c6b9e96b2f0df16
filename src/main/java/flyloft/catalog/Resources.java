package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Gzip;
import flyloft.http.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A catalog's resources in their order, and then its exports, with their real values. */
record Resources(Map<Key, Resource> byKey) {
  /** A resource that a node exports and collects itself has two. */
  record Key(String type, String title, boolean exported) {}

  record Resource(Map<String, JsonNode> parameters, Set<String> sensitive) {
    static final Resource NONE = new Resource(Map.of(), Set.of());
  }

  static Resources of(CachedCatalog catalog) {
    return of(
        Json.read(catalog.body().content()),
        Json.read(Gzip.expand(catalog.stored().packed())).path("exports"));
  }

  /** Of the catalog that an agent gets, and the exports that {@code stored_catalog.rb} lists. */
  static Resources of(JsonNode catalog, JsonNode exports) {
    Map<String, JsonNode> containers = new HashMap<>();
    catalog.path("edges").forEach(e -> containers.put(e.path("target").asText(), e.path("source")));
    Map<Key, Resource> all = new LinkedHashMap<>();
    for (JsonNode json : catalog.path("resources")) {
      Key key = new Key(json.path("type").asText(), json.path("title").asText(), false);
      Resource resource = read(json);
      JsonNode container = containers.get(key.type + "[" + key.title + "]");
      if (container != null) {
        resource.parameters.put("(container)", container);
      }
      for (String field : List.of("metadata", "recursive_metadata")) {
        if (key.type.equals("File") && catalog.path(field).get(key.title) instanceof ObjectNode m) {
          // It holds the environment's directory.
          m.findParents("path").forEach(file -> ((ObjectNode) file).remove("path"));
          resource.parameters.put("(metadata)", m);
        }
      }
      all.put(key, resource);
    }
    for (JsonNode json : exports) {
      all.put(new Key(json.path("type").asText(), json.path("title").asText(), true), read(json));
    }
    return new Resources(all);
  }

  private static Resource read(JsonNode json) {
    Map<String, JsonNode> parameters = new HashMap<>();
    json.path("parameters").forEachEntry(parameters::put);
    json.path("rich").forEachEntry(parameters::put);
    Set<String> sensitive = new HashSet<>();
    json.path("sensitive_parameters").forEach(name -> sensitive.add(name.asText()));
    parameters.forEach(
        (name, value) -> {
          if (value.path("__ptype").asText().equals("Sensitive")) {
            sensitive.add(name);
          }
        });
    List<String> tags = json.path("tags").valueStream().map(JsonNode::asText).sorted().toList();
    parameters.put("(tags)", Json.MAPPER.valueToTree(tags));
    return new Resource(parameters, sensitive);
  }

  /** The order in which an agent gets those that the other catalog has too. */
  List<Key> orderAmong(Resources other) {
    return byKey.keySet().stream()
        .filter(key -> !key.exported && other.byKey.containsKey(key))
        .toList();
  }
}
