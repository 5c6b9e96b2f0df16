package flyloft.hiera.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import flyloft.http.Problem;
import flyloft.rules.RegexCost;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Refuses in a schema what the standard allows and Flyloft does not: references that lead out of
 * it, patterns that need backtracking, and unknown keywords, which would check nothing in silence.
 */
final class SchemaScreen {
  private static final int MAX_DEPTH = 64;
  private static final Set<String> HOLD_SCHEMAS =
      words(
          "allOf anyOf oneOf not if then else items prefixItems additionalItems contains"
              + " additionalProperties propertyNames unevaluatedItems unevaluatedProperties");
  private static final Set<String> NAME_SCHEMAS =
      words("properties patternProperties $defs definitions dependentSchemas dependencies");
  private static final Set<String> REFER = words("$ref $dynamicRef $recursiveRef");
  private static final Set<String> ALWAYS_KNOWN =
      words(
          "$schema $id $anchor $dynamicAnchor $comment $defs definitions title description default"
              + " examples deprecated readOnly writeOnly");

  private final Set<String> keywords;
  private final Map<String, Pattern> patterns = new HashMap<>();
  private final Set<String> anchors = new HashSet<>();
  private final Set<String> pointers = new HashSet<>();
  private final Set<String> references = new HashSet<>();
  private double cost;

  private SchemaScreen(Set<String> keywords) {
    this.keywords = keywords;
  }

  private static Set<String> words(String text) {
    return Set.of(text.split(" "));
  }

  /** Takes out the x- keywords. Returns the patterns, by their source. */
  static Map<String, Pattern> screen(JsonNode schema, Set<String> keywords) {
    SchemaScreen screen = new SchemaScreen(keywords);
    screen.schema(schema, "", 0);
    screen.references.forEach(screen::requireTarget);
    return Map.copyOf(screen.patterns);
  }

  private void schema(JsonNode schema, String at, int depth) {
    require(depth <= MAX_DEPTH, at, "it is nested more than " + MAX_DEPTH + " deep");
    pointers.add(at);
    for (int i = 0; schema.isArray() && i < schema.size(); i++) {
      schema(schema.get(i), at + "/" + i, depth + 1);
    }
    // The library would warn of each.
    schema.properties().removeIf(entry -> entry.getKey().startsWith("x-"));
    schema.forEachEntry((name, value) -> keyword(name, value, step(at, name), depth));
  }

  private void keyword(String name, JsonNode value, String at, int depth) {
    require(
        keywords.contains(name) || ALWAYS_KNOWN.contains(name),
        at,
        "its dialect has no such keyword; begin one of your own with x-");
    if (HOLD_SCHEMAS.contains(name)) {
      schema(value, at, depth + 1);
    } else if (NAME_SCHEMAS.contains(name)) {
      value.forEachEntry((member, schema) -> schema(schema, step(at, member), depth + 1));
    } else if (REFER.contains(name)) {
      require(value.asText().startsWith("#"), at, "a reference must begin with #: none is fetched");
      references.add(value.asText());
    } else if (name.equals("$anchor") || name.equals("$dynamicAnchor")) {
      anchors.add(value.asText());
    } else if (name.equals("$id") || name.equals("id") || name.equals("$schema")) {
      require(depth == 0, at, "only the outermost schema may have it");
    }
    if (name.equals("pattern")) {
      pattern(value.asText(), at);
    } else if (name.equals("patternProperties")) {
      value.fieldNames().forEachRemaining(source -> pattern(source, at));
    }
  }

  private static String step(String at, String name) {
    return at + "/" + name.replace("~", "~0").replace("/", "~1");
  }

  private void requireTarget(String reference) {
    String target;
    try {
      target =
          reference.contains("%") ? URI.create(reference).getFragment() : reference.substring(1);
    } catch (IllegalArgumentException e) {
      target = reference;
    }
    require(
        pointers.contains(target) || anchors.contains(target),
        reference,
        "the reference leads to no schema");
  }

  private void pattern(String source, String at) {
    cost += RegexCost.of(source);
    require(cost <= RegexCost.MOST, at, "its patterns and their counted repeats are too large");
    try {
      String unicode =
          source.replaceAll("(?<!\\\\)((?:\\\\\\\\)*+)\\\\u(\\p{XDigit}{4})", "$1\\\\x{$2}");
      patterns.put(source, Pattern.compile(unicode));
    } catch (PatternSyntaxException e) {
      require(
          false, at, "RE2 has no lookaround or backreferences, and says: " + e.getDescription());
    }
  }

  private static void require(boolean holds, String at, String otherwise) {
    if (!holds) {
      throw Problem.invalid("The schema cannot be used: at %.200s, %s".formatted(at, otherwise));
    }
  }
}
