package flyloft.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Digests of JSON that do not depend on the order of its keys. */
final class Hashes {
  /** The length of every hash in PuppetDB's API. */
  static final int LENGTH = 20;

  // PuppetDB sorts keys as Clojure's keywords, in which a slash ends a namespace.
  private static final Comparator<String> KEY_ORDER =
      Comparator.comparing(Hashes::namespace, Comparator.nullsFirst(Comparator.naturalOrder()))
          .thenComparing(Comparator.naturalOrder());

  private Hashes() {}

  static byte[] stock(JsonNode value) {
    // Written as text, which leaves characters beyond the BMP unescaped, as PuppetDB does.
    return digest("SHA-1").digest(sorted(value).toString().getBytes(UTF_8));
  }

  static MessageDigest sha256() {
    return digest("SHA-256");
  }

  static JsonNode sorted(JsonNode value) {
    if (value instanceof ObjectNode object) {
      Map<String, JsonNode> fields = new TreeMap<>(KEY_ORDER);
      object.forEachEntry((name, inner) -> fields.put(name, sorted(inner)));
      return new ObjectNode(Json.MAPPER.getNodeFactory(), fields);
    }
    if (value instanceof ArrayNode array) {
      ArrayNode copy = array.arrayNode(array.size());
      array.forEach(element -> copy.add(sorted(element)));
      return copy;
    }
    return value;
  }

  private static @Nullable String namespace(String key) {
    int slash = key.indexOf('/');
    return slash < 0 || key.length() == 1 ? null : key.substring(0, slash);
  }

  private static MessageDigest digest(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
