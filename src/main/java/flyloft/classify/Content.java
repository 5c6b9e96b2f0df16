package flyloft.classify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.classify.Place.Kind;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/**
 * What a group gives its nodes, besides an environment. Its JSON is never changed.
 *
 * @param classes each class's parameters, by the class
 * @param configData likewise, but as Hiera data, which declares no class
 */
public record Content(ObjectNode classes, ObjectNode configData, ObjectNode variables) {
  public static final Content EMPTY = of(Map.of());

  private static final Pattern CLASS = Pattern.compile("[a-z][a-z0-9_]*+(::[a-z][a-z0-9_]*+)*+");
  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_]\\w*");
  private static final Set<String> RESERVED =
      Set.of("environment", "facts", "server_facts", "trusted");

  /** From places in the order that they are to have. The environment is left out. */
  public static Content of(Map<Place, JsonNode> places) {
    ObjectNode classes = Json.MAPPER.createObjectNode();
    ObjectNode configData = classes.objectNode();
    ObjectNode variables = classes.objectNode();
    places.forEach(
        (place, value) -> {
          if (place.kind() == Kind.VARIABLE) {
            variables.set(place.name(), value);
          } else if (place.kind() != Kind.ENVIRONMENT) {
            ObjectNode section = place.kind() == Kind.CONFIG_DATA ? configData : classes;
            ObjectNode parameters = section.withObjectProperty(place.owner());
            if (place.kind() != Kind.CLASS) {
              parameters.set(place.name(), value);
            }
          }
        });
    return new Content(classes, configData, variables);
  }

  /** A value that a compile gets as {@code Sensitive}, and that is never shown. */
  public static JsonNode sensitive(String value) {
    return Documents.sensitive(TextNode.valueOf(value));
  }

  public static boolean isSensitive(JsonNode value) {
    return Documents.isSensitive(value);
  }

  /** Each value by its place. That of a class itself is {@code true}. */
  public Map<Place, JsonNode> places() {
    Map<Place, JsonNode> places = new LinkedHashMap<>();
    classes.forEachEntry(
        (owner, parameters) -> {
          places.put(new Place(Kind.CLASS, owner, ""), BooleanNode.TRUE);
          addAll(places, Kind.PARAMETER, owner, parameters);
        });
    configData.forEachEntry((owner, data) -> addAll(places, Kind.CONFIG_DATA, owner, data));
    addAll(places, Kind.VARIABLE, "", variables);
    return places;
  }

  private static void addAll(Map<Place, JsonNode> places, Kind kind, String owner, JsonNode all) {
    all.forEachEntry((name, value) -> places.put(new Place(kind, owner, name), value));
  }

  public Content map(BiFunction<Place, JsonNode, JsonNode> change) {
    Map<Place, JsonNode> places = places();
    places.replaceAll(change);
    return of(places);
  }

  /** With a delta's entries laid over these. A null removes a class, a parameter or a variable. */
  public Content merged(Content delta) {
    return new Content(
        Documents.merged(classes, delta.classes, 2),
        Documents.merged(configData, delta.configData, 2),
        Documents.merged(variables, delta.variables, 1));
  }

  /** Refuses what no group may hold. */
  void check() {
    checkClasses("classes", classes);
    checkClasses("config_data", configData);
    variables.forEachEntry(
        (name, unused) -> {
          if (!VARIABLE.matcher(name).matches() || RESERVED.contains(name)) {
            throw Problem.invalid("'%.100s' cannot be the name of a variable".formatted(name));
          }
        });
    places().forEach((place, value) -> Documents.check(value, "The " + place, true));
  }

  private static void checkClasses(String field, ObjectNode section) {
    section.forEachEntry(
        (name, parameters) -> {
          if (name.length() > Group.LONGEST_NAME || !CLASS.matcher(name).matches()) {
            throw Problem.invalid(
                "In '%s', '%.100s' is not a class's name, such as ntp::server"
                    .formatted(field, name));
          }
          if (!parameters.isObject()
              || !parameters
                  .propertyStream()
                  .allMatch(it -> VARIABLE.matcher(it.getKey()).matches())) {
            throw Problem.invalid(
                "In '%s', give %s an object of its parameters by their names, or {}"
                    .formatted(field, name));
          }
        });
  }
}
