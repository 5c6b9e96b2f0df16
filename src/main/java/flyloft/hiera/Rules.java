package flyloft.hiera;

import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.yaml.PlainData;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What each item must be by itself. A level's name must also do as a path, for an export. */
public final class Rules {
  static final int LONGEST_TEXT = 2000;

  private static final int LONGEST_NAME = 400;
  private static final int LARGEST_VALUE = 4 << 20;
  private static final Pattern METHOD = Pattern.compile("%\\{\\s*+\\w++\\(");
  private static final Set<String> STRATEGIES = Set.of("first", "unique", "hash", "deep");
  private static final Set<String> DEEP_FLAGS =
      Set.of("sort_merged_arrays", "merge_hash_arrays", "merge_debug");

  private Rules() {}

  /** Refuses with the reason, but without the item's address. */
  public static void check(Item item) {
    if (item instanceof Level level) {
      template(level.template());
      text(level.description());
    } else if (item instanceof Key key) {
      name(key.name());
      text(key.description());
      text(Objects.toString(key.deprecated(), ""));
      options(key.options());
      require(
          !key.name().equals(Merging.LOOKUP_OPTIONS)
              || (!key.sensitive() && key.options().isEmpty()),
          "it cannot be sensitive or have options");
    } else if (item instanceof Datum datum) {
      name(datum.key());
      path(datum.level());
      require(
          !datum.level().contains("%{"), "give the level as a node expands it, such as role/web");
      value(datum);
    }
  }

  private static void name(String name) {
    require(
        !name.isEmpty()
            && name.length() <= LONGEST_NAME
            && Json.isStorable(name)
            && name.chars().noneMatch(Character::isISOControl),
        "a name has 1 to " + LONGEST_NAME + " characters, and no control characters");
  }

  private static void path(String name) {
    name(name);
    require(
        !("/" + name).matches("(?s).*/(\\.\\.?)?/.*"),
        "a level is a relative path without ., .. or empty directories");
  }

  private static void template(String template) {
    path(template);
    require(!template.replaceAll(Templates.INTERPOLATION, "").contains("%{"), "a %{ is not closed");
    require(!METHOD.matcher(template).find(), "a level can interpolate only variables");
  }

  private static void text(String text) {
    require(text.length() <= LONGEST_TEXT, "a text has at most " + LONGEST_TEXT + " characters");
  }

  private static void value(Datum datum) {
    Object plain = new PlainData().of(datum.value());
    require(Values.text(plain).length() <= LARGEST_VALUE, "it is larger than 4 MiB as JSON");
    // Puppet reads these for every lookup, so a slip in them would fail every compile.
    if (datum.key().equals(Merging.LOOKUP_OPTIONS)) {
      require(
          plain instanceof Map<?, ?> all
              && all.keySet().stream().allMatch(String.class::isInstance)
              && all.values().stream().allMatch(it -> it == null || it instanceof Map),
          "it must be a hash that gives each key or pattern a hash of options");
      ((Map<?, ?>) Objects.requireNonNull(plain)).forEach(Rules::storedOptions);
    }
  }

  private static void storedOptions(Object key, @Nullable Object options) {
    Object merge = options instanceof Map<?, ?> hash ? hash.get("merge") : null;
    Object strategy = merge instanceof Map<?, ?> hash ? hash.get("strategy") : merge;
    require(
        !(strategy instanceof String name)
            || STRATEGIES.contains(name)
            || name.matches("(?s)default|(unconstrained|reverse)_deep|.*%\\{.*"),
        "the merge of '%.200s' must be first, unique, hash or deep".formatted(key));
  }

  private static void options(Map<String, Object> options) {
    Object unused = new PlainData().of(options);
    require(
        List.of("merge", "convert_to").containsAll(options.keySet()),
        "the options are merge and convert_to");
    Object merge = options.getOrDefault("merge", "first");
    Map<?, ?> settings = merge instanceof Map<?, ?> hash ? hash : Map.of("strategy", merge);
    String strategy = String.valueOf(settings.get("strategy"));
    require(STRATEGIES.contains(strategy), "the merge's strategy is first, unique, hash or deep");
    settings.forEach(
        (name, value) ->
            require(
                name.equals("strategy") || (strategy.equals("deep") && isDeepOption(name, value)),
                "only a deep merge has options: the text knockout_prefix, and the flags"
                    + " sort_merged_arrays and merge_hash_arrays"));
  }

  private static boolean isDeepOption(Object name, @Nullable Object value) {
    return name.equals("knockout_prefix")
        ? value instanceof String prefix && !prefix.isEmpty()
        : DEEP_FLAGS.contains(name.toString()) && value instanceof Boolean;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw Problem.invalid(otherwise);
    }
  }
}
