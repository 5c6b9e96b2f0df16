package flyloft.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What stands between {@code <<|} and {@code |>>}, with the meaning that PuppetDB gives it: a
 * parameter must equal the value as a whole, in type and in case.
 */
final class CollectorFilter {
  private CollectorFilter() {}

  /** Puppet gives {@code null} for no filter, and otherwise {@code [left, operator, right]}. */
  static Predicate<JsonNode> parse(String json) {
    JsonNode filter = Json.read(json.getBytes(UTF_8));
    return filter.isNull() ? resource -> true : of(filter);
  }

  private static Predicate<JsonNode> of(JsonNode filter) {
    JsonNode left = filter.path(0);
    JsonNode right = filter.path(2);
    return switch (filter.path(1).asText()) {
      case "and" -> of(left).and(of(right));
      case "or" -> of(left).or(of(right));
      case "==" -> equal(left.asText(), right);
      case "!=" -> equal(left.asText(), right).negate();
      default -> throw Problem.invalid("A collector takes only ==, !=, and and or, not " + filter);
    };
  }

  private static Predicate<JsonNode> equal(String field, JsonNode value) {
    return switch (field) {
      case "tag" -> taggedWithAnyOf(value.isArray() ? value.valueStream() : Stream.of(value));
      case "title" -> resource -> resource.path("title").equals(value);
      default -> resource -> resource.path("parameters").path(field).equals(value);
    };
  }

  private static Predicate<JsonNode> taggedWithAnyOf(Stream<JsonNode> values) {
    Set<String> tags =
        values
            .filter(value -> !value.isNull())
            .map(value -> value.asText().toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    return resource ->
        resource.path("tags").valueStream().anyMatch(tag -> tags.contains(tag.asText()));
  }
}
