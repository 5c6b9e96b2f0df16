package flyloft.classify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a node is given in the end, with its secrets. It names no group, so equal ones give equal
 * catalogs.
 *
 * @param environment null where the agent chooses
 * @param json the environment and the fields of {@link Content}, as Ruby takes them
 */
public record Classification(@Nullable String environment, String json) {
  public static final Classification NOTHING = of(Map.of());

  static Classification of(Map<Place, JsonNode> values) {
    JsonNode given = values.get(Place.ENVIRONMENT);
    String environment =
        given == null || given.asText().equals(Group.AGENT_SPECIFIED) ? null : given.asText();
    return new Classification(
        environment,
        Json.MAPPER
            .createObjectNode()
            .put("environment", environment)
            .set("content", Json.MAPPER.valueToTree(Content.of(values)))
            .toString());
  }

  static Classification parse(String json) {
    return new Classification(
        Json.read(json.getBytes(UTF_8)).path("environment").textValue(), json);
  }

  Map<Place, JsonNode> places() {
    Map<Place, JsonNode> places = content().places();
    if (environment != null) {
      places.put(Place.ENVIRONMENT, TextNode.valueOf(environment));
    }
    return places;
  }

  /** A new copy. */
  public Content content() {
    return Json.MAPPER.convertValue(Json.read(json.getBytes(UTF_8)).get("content"), Content.class);
  }

  @Override
  public String toString() {
    return "A classification, which may hold secrets";
  }
}
