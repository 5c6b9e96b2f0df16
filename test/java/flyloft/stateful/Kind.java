package flyloft.stateful;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.code.Dependency;
import flyloft.http.Json;
import java.util.function.Predicate;

/** What the test changes, how often, and the dependencies by which the cache has to notice. */
enum Kind {
  FIXED(0, ""),
  VOLATILE_FACTS(30, ""),
  FACTS(14, "facts"),
  HIERA(14, "hiera"),
  GROUPS(10, "classifier"),
  EXPORTS(8, "exports"),
  QUERIES(8, "query"),
  OUTSIDE_FILES(6, "file"),
  UNUSED(6, used -> false),
  YAML(8, used -> used.kind() == Dependency.Kind.DATA),
  MANIFESTS(3, used -> used.path().startsWith("manifests/")),
  MAIN_MANIFEST(1, used -> used.path().equals("manifests")),
  CONFIGURATION(1, used -> used.path().equals("hiera.yaml")),
  TEMPLATES(2, used -> used.path().startsWith("templates/")),
  FILES(1, used -> used.path().startsWith("files/") && !used.wasAbsent()),
  ABSENT_FILES(1, used -> used.kind() == Dependency.Kind.FILE && used.wasAbsent()),
  FUNCTIONS(1, used -> used.path().startsWith("functions/")),
  TYPES(1, used -> used.path().startsWith("types/")),
  RUBY(1, used -> used.kind() == Dependency.Kind.RUBY || used.path().startsWith("lib/")),
  MODULES(2, used -> used.kind() == Dependency.Kind.MODULE),
  GLOBS(1, used -> used.kind() == Dependency.Kind.NAMES);

  final int weight;
  private final String input;

  @SuppressWarnings("ImmutableEnumChecker") // Lambdas without state.
  private final Predicate<Dependency> code;

  Kind(int weight, String input) {
    this.weight = weight;
    this.input = input;
    code = used -> false;
  }

  Kind(int weight, Predicate<Dependency> code) {
    this.weight = weight;
    this.code = code;
    input = "";
  }

  /** Whether a change of this kind can change a catalog. */
  boolean matters() {
    return this != FIXED && this != VOLATILE_FACTS && this != UNUSED;
  }

  /** Takes the dependencies of this kind out of a cached catalog's inputs. */
  void removeFrom(JsonNode inputs) {
    removeIf(inputs, each -> each.path("type").asText().equals(input));
    for (JsonNode each : inputs) {
      for (JsonNode group : each.at("/code/groups")) {
        removeIf(group, used -> code.test(Json.MAPPER.convertValue(used, Dependency.class)));
      }
    }
  }

  private static void removeIf(JsonNode array, Predicate<JsonNode> unwanted) {
    for (var items = array.elements(); items.hasNext(); ) {
      if (unwanted.test(items.next())) {
        items.remove();
      }
    }
  }
}
