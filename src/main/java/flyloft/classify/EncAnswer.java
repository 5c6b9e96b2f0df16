package flyloft.classify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.classify.Place.Kind;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.yaml.PlainData;
import flyloft.yaml.RubyYaml;
import flyloft.yaml.Symbol;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads an ENC's YAML as Puppet's exec terminus does. */
final class EncAnswer {
  private EncAnswer() {}

  /** Refuses what Puppet would, an empty answer included. */
  static Classification parse(byte[] yaml) {
    if (!(RubyYaml.read(yaml, "its answer") instanceof Map<?, ?> answer)) {
      throw Problem.invalid("its answer is empty, or is not a YAML hash");
    }
    Map<Place, JsonNode> places = new LinkedHashMap<>();
    JsonNode environment = field(answer, "environment");
    if (!environment.isNull()) {
      require(
          environment.isTextual() && environment.asText().matches("\\w+|" + Group.AGENT_SPECIFIED),
          "environment",
          "an environment's name");
      places.put(Place.ENVIRONMENT, environment);
    }
    addClasses(places, field(answer, "classes"));
    addAll(places, Kind.VARIABLE, "", field(answer, "parameters"));
    return Classification.of(places);
  }

  // As in Puppet, other keys may hold anything, and false is as good as nothing.
  private static JsonNode field(Map<?, ?> answer, String name) {
    Object value = answer.containsKey(name) ? answer.get(name) : answer.get(new Symbol(name));
    return Boolean.FALSE.equals(value) ? NullNode.getInstance() : json(new PlainData().of(value));
  }

  private static void addClasses(Map<Place, JsonNode> places, JsonNode classes) {
    if (classes.isObject()) {
      require(!classes.has("__ptype"), "classes", "names, or a hash of them");
      classes.forEachEntry(
          (name, parameters) -> addAll(places, Kind.PARAMETER, addClass(places, name), parameters));
    } else if (!classes.isNull()) {
      for (JsonNode name : classes.isArray() ? classes : List.of(classes)) {
        require(name.isTextual(), "classes", "names, or a hash of them");
        addClass(places, name.asText());
      }
    }
  }

  private static String addClass(Map<Place, JsonNode> places, String written) {
    String name = written.replaceFirst("^::", "").toLowerCase(Locale.ROOT);
    places.put(new Place(Kind.CLASS, name, ""), BooleanNode.TRUE);
    return name;
  }

  private static void addAll(Map<Place, JsonNode> places, Kind kind, String owner, JsonNode all) {
    boolean nothing = all.isContainerNode() ? all.isEmpty() : all.asText().matches("null|false|");
    require(nothing || (all.isObject() && !all.has("__ptype")), "parameters", "a hash by name");
    all.forEachEntry((name, value) -> places.put(new Place(kind, owner, name), value));
  }

  // A hash that JSON cannot spell takes the form that it has in a catalog.
  private static JsonNode json(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return Json.MAPPER.createArrayNode().addAll(list.stream().map(EncAnswer::json).toList());
    }
    if (!(value instanceof Map<?, ?> map)) {
      return value == null ? NullNode.getInstance() : Json.MAPPER.valueToTree(value);
    }
    ObjectNode object = Json.MAPPER.createObjectNode();
    if (map.keySet().stream().allMatch(key -> key instanceof String && !key.equals("__ptype"))) {
      map.forEach((key, inner) -> object.set((String) key, json(inner)));
    } else {
      ArrayNode pairs = object.put("__ptype", "Hash").putArray("__pvalue");
      map.forEach((key, inner) -> pairs.add(json(key)).add(json(inner)));
    }
    return object;
  }

  private static void require(boolean holds, String field, String wanted) {
    if (!holds) {
      throw Problem.invalid("in its answer, '" + field + "' must be " + wanted);
    }
  }
}
