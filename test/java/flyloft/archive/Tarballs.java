package flyloft.archive;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Gzip;
import flyloft.http.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Takes archives apart and puts them together. */
public final class Tarballs {
  /** What Debian's PuppetDB made of {@link Sample#site}. {@link MovingDataIT} records it. */
  public static final Path RECORDED = Path.of("test/resources/archive");

  private static final List<String> UNORDERED =
      List.of("resources", "edges", "events", "tags", "inputs");

  private Tarballs() {}

  public static byte[] recorded(String name) {
    try {
      return Files.readAllBytes(RECORDED.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Map<String, byte[]> unpack(byte[] archive) {
    Map<String, byte[]> files = new LinkedHashMap<>();
    try (var tar =
        new TarArchiveInputStream(new ByteArrayInputStream(Gzip.expand(archive)), "UTF-8")) {
      for (var file = tar.getNextEntry(); file != null; file = tar.getNextEntry()) {
        files.put(file.getName(), tar.readAllBytes());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  public static byte[] pack(Map<String, byte[]> files) {
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    try (var tar = new TarArchiveOutputStream(plain, "UTF-8")) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
      for (var file : files.entrySet()) {
        TarArchiveEntry entry = new TarArchiveEntry(file.getKey());
        entry.setSize(file.getValue().length);
        entry.setModTime(0);
        tar.putArchiveEntry(entry);
        tar.write(file.getValue());
        tar.closeArchiveEntry();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Gzip.compress(plain.toByteArray());
  }

  /**
   * The files that PuppetDB would import, without packages, which it never exports, or meaningless
   * order.
   */
  public static Map<String, String> payloads(byte[] archive) {
    Map<String, String> payloads = new TreeMap<>();
    unpack(archive)
        .forEach(
            (path, json) -> {
              if (Folder.of(path).filter(folder -> folder != Folder.INACTIVE).isPresent()) {
                payloads.put(
                    path,
                    sorted("", Json.read(json, ObjectNode.class).without("package_inventory"))
                        .toString());
              }
            });
    return payloads;
  }

  /** Equal for payloads that mean the same. */
  public static JsonNode sorted(JsonNode payload) {
    return sorted("", payload);
  }

  private static JsonNode sorted(String field, JsonNode value) {
    if (value instanceof ObjectNode object) {
      Map<String, JsonNode> fields = new TreeMap<>();
      object.forEachEntry((name, inner) -> fields.put(name, sorted(name, inner)));
      return object.objectNode().setAll(fields);
    }
    if (value instanceof ArrayNode array) {
      Comparator<JsonNode> order =
          Comparator.comparing(one -> UNORDERED.contains(field) ? one.toString() : "");
      return array
          .arrayNode()
          .addAll(array.valueStream().map(one -> sorted("", one)).sorted(order).toList());
    }
    // PuppetDB leaves an event's time as Postgres spelled it.
    return field.equals("timestamp")
        ? TextNode.valueOf(Instant.parse(value.asText()).toString())
        : value;
  }
}
