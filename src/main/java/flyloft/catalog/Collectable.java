package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.inventory.Export;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The exported resources of one type at one moment, in the order of exporter and title. */
public final class Collectable {
  // A tree takes several times the room of its JSON.
  private static final int MEMORY_PER_BYTE = 6;

  /**
   * @param json all that a collector gets of it, so not its tags or where it was declared
   */
  @SuppressWarnings("ArrayRecordComponent")
  private record Row(Export export, byte[] json, String digest) {}

  private final long version;
  private final List<Row> rows;
  private final Map<List<String>, String> digests = new ConcurrentHashMap<>();

  Collectable(long version, List<Export> exports) {
    this.version = version;
    rows = exports.stream().map(Collectable::row).toList();
  }

  private static Row row(Export export) {
    ObjectNode row = Json.MAPPER.createObjectNode().put("certname", export.certname());
    row.set("title", export.resource().get("title"));
    for (String field : List.of("parameters", "rich")) {
      JsonNode values = export.resource().path(field);
      row.set(field, values.isObject() ? values : row.objectNode());
    }
    byte[] json = Json.write(row);
    return new Row(export, json, new Fingerprint().add(json).finish());
  }

  /** A JSON array for a collector on that node. Puppet finds the node's own exports by itself. */
  public byte[] answer(String collector, String filter) {
    ByteArrayOutputStream array = new ByteArrayOutputStream();
    array.write('[');
    matching(collector, filter)
        .forEach(
            row -> {
              if (array.size() > 1) {
                array.write(',');
              }
              array.writeBytes(row.json());
            });
    array.write(']');
    return array.toByteArray();
  }

  /** Equal exactly when the answers are. */
  String digest(String collector, String filter) {
    return digests.computeIfAbsent(
        List.of(collector, filter),
        unused ->
            Fingerprint.of(matching(collector, filter).map(Row::digest).toArray(String[]::new)));
  }

  private Stream<Row> matching(String collector, String filter) {
    Predicate<JsonNode> wanted = CollectorFilter.parse(filter);
    return rows.stream()
        .filter(row -> !row.export().certname().equals(collector))
        .filter(row -> wanted.test(row.export().resource()));
  }

  List<Export> exports() {
    return rows.stream().map(Row::export).toList();
  }

  long version() {
    return version;
  }

  /** Roughly, in bytes. */
  int size() {
    long bytes = rows.stream().mapToLong(row -> row.json().length).sum() * MEMORY_PER_BYTE;
    return (int) Math.min(bytes, Integer.MAX_VALUE);
  }
}
