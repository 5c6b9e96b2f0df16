package flyloft.hiera.lookup;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives what Puppet's deep merge gives, quirks included, as data must mean the same here as in
 * YAML. The oddest: where the lower hash lacks a key, the higher value is merged with itself, which
 * removes duplicates and knockouts from it.
 *
 * @param knockout the prefix, or null without one
 */
record DeepMerge(@Nullable String knockout, boolean sortsArrays, boolean mergesHashArrays) {
  static final String KNOCKOUT = "knockout_prefix";

  // Puppet puts the prefix into a regular expression unescaped.
  private static final Pattern PLAIN_PREFIX = Pattern.compile("[\\w!%&,/:;<=>@~-]+");

  static DeepMerge with(Map<String, JsonNode> options) {
    String knockout = null;
    boolean sorts = false;
    boolean mergesHashArrays = false;
    for (Map.Entry<String, JsonNode> option : options.entrySet()) {
      JsonNode value = option.getValue();
      switch (option.getKey()) {
        case KNOCKOUT -> knockout = value.textValue();
        case "sort_merged_arrays" -> sorts = value.booleanValue();
        case "merge_hash_arrays" -> mergesHashArrays = value.booleanValue();
        default -> throw new LeftToPuppet("only Puppet knows the option " + option.getKey());
      }
    }
    if (knockout != null && !PLAIN_PREFIX.matcher(knockout).matches()) {
      throw new LeftToPuppet("the knockout prefix is empty, or a regular expression");
    }
    return new DeepMerge(knockout, sorts, mergesHashArrays);
  }

  @Nullable Object fold(List<?> values) {
    Object merged = values.get(0);
    for (Object lower : values.subList(1, values.size())) {
      merged = merge(merged, lower, Sharing.NOTHING);
    }
    return merged;
  }

  /** How much of the two values is the very same object in Ruby, which changes them in place. */
  private enum Sharing {
    NOTHING,
    CONTENTS,
    ALL;

    Sharing inside() {
      return this == NOTHING ? NOTHING : ALL;
    }
  }

  private @Nullable Object merge(@Nullable Object higher, @Nullable Object lower, Sharing sharing) {
    if (higher == null) {
      return lower;
    } else if (isFalsy(lower)) {
      return higher;
    } else if (higher instanceof Map<?, ?> hash) {
      return lower instanceof Map<?, ?> below ? hashes(hash, below, sharing) : over(hash, lower);
    } else if (higher instanceof List<?> list) {
      return lower instanceof List<?> below ? lists(list, below, sharing) : withoutKnockouts(list);
    }
    return isKnockout(higher) ? "" : higher;
  }

  private static boolean isFalsy(@Nullable Object value) {
    return value == null || Boolean.FALSE.equals(value);
  }

  private Object hashes(Map<?, ?> higher, Map<?, ?> lower, Sharing sharing) {
    Map<Object, @Nullable Object> merged = new LinkedHashMap<>(lower);
    higher.forEach(
        (key, value) -> {
          Object below = lower.get(key);
          merged.put(
              key,
              isFalsy(below)
                  ? merge(value, value, Sharing.CONTENTS)
                  : merge(value, below, sharing.inside()));
        });
    return merged;
  }

  // The hash takes the lower value's place at its first key, and then meets itself.
  private @Nullable Object over(Map<?, ?> higher, @Nullable Object lower) {
    Map<Object, @Nullable Object> merged = new LinkedHashMap<>();
    higher.forEach(
        (key, value) ->
            merged.put(key, merged.isEmpty() ? value : merge(value, value, Sharing.ALL)));
    return higher.isEmpty() ? lower : merged;
  }

  private Object lists(List<?> higher, List<?> lower, Sharing sharing) {
    List<@Nullable Object> kept = new ArrayList<>(lower);
    for (Object element : higher) {
      if (knockout != null && element instanceof String text && isKnockout(text)) {
        if (sharing == Sharing.ALL) {
          throw new LeftToPuppet(
              "a nested list has a knockout and no lower list, so Ruby changes it as it reads it");
        }
        String target = text.substring(knockout.length());
        kept.removeIf(below -> target.isEmpty() || target.equals(below) || text.equals(below));
      }
    }
    List<@Nullable Object> added = withoutKnockouts(higher);
    if (mergesHashArrays && areHashes(added) && areHashes(kept)) {
      for (int at = 0; at < added.size(); at++) {
        if (at < kept.size()) {
          kept.set(at, merge(added.get(at), kept.get(at), sharing.inside()));
        } else {
          kept.add(added.get(at));
        }
      }
      return sorted(kept);
    }
    kept.addAll(added);
    return sorted(new ArrayList<>(new LinkedHashSet<>(kept)));
  }

  private static boolean areHashes(List<?> list) {
    return list.stream().allMatch(Map.class::isInstance);
  }

  private List<@Nullable Object> withoutKnockouts(List<?> list) {
    List<@Nullable Object> rest = new ArrayList<>(list);
    rest.removeIf(this::isKnockout);
    return rest;
  }

  private boolean isKnockout(@Nullable Object value) {
    if (knockout == null || !(value instanceof String text)) {
      return false;
    } else if (text.contains("\n" + knockout)) {
      throw new LeftToPuppet("a later line of a string begins with the knockout prefix");
    }
    return text.startsWith(knockout);
  }

  private List<?> sorted(List<?> list) {
    if (!sortsArrays || list.size() < 2) {
      return list;
    } else if (list.stream().allMatch(Long.class::isInstance)) {
      return list.stream().map(Long.class::cast).sorted().toList();
    } else if (list.stream().allMatch(String.class::isInstance)) {
      Comparator<String> asInUtf8 =
          Comparator.comparing(text -> text.codePoints().toArray(), Arrays::compare);
      return list.stream().map(String.class::cast).sorted(asInUtf8).toList();
    }
    throw new LeftToPuppet("a list to sort holds neither only strings nor only integers");
  }
}
