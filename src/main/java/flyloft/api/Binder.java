package flyloft.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds an endpoint's input from JSON. It converts nothing silently, and names what it refuses.
 */
public final class Binder {
  static final String DURATION = "[1-9][0-9]{0,8}[smhdy]";
  private static final Map<Character, Integer> SECONDS =
      Map.of('s', 1, 'm', 60, 'h', 3600, 'd', 86_400, 'y', 365 * 86_400);

  private Binder() {}

  static Class<?> raw(Type type) {
    return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
  }

  /** Of a list or a map. */
  static Type element(Type type) {
    Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
    return arguments[arguments.length - 1];
  }

  static List<String> words(Class<?> enumeration) {
    return Arrays.stream(enumeration.getEnumConstants())
        .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
        .toList();
  }

  /** The JSON for a field that was given as text, in a URL or on a command line. */
  public static JsonNode fromText(Slot slot, List<String> texts) {
    if (slot.isList()) {
      ArrayNode list = Json.MAPPER.createArrayNode();
      texts.stream()
          .filter(text -> !text.isEmpty())
          .forEach(text -> list.add(fromText(element(slot.type()), text)));
      return list;
    }
    if (texts.size() > 1) {
      throw Problem.invalid("Give '" + slot.name() + "' only once");
    }
    return fromText(slot.type(), texts.get(0));
  }

  private static JsonNode fromText(Type type, String text) {
    if (type == String.class || text.isBlank()) {
      return TextNode.valueOf(text);
    }
    try {
      return Json.MAPPER.readValue(text, JsonNode.class);
    } catch (JsonProcessingException e) {
      if (text.strip().matches("(?s)[\\[{].*")) {
        throw Json.malformed("'%.100s'".formatted(text), e);
      }
      return TextNode.valueOf(text);
    }
  }

  public static <T> T bind(Class<T> record, JsonNode json) {
    return record(record, json, "");
  }

  private static <T> T record(Class<T> record, JsonNode json, String prefix) {
    List<Slot> slots = Slot.of(record);
    List<String> names = slots.stream().map(Slot::name).toList();
    json.forEachEntry(
        (name, unused) -> {
          if (!names.contains(name)) {
            throw Problem.invalid(
                "'%s%.100s' is unknown; there are %s".formatted(prefix, name, names));
          }
        });
    List<@Nullable Object> values = new ArrayList<>();
    for (Slot slot : slots) {
      JsonNode value = json.path(slot.name());
      // Where any JSON is required, null is a value like the others.
      boolean absent =
          value.isMissingNode()
              || (value.isNull() && (slot.optional() || slot.type() != JsonNode.class));
      if (absent && !slot.optional()) {
        throw Problem.invalid("'" + prefix + slot.name() + "' is missing");
      }
      values.add(absent ? null : value(slot.type(), value, prefix + slot.name()));
    }
    return construct(record, values);
  }

  private static <T> T construct(Class<T> record, List<@Nullable Object> values) {
    try {
      Constructor<T> constructor =
          record.getDeclaredConstructor(
              Arrays.stream(record.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class[]::new));
      constructor.setAccessible(true);
      return constructor.newInstance(values.toArray());
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof Problem refusal ? refusal : new IllegalStateException(e);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(record.getName(), e);
    }
  }

  private static Object value(Type type, JsonNode json, String place) {
    Class<?> raw = raw(type);
    if (raw == List.class) {
      require(json.isArray(), place, "a list");
      List<Object> list = new ArrayList<>();
      json.forEach(each -> list.add(value(element(type), each, place + "[" + list.size() + "]")));
      return List.copyOf(list);
    }
    if (raw == Map.class) {
      require(json.isObject(), place, "an object");
      Map<String, Object> map = new LinkedHashMap<>();
      json.forEachEntry(
          (key, each) ->
              map.put(
                  text(TextNode.valueOf(key), place),
                  value(element(type), each, place + "." + key)));
      return map;
    }
    if (raw.isRecord()) {
      require(json.isObject(), place, "an object");
      return record(raw, json, place + ".");
    }
    return scalar(raw, json, place);
  }

  private static Object scalar(Class<?> type, JsonNode json, String place) {
    if (type == JsonNode.class) {
      return json;
    } else if (type == String.class) {
      return text(json, place);
    } else if (type == boolean.class || type == Boolean.class) {
      require(json.isBoolean(), place, "true or false");
      return json.booleanValue();
    } else if (type == int.class || type == Integer.class) {
      require(json.isInt(), place, "a 32-bit integer");
      return json.intValue();
    } else if (type == long.class || type == Long.class) {
      require(json.isInt() || json.isLong(), place, "an integer");
      return json.longValue();
    } else if (type == Duration.class) {
      String text = json.asText();
      require(text.matches(DURATION), place, "a number with s, m, h, d or y, such as 30d");
      int last = text.length() - 1;
      return Duration.ofSeconds(
          Long.parseLong(text, 0, last, 10) * SECONDS.getOrDefault(text.charAt(last), 0));
    } else if (type == Instant.class) {
      return time(json, place);
    }
    int index = words(type).indexOf(json.asText().toLowerCase(Locale.ROOT));
    require(index >= 0, place, "one of " + words(type));
    return type.getEnumConstants()[index];
  }

  private static String text(JsonNode json, String place) {
    require(json.isTextual(), place, "a string");
    require(Json.isStorable(json.textValue()), place, "valid Unicode without NUL");
    return json.textValue();
  }

  private static Instant time(JsonNode json, String place) {
    String wanted = "a time such as 2030-01-31T12:00:00Z";
    require(json.asText().matches("[1-9]\\d{3}-.*"), place, wanted);
    try {
      return OffsetDateTime.parse(json.asText()).toInstant();
    } catch (DateTimeParseException e) {
      throw wrong(place, wanted);
    }
  }

  private static void require(boolean holds, String place, String wanted) {
    if (!holds) {
      throw wrong(place, wanted);
    }
  }

  private static Problem wrong(String place, String wanted) {
    return Problem.invalid("'%.200s' must be %s".formatted(place, wanted));
  }
}
