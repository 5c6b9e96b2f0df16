package flyloft.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The JSON Schemas of the types that endpoints take and give. A record has one, by its name. */
final class Schemas {
  private final ObjectNode named = Json.MAPPER.createObjectNode();
  private final Map<String, Class<?>> records = new HashMap<>();

  ObjectNode named() {
    return named;
  }

  ObjectNode of(Slot slot) {
    ObjectNode schema = of(slot.type());
    if (slot.optional() && !schema.isEmpty()) {
      ObjectNode either = named.objectNode();
      either.putArray("anyOf").add(schema).addObject().put("type", "null");
      schema = either;
    }
    if (slot.secret()) {
      schema.put("writeOnly", true);
    }
    return slot.doc().isEmpty() ? schema : schema.put("description", slot.doc());
  }

  ObjectNode of(Type type) {
    Class<?> raw = Binder.raw(type);
    ObjectNode schema = named.objectNode();
    if (raw == List.class) {
      return schema.put("type", "array").set("items", of(Binder.element(type)));
    } else if (raw == Map.class) {
      return schema.put("type", "object").set("additionalProperties", of(Binder.element(type)));
    } else if (raw.isRecord()) {
      return schema.put("$ref", "#/components/schemas/" + name(raw));
    } else if (raw.isEnum()) {
      Binder.words(raw).forEach(schema.put("type", "string").putArray("enum")::add);
      return schema;
    } else if (raw == String.class) {
      return schema.put("type", "string");
    } else if (raw == Instant.class) {
      return schema.put("type", "string").put("format", "date-time");
    } else if (raw == Duration.class) {
      return schema.put("type", "string").put("pattern", "^" + Binder.DURATION + "$");
    } else if (raw == boolean.class || raw == Boolean.class) {
      return schema.put("type", "boolean");
    } else if (List.of(int.class, Integer.class, long.class, Long.class).contains(raw)) {
      return schema.put("type", "integer");
    } else if (raw == JsonNode.class) {
      return schema;
    }
    throw new IllegalArgumentException("An endpoint cannot take or give a " + type);
  }

  // Nothing in it is required, as a caller may select fields.
  private String name(Class<?> record) {
    String name = record.getSimpleName();
    Class<?> known = records.putIfAbsent(name, record);
    if (known == null) {
      named.set(name, object(Slot.of(record)));
    } else if (known != record) {
      throw new IllegalArgumentException(known + " and " + record + " need two names");
    }
    return name;
  }

  ObjectNode object(List<Slot> slots) {
    ObjectNode schema = named.objectNode().put("type", "object");
    ObjectNode properties = schema.putObject("properties");
    slots.forEach(slot -> properties.set(slot.name(), of(slot)));
    return schema;
  }

  ObjectNode body(List<Slot> slots) {
    ObjectNode schema = object(slots).put("additionalProperties", false);
    ArrayNode required = schema.putArray("required");
    slots.stream().filter(slot -> !slot.optional()).forEach(slot -> required.add(slot.name()));
    return schema;
  }
}
