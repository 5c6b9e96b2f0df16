package flyloft.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Json;
import flyloft.http.Params;
import flyloft.http.Problem;
import flyloft.http.Request;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A request's parameters, from its URL and, over those, from the JSON object that it posts. */
final class Parameters {
  private static final Set<String> ORDER_KEYS = Set.of("field", "order");

  private final Map<String, JsonNode> values = new HashMap<>();

  Parameters(Request request, int maxSize, Set<String> allowed) {
    Params inUrl = request.params();
    for (String name : inUrl.names()) {
      if (inUrl.isRepeated(name)) {
        throw Problem.invalid("The parameter " + Ast.quote(name) + " is given more than once.");
      }
      values.put(name, TextNode.valueOf(inUrl.text(name).orElseThrow()));
    }
    if (request.method().equals("POST")) {
      posted(request, maxSize)
          .properties()
          .forEach(one -> values.put(one.getKey(), one.getValue()));
    }
    for (String name : values.keySet()) {
      if (!allowed.contains(name)) {
        throw Problem.invalid(
            "%s is not a parameter of this route. Use any of: %s."
                .formatted(Ast.quote(name), String.join(", ", new TreeSet<>(allowed))));
      }
    }
    values.values().removeIf(JsonNode::isNull);
  }

  private static JsonNode posted(Request request, int maxSize) {
    if (!request.mediaType().equals("application/json")) {
      throw new Problem(415, "Post the query with Content-Type: application/json.");
    }
    String text = new String(request.readBody(maxSize, "flyloft.query.max-size"), UTF_8);
    JsonNode body = json(text, "The body");
    if (!body.isObject() && !body.isMissingNode()) {
      throw Problem.invalid("Post a JSON object, as in {\"query\": ...}.");
    }
    return body;
  }

  /** Missing for blank text. */
  static JsonNode json(String text, String what) {
    try {
      return Json.MAPPER.readTree(text.startsWith("\uFEFF") ? text.substring(1) : text);
    } catch (JsonProcessingException e) {
      if (e.getOriginalMessage().contains("nesting depth")) {
        throw Problem.invalid(what + " nests more than " + Filters.MAX_DEPTH + " levels deep.");
      }
      String place =
          e.getLocation() == null
              ? ""
              : " at line %d, column %d"
                  .formatted(e.getLocation().getLineNr(), e.getLocation().getColumnNr());
      String reason =
          e.getOriginalMessage()
              .replaceFirst("(?s) ?\\((start marker|for \\w+ start|bound as).*", "");
      throw Problem.invalid(what + " is not valid JSON" + place + ": " + reason);
    }
  }

  Optional<JsonNode> get(String name) {
    return Optional.ofNullable(values.get(name));
  }

  JsonNode require(String name) {
    return get(name).orElseThrow(() -> Problem.invalid("Give the parameter '" + name + "'."));
  }

  Sql time(String name) {
    JsonNode value = require(name);
    return Ast.within(Json.MAPPER.createObjectNode().set(name, value), () -> Timestamps.sql(value));
  }

  /** Given as it is, or as JSON text. */
  Optional<JsonNode> structure(String name) {
    return get(name)
        .map(
            value -> value.isTextual() ? json(value.asText(), "The " + name + " parameter") : value)
        .filter(value -> !value.isMissingNode() && !value.isNull());
  }

  /** As in PuppetDB, anything but "true" is false. */
  boolean flag(String name) {
    return get(name).filter(value -> value.asText().equalsIgnoreCase("true")).isPresent();
  }

  /** The value, if it is one of these. The first is the default. */
  String choice(String name, String... choices) {
    String chosen = get(name).map(value -> Ast.text(value, name)).orElse(choices[0]);
    if (!List.of(choices).contains(chosen)) {
      throw Problem.invalid(
          "%s is %s, not %s.".formatted(name, String.join(" or ", choices), Ast.quote(chosen)));
    }
    return chosen;
  }

  Paging paging() {
    return new Paging(
        structure("order_by").map(Parameters::order).orElse(List.of()),
        get("limit").map(value -> Paging.count("limit", value, 1)).orElse(null),
        get("offset").map(value -> Paging.count("offset", value, 0)).orElse(null));
  }

  private static List<Paging.Order> order(JsonNode keys) {
    boolean wellFormed =
        keys.isArray()
            && keys.valueStream()
                .allMatch(
                    key ->
                        key.has("field")
                            && key.propertyStream().allMatch(p -> ORDER_KEYS.contains(p.getKey())));
    if (!wellFormed) {
      throw Ast.mistake(
          keys, "Give order_by as in [{\"field\": \"certname\", \"order\": \"desc\"}].");
    }
    return keys.valueStream()
        .map(key -> Paging.Order.of(key.get("field"), key.path("order")))
        .toList();
  }

  /** Empty without one, and for zero. */
  Optional<Duration> timeout() {
    return get("timeout").map(Parameters::seconds).filter(limit -> !limit.isZero());
  }

  private static Duration seconds(JsonNode value) {
    boolean valid =
        value.isNumber() ? value.asDouble() >= 0 : value.asText().matches("\\d+(\\.\\d+)?");
    if (!valid) {
      throw Problem.invalid("Give timeout as a number of seconds, not " + Ast.show(value) + ".");
    }
    return Duration.ofMillis((long) Math.ceil(value.asDouble() * 1000));
  }
}
