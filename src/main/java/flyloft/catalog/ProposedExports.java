package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.inventory.Export;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The fleet's exports, with those of some nodes replaced. */
final class ProposedExports {
  /** What a node would export, and the secrets of that compile. */
  record Exporter(List<JsonNode> resources, List<String> secrets) {}

  private final OtherNodes saved;
  private final Map<String, Exporter> exporters;
  private final Map<String, Collectable> byType = new ConcurrentHashMap<>();

  ProposedExports(OtherNodes saved, Map<String, Exporter> exporters) {
    this.saved = saved;
    this.exporters = Map.copyOf(exporters);
  }

  static List<JsonNode> of(CachedCatalog catalog) {
    return Json.read(Gzip.expand(catalog.stored().packed())).path("exports").valueStream().toList();
  }

  boolean isEmpty() {
    return exporters.isEmpty();
  }

  List<String> secrets() {
    return exporters.values().stream().flatMap(it -> it.secrets.stream()).distinct().toList();
  }

  Collectable ofType(String type) {
    return isEmpty() ? saved.exports(type) : byType.computeIfAbsent(type, this::replaced);
  }

  private Collectable replaced(String type) {
    Collectable current = saved.exports(type);
    List<Export> all = new ArrayList<>(current.exports());
    all.removeIf(export -> exporters.containsKey(export.certname()));
    exporters.forEach(
        (certname, exporter) ->
            exporter.resources.stream()
                .filter(resource -> resource.path("type").asText().equals(type))
                .forEach(resource -> all.add(new Export(certname, resource))));
    all.sort(
        Comparator.comparing(Export::certname)
            .thenComparing(export -> export.resource().path("title").asText()));
    return new Collectable(current.version(), all);
  }

  /** Whether the collector with this key, of {@link Input.Type#EXPORTS}, gets something else. */
  boolean differsFrom(ProposedExports other, List<String> key) {
    return !ofType(key.get(0))
        .digest(key.get(1), key.get(2))
        .equals(other.ofType(key.get(0)).digest(key.get(1), key.get(2)));
  }
}
