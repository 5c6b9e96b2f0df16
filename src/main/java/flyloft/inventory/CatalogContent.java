package flyloft.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import flyloft.http.Json;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A catalog's resources and edges, in PuppetDB's wire form.
 *
 * @param exports the exported resources with their real values, each with a {@code type} and a
 *     {@code title}; empty to take them from {@code resources}
 */
public record CatalogContent(ArrayNode resources, ArrayNode edges, ArrayNode exports) {
  private static final Pattern TAG =
      Pattern.compile("[[\\p{L}&&[^\\p{Lu}]]\\p{N}_][[\\p{L}&&[^\\p{Lu}]]\\p{N}_:.-]*+");
  private static final List<String> RELATIONSHIPS =
      List.of("contains", "before", "required-by", "notifies", "subscription-of");

  static CatalogContent from(Wire sent) {
    Set<List<String>> known = new HashSet<>();
    Set<JsonNode> goodTags = new HashSet<>();
    for (Wire resource : sent.objects("resources")) {
      if (!known.add(reference(resource))) {
        throw resource.wrong("title", "a title that no other resource of the type has");
      }
      resource.optionalFlag("exported");
      resource.optionalText("file");
      resource.optionalInteger("line");
      if (resource.has("parameters")) {
        resource.object("parameters");
      }
      for (JsonNode tag : resource.texts("tags")) {
        if (goodTags.add(tag) && !TAG.matcher(tag.textValue()).matches()) {
          throw resource.wrong("tags", "tags in lower case, not '%.100s',".formatted(tag.asText()));
        }
      }
    }
    ArrayNode none = Json.MAPPER.createArrayNode();
    if (!sent.has("edges")) {
      return new CatalogContent(sent.array("resources"), none, none);
    }
    sent.objects("edges").forEach(edge -> checkEdge(edge, known));
    return new CatalogContent(sent.array("resources"), sent.array("edges"), none);
  }

  private static void checkEdge(Wire edge, Set<List<String>> known) {
    if (!RELATIONSHIPS.contains(edge.text("relationship"))) {
      throw edge.wrong("relationship", "one of " + RELATIONSHIPS);
    }
    for (String end : List.of("source", "target")) {
      List<String> named = reference(edge.object(end));
      if (!known.contains(named)) {
        throw edge.wrong(
            end, "one of its resources, not %s[%.200s],".formatted(named.get(0), named.get(1)));
      }
    }
  }

  private static List<String> reference(Wire resource) {
    return List.of(resource.name("type"), resource.text("title"));
  }

  /** By type, and each type's in the order of their titles. */
  SortedMap<String, List<JsonNode>> exportsByType() {
    Stream<JsonNode> real =
        exports.isEmpty()
            ? resources.valueStream().filter(resource -> resource.path("exported").asBoolean())
            : exports.valueStream();
    return real.sorted(Comparator.comparing(resource -> resource.path("title").asText()))
        .collect(
            Collectors.groupingBy(
                resource -> resource.path("type").asText(), TreeMap::new, Collectors.toList()));
  }
}
