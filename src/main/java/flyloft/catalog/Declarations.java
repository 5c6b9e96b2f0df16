package flyloft.catalog;

import com.typesafe.config.Config;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the operator vouches for in {@code catalog-cache.declarations}: functions, templates and
 * eyaml encryptors whose answer depends only on what the tracer sees, for ever or for a time.
 *
 * @param lives by key, which is a kind and a name
 */
public record Declarations(Map<List<String>, Duration> lives) {
  static final Declarations NONE = new Declarations(Map.of());

  private static final String SETTING = "catalog-cache.declarations";
  private static final Duration PURE = ChronoUnit.MILLENNIA.getDuration();
  private static final String WANTED =
      "a list of entries such as { function: \"cache_data\", pure: true } or"
          + " { template: \"motd/motd.erb\", good-for: 1h }";
  private static final Map<String, String> NAMES =
      Map.of("function", "\\w+(::\\w+)*", "template", "/?[^/]+/.+", "encryptor", "\\w+");

  public static Declarations from(Settings settings) {
    return settings.read(
        SETTING,
        WANTED,
        config -> {
          Map<List<String>, Duration> lives = new HashMap<>();
          for (Config entry : config.getConfigList(SETTING)) {
            List<String> key = key(entry);
            if (lives.put(key, life(entry, key.get(0), key.get(1))) != null) {
              throw new SettingException(SETTING, key.get(1) + " is declared twice");
            }
          }
          return new Declarations(Map.copyOf(lives));
        });
  }

  private static List<String> key(Config entry) {
    List<String> kinds = NAMES.keySet().stream().filter(entry::hasPath).toList();
    if (kinds.size() != 1) {
      throw new SettingException(
          SETTING, "give each entry one of function, template and encryptor");
    }
    String kind = kinds.get(0);
    String name = entry.getString(kind).strip().replaceFirst("^::", "");
    if (!name.matches(NAMES.getOrDefault(kind, ""))) {
      throw new SettingException(
          SETTING, "'%s' is not the name of a %s; give %s".formatted(name, kind, WANTED));
    }
    return key(kind, name);
  }

  /** eyaml's encryptors go by any case. */
  static List<String> key(String kind, String name) {
    return List.of(kind, kind.equals("encryptor") ? name.toUpperCase(Locale.ROOT) : name);
  }

  private static Duration life(Config entry, String kind, String name) {
    Set<String> fields = entry.root().keySet();
    if (fields.equals(Set.of(kind, "pure")) && entry.getBoolean("pure")) {
      return PURE;
    }
    if (!fields.equals(Set.of(kind, "good-for"))) {
      throw new SettingException(
          SETTING, "give " + name + " either pure: true or good-for, and nothing else");
    }
    Duration life = entry.getDuration("good-for");
    if (life.toMillis() <= 0 || entry.getString("good-for").matches("[\\d.]+")) {
      throw new SettingException(
          SETTING, "give " + name + " a positive good-for with a unit, such as 30s, 5m or 24h");
    }
    return life;
  }

  Optional<Duration> life(List<String> key) {
    return Optional.ofNullable(lives.get(key));
  }

  /** Of all that a compile ran, so that it changes when one of them is newly declared, too. */
  String digest(List<List<String>> keys) {
    StringBuilder declared = new StringBuilder();
    for (int at = 0; at < keys.size() && !lives.isEmpty(); at++) {
      Duration life = lives.get(keys.get(at));
      if (life != null) {
        declared.append(at).append(life);
      }
    }
    return declared.toString();
  }
}
