package flyloft.hiera;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import flyloft.rules.RegexCost;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The lookup options that a key may get, on whatever node. */
public final class Merging {
  public static final String LOOKUP_OPTIONS = "lookup_options";

  private final Snapshot snapshot;
  private final List<Map<?, ?>> stored = new ArrayList<>();
  private final Map<String, Optional<Pattern>> patterns = new HashMap<>();

  public Merging(Snapshot snapshot) {
    this.snapshot = snapshot;
    Entry entry = snapshot.entry(LOOKUP_OPTIONS);
    if (entry != null) {
      entry.data().values().stream()
          .sorted(Comparator.comparing(Datum::level))
          .filter(datum -> datum.value() instanceof Map)
          .forEach(datum -> stored.add((Map<?, ?>) datum.value()));
    }
  }

  /** One for each level that has any. A pattern that only Ruby can read matches nothing here. */
  public List<Map<?, ?>> optionsOf(String key) {
    Map<String, Object> declared = snapshot.key(key).options();
    if (!declared.isEmpty()) {
      return List.of(declared);
    }
    List<Map<?, ?>> found = new ArrayList<>();
    for (Map<?, ?> level : stored) {
      Optional<?> name =
          level.containsKey(key)
              ? Optional.of(key)
              : level.keySet().stream().filter(it -> matches(it.toString(), key)).findFirst();
      if (name.isPresent() && level.get(name.get()) instanceof Map<?, ?> options) {
        found.add(options);
      }
    }
    return found;
  }

  /** The lookup_options that stand in for all declarations, where Puppet reads plain data. */
  public Map<String, Object> forStockPuppet() {
    Map<String, Object> all = new TreeMap<>();
    for (Entry entry : snapshot.entries()) {
      Key key = entry.key();
      if (key.sensitive() || !key.options().isEmpty()) {
        Map<Object, Object> stock = new LinkedHashMap<>();
        optionsOf(key.name()).stream().findFirst().ifPresent(stock::putAll);
        if (key.sensitive()) {
          stock.putIfAbsent("convert_to", "Sensitive");
        }
        all.put(key.name(), stock);
      }
    }
    return all;
  }

  public static boolean makesSensitive(Map<?, ?> options) {
    Object wanted = options.get("convert_to");
    Object type = wanted instanceof List<?> list && !list.isEmpty() ? list.get(0) : wanted;
    return type instanceof String name && name.matches("(?s)Sensitive(\\[.*)?");
  }

  private boolean matches(String source, String key) {
    return source.startsWith("^")
        && patterns
            .computeIfAbsent(source, Merging::compile)
            .filter(pattern -> pattern.matcher(key).find())
            .isPresent();
  }

  private static Optional<Pattern> compile(String source) {
    try {
      return RegexCost.of(source) > RegexCost.MOST
          ? Optional.empty()
          : Optional.of(Pattern.compile(source));
    } catch (PatternSyntaxException onlyRubys) {
      return Optional.empty();
    }
  }
}
