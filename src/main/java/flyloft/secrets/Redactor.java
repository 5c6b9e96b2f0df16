package flyloft.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one way by which facts, resources and reports reach Postgres: as a copy that people may
 * query, without Sensitive values and without the characters that Postgres cannot hold.
 */
public final class Redactor {
  public static final String MARKER = "[redacted]";
  private static final int REPLACEMENT = 0xFFFD;

  /** The redacted copy, as JSON text. */
  public String copy(JsonNode value) {
    return new String(Json.write(redact(value)), UTF_8);
  }

  public @Nullable String optionalText(@Nullable String text) {
    return text == null ? null : text(text);
  }

  /** Replaces NUL and unpaired surrogates. */
  public String text(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) == 0 || Character.isSurrogate(text.charAt(at))) {
        int[] points = text.codePoints().map(Redactor::storable).toArray();
        return new String(points, 0, points.length);
      }
    }
    return text;
  }

  private static int storable(int point) {
    return point == 0 || Character.getType(point) == Character.SURROGATE ? REPLACEMENT : point;
  }

  /** A deep copy. */
  public JsonNode redact(JsonNode value) {
    if (value instanceof ObjectNode object) {
      return redactObject(object);
    }
    if (value instanceof ArrayNode array) {
      ArrayNode copy = array.arrayNode(array.size());
      array.forEach(element -> copy.add(redact(element)));
      return copy;
    }
    return value.isTextual() ? TextNode.valueOf(text(value.textValue())) : value;
  }

  private JsonNode redactObject(ObjectNode object) {
    if (object.path("__ptype").asText().equals("Sensitive")) {
      return TextNode.valueOf(MARKER);
    }
    ObjectNode copy = object.objectNode();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      copy.set(text(field.getKey()), redact(field.getValue()));
    }
    // A resource sends a parameter that is Sensitive as a whole in the clear, and names it here.
    if (copy.get("parameters") instanceof ObjectNode parameters) {
      copy.path("sensitive_parameters").forEach(name -> parameters.put(name.asText(), MARKER));
    }
    return copy;
  }
}
