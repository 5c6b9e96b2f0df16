package flyloft.adapters.pe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** An object from a client. Each reader refuses a wrong type, and takes null for a missing key. */
record Sent(ObjectNode json) {
  private static final Pattern UUID_FORM =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  static Sent of(JsonNode json) {
    if (json instanceof ObjectNode object) {
      return new Sent(object);
    }
    throw Problem.invalid("Give a JSON object");
  }

  static Optional<UUID> asUuid(String text) {
    return Optional.of(text).filter(UUID_FORM.asMatchPredicate()).map(UUID::fromString);
  }

  Sent only(Set<String> keys) {
    json.forEachEntry(
        (key, unused) -> {
          if (!keys.contains(key)) {
            throw Problem.invalid(
                "There is no key '%.100s'; there are %s".formatted(key, new TreeSet<>(keys)));
          }
        });
    return this;
  }

  Sent requiring(String... keys) {
    for (String key : keys) {
      if (!json.hasNonNull(key)) {
        throw Problem.invalid("'" + key + "' is missing");
      }
    }
    return this;
  }

  boolean has(String key) {
    return json.has(key);
  }

  Optional<JsonNode> value(String key, Predicate<JsonNode> fits, String wanted) {
    if (!json.hasNonNull(key)) {
      return Optional.empty();
    }
    if (!fits.test(json.get(key))) {
      throw Problem.invalid("'" + key + "' must be " + wanted);
    }
    return Optional.of(json.get(key));
  }

  Optional<String> text(String key) {
    return value(key, Sent::isText, "a string of valid Unicode without NUL").map(JsonNode::asText);
  }

  String requiredText(String key) {
    return requiring(key).text(key).orElseThrow();
  }

  private static boolean isText(JsonNode value) {
    return value.isTextual() && Json.isStorable(value.asText());
  }

  Optional<UUID> uuid(String key) {
    return value(key, value -> asUuid(value.asText()).isPresent(), "a UUID")
        .flatMap(value -> asUuid(value.asText()));
  }

  Optional<Boolean> flag(String key) {
    return value(key, JsonNode::isBoolean, "true or false").map(JsonNode::asBoolean);
  }

  /** An empty one for a missing key. */
  ObjectNode object(String key) {
    return (ObjectNode) value(key, JsonNode::isObject, "an object").orElseGet(json::objectNode);
  }

  /** An empty one for a missing key. */
  List<JsonNode> list(String key, Predicate<JsonNode> fits, String items) {
    return value(
            key, all -> all.isArray() && all.valueStream().allMatch(fits), "an array of " + items)
        .map(all -> all.valueStream().toList())
        .orElse(List.of());
  }

  List<String> texts(String key) {
    return list(key, Sent::isText, "strings").stream().map(JsonNode::asText).toList();
  }
}
