package flyloft.hiera.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Json;

/**
 * A key's model, as it is stored.
 *
 * @param definition the schema's JSON, the plugin's name, or the type with its aliases resolved
 * @param origin for a derived type, the environment whose code gave it; otherwise empty
 */
public record Model(Kind kind, String definition, String origin) {
  public enum Kind {
    SCHEMA,
    PLUGIN,
    TYPE
  }

  public static Model schema(JsonNode schema) {
    return new Model(Kind.SCHEMA, schema.toString(), "");
  }

  public static Model type(String source) {
    return new Model(Kind.TYPE, source, "");
  }

  public static Model plugin(String name) {
    return new Model(Kind.PLUGIN, name, "");
  }

  /** The definition, with a schema as JSON and not as text. */
  public JsonNode shown() {
    return kind == Kind.SCHEMA
        ? Json.read(definition.getBytes(UTF_8))
        : TextNode.valueOf(definition);
  }
}
