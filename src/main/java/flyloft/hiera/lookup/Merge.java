package flyloft.hiera.lookup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One of Hiera's merge strategies, with its options. */
record Merge(String strategy, Map<String, JsonNode> options) {
  static final Merge HASH = parse("hash");

  /** A strategy's name, or the JSON of a hash with its name and options. */
  static Merge parse(String text) {
    return text.startsWith("{") ? of(Json.read(text.getBytes(UTF_8))) : new Merge(text, Map.of());
  }

  static Merge of(JsonNode json) {
    Map<String, JsonNode> options = new LinkedHashMap<>();
    json.properties().forEach(option -> options.put(option.getKey(), option.getValue()));
    JsonNode named = options.remove("strategy");
    return new Merge((named == null ? json : named).asText(), options);
  }

  boolean takesFirst() {
    return strategy.equals("first") || strategy.equals("default");
  }

  /** Whether it treats all strings in hashes alike, whatever they say. */
  boolean ignoresText() {
    return strategy.equals("hash")
        || (strategy.equals("deep") && !options.containsKey(DeepMerge.KNOCKOUT));
  }

  /**
   * @param values at least one, highest first
   * @throws LeftToPuppet if this cannot vouch for the result
   */
  @Nullable Object apply(List<?> values) {
    if (takesFirst()) {
      return values.get(0);
    }
    return switch (strategy) {
      case "unique" -> unique(values);
      case "hash" -> values.size() == 1 ? values.get(0) : hash(values);
      case "deep" -> values.size() == 1 ? values.get(0) : DeepMerge.with(options).fold(values);
      default -> throw new LeftToPuppet("only Puppet can merge by '" + strategy + "'");
    };
  }

  private static Object hash(List<?> values) {
    Map<Object, @Nullable Object> merged = new LinkedHashMap<>();
    for (int at = values.size() - 1; at >= 0; at--) {
      if (!(values.get(at) instanceof Map<?, ?> hash && Shapes.isData(hash))) {
        throw new LeftToPuppet("a hash merge takes only hashes, and only with strings as keys");
      }
      merged.putAll(hash);
    }
    return merged;
  }

  private static Object unique(List<?> values) {
    Object first = values.get(0);
    if (values.size() == 1) {
      // Puppet flattens it later, and does not look for duplicates again.
      return first instanceof List<?> list
          ? new ArrayList<>(new LinkedHashSet<>(list))
          : Collections.singletonList(first);
    }
    if (!Shapes.isData(values)
        || values.stream().skip(1).anyMatch(value -> value == null || value instanceof Map)) {
      throw new LeftToPuppet("a unique merge takes only scalars and arrays");
    }
    Collection<@Nullable Object> elements = new LinkedHashSet<>();
    flatten(values, elements);
    return new ArrayList<>(elements);
  }

  static void flatten(@Nullable Object value, Collection<@Nullable Object> into) {
    if (value instanceof List<?> list) {
      list.forEach(element -> flatten(element, into));
    } else {
      into.add(value);
    }
  }
}
