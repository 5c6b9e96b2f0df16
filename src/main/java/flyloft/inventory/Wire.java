package flyloft.inventory;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of an object that a client sent. A refusal names the field.
 *
 * @param what the document, such as "The report"
 * @param place the way to this object inside it; empty at the top
 */
public record Wire(ObjectNode json, String what, String place) {
  /** For text that becomes the key of an index. */
  static final int MAX_NAME = 255;

  private static final Pattern UUID_FORM =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  static Wire read(byte[] json, String what) {
    return of(tree(json, what), what);
  }

  static JsonNode tree(byte[] json, String what) {
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      try {
        return Json.MAPPER.readValue(parser, JsonNode.class);
      } catch (IOException e) {
        String place = parser.getParsingContext().pathAsPointer().toString();
        throw Json.malformed(place.isEmpty() ? what : "%s, at %.200s,".formatted(what, place), e);
      }
    } catch (IOException e) {
      throw Json.malformed(what, e);
    }
  }

  public static Wire of(@Nullable JsonNode json, String what) {
    if (json instanceof ObjectNode object) {
      return new Wire(object, what, "");
    }
    throw Problem.invalid(what + " must be a JSON object");
  }

  /** The start of every payload. */
  static ObjectNode payloadOf(Command command) {
    return Json.MAPPER
        .createObjectNode()
        .put("certname", command.certname())
        .put("producer_timestamp", format(command.producedAt()));
  }

  static String format(Instant time) {
    return TIME.format(time);
  }

  /** Null unless the text is a UUID. */
  static @Nullable UUID toUuid(@Nullable String text) {
    return text != null && UUID_FORM.matcher(text).matches() ? UUID.fromString(text) : null;
  }

  public Problem wrong(String field, String wanted) {
    return Problem.invalid("%s must have %s in '%s%s'".formatted(what, wanted, place, field));
  }

  public boolean has(String field) {
    return json.hasNonNull(field);
  }

  String certname() {
    return Submissions.certname(text("certname"));
  }

  public String certname(String field) {
    String name = text(field);
    if (!Submissions.isCertname(name) || !Json.isStorable(name)) {
      throw wrong(field, "a certname");
    }
    return name;
  }

  public String text(String field) {
    return require(field, JsonNode::isTextual, "a string").textValue();
  }

  public @Nullable String optionalText(String field) {
    return has(field) ? text(field) : null;
  }

  String name(String field) {
    String name = text(field);
    if (name.length() > MAX_NAME || name.indexOf(0) >= 0) {
      throw wrong(field, "at most " + MAX_NAME + " characters, and no NUL,");
    }
    return name;
  }

  @Nullable String optionalName(String field) {
    return has(field) ? name(field) : null;
  }

  @Nullable UUID optionalUuid(String field) {
    UUID id = toUuid(optionalText(field));
    if (id == null && has(field)) {
      throw wrong(field, "a UUID or null");
    }
    return id;
  }

  public boolean flag(String field) {
    return require(field, JsonNode::isBoolean, "true or false").booleanValue();
  }

  public @Nullable Boolean optionalFlag(String field) {
    return has(field) ? flag(field) : null;
  }

  int integer(String field) {
    return require(field, JsonNode::isInt, "a 32-bit integer").intValue();
  }

  @Nullable Integer optionalInteger(String field) {
    return has(field) ? integer(field) : null;
  }

  public Instant time(String field) {
    return Submissions.time(json.path(field))
        .orElseThrow(() -> wrong(field, "an ISO 8601 time"))
        .truncatedTo(ChronoUnit.MILLIS);
  }

  Instant producedAt(Instant otherwise) {
    return has("producer_timestamp")
        ? time("producer_timestamp")
        : otherwise.truncatedTo(ChronoUnit.MILLIS);
  }

  public Wire object(String field) {
    JsonNode inner = require(field, JsonNode::isObject, "an object");
    return new Wire((ObjectNode) inner, what, place + field + ".");
  }

  public ArrayNode array(String field) {
    return (ArrayNode) require(field, JsonNode::isArray, "a list");
  }

  public List<Wire> objects(String field) {
    List<Wire> objects = new ArrayList<>();
    for (JsonNode element : array(field)) {
      if (!(element instanceof ObjectNode object)) {
        throw wrong(field, "a list of objects");
      }
      objects.add(new Wire(object, what, place + field + "[" + objects.size() + "]."));
    }
    return objects;
  }

  ArrayNode texts(String field) {
    return (ArrayNode) require(field, Wire::isTexts, "a list of strings");
  }

  ArrayNode tuples(String field, int size) {
    for (JsonNode tuple : array(field)) {
      if (!isTexts(tuple) || tuple.size() != size) {
        throw wrong(field, "lists of " + size + " strings");
      }
    }
    return array(field);
  }

  private static boolean isTexts(JsonNode list) {
    return list.isArray() && list.valueStream().allMatch(JsonNode::isTextual);
  }

  JsonNode require(String field, Predicate<JsonNode> holds, String wanted) {
    JsonNode value = json.path(field);
    if (!holds.test(value)) {
      throw wrong(field, wanted);
    }
    return value;
  }
}
