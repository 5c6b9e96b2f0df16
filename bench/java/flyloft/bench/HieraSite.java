package flyloft.bench;

import flyloft.hiera.Datum;
import flyloft.hiera.Item;
import flyloft.hiera.Level;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Hiera data that is spread evenly over one node's twelve levels, and a manifest that uses some.
 */
final class HieraSite {
  static final String NODE = "hiera.example.test";

  /** The node's own facts, each of which makes a level. */
  static final List<String> FACTS =
      List.of("cluster", "role", "team", "stage", "rack", "room", "site", "region");

  /** What each level expands to, highest first. */
  final List<String> names = new ArrayList<>(List.of("nodes/" + NODE));

  final List<String> templates = new ArrayList<>(List.of("nodes/%{trusted.certname}"));

  private final Map<String, Map<String, Object>> data = new LinkedHashMap<>();
  private final List<String> asked = new ArrayList<>();

  HieraSite(int keys, int lookups) {
    for (String fact : FACTS) {
      templates.add(fact + "/%{facts." + fact + "}");
      names.add(fact + "/a");
    }
    templates.addAll(
        List.of(
            "os/%{facts.os.name}-%{facts.os.release.major}", "os/%{facts.os.family}", "common"));
    names.addAll(List.of("os/Debian-12", "os/Debian", "common"));
    names.forEach(name -> data.put(name, new TreeMap<>()));

    Random random = new Random(1);
    List<String> all = new ArrayList<>();
    for (int number = 0; number < keys; number++) {
      int kind = random.nextInt(10);
      String key = "module%d::%s%d".formatted(number % 20, kind == 0 ? "settings" : "key", number);
      all.add(key);
      at(number / 20 % names.size()).put(key, value(kind, random));
      if (random.nextInt(10) == 0) {
        at(random.nextInt(names.size())).put(key, value(kind, random));
      }
    }
    at(names.size() - 1).put("lookup_options", Map.of("^.*::settings", Map.of("merge", "deep")));
    // Most parameters of a class keep their defaults.
    for (int number = 0; number < lookups; number++) {
      asked.add(all.get(random.nextInt(keys)) + (number % 2 == 0 ? "" : "_unset"));
    }
    IntStream.range(0, names.size()).forEach(level -> asked.set(2 * level, change(level, 0).key()));
  }

  private static Object value(int kind, Random random) {
    String word = "value-" + random.nextInt(1000);
    return switch (kind) {
      case 0 -> new TreeMap<>(Map.of("name", word, word, true, "limits", Map.of("files", 1024L)));
      case 1, 2 -> List.of(word, word + "-b", word + "-c");
      case 3, 4 -> (long) random.nextInt(65_536);
      case 5 -> random.nextBoolean() ? word + ".%{facts.site}" : random.nextBoolean();
      default -> word;
    };
  }

  Map<String, Object> at(int level) {
    return data.get(names.get(level));
  }

  /** Gives a new value to a key of that level which the manifest looks up. */
  Datum change(int level, long value) {
    Datum datum = new Datum(names.get(level), "changing::key" + level, value);
    at(level).put(datum.key(), value);
    return datum;
  }

  List<Item> items() {
    List<Item> items = new ArrayList<>();
    for (int level = 0; level < names.size(); level++) {
      String name = names.get(level);
      items.add(new Level(templates.get(level), (names.size() - 1 - level) * 10, ""));
      at(level).forEach((key, value) -> items.add(new Datum(name, key, value)));
    }
    return items;
  }

  /** Shows the seconds that its lookups took, and a digest of their answers. */
  String manifest() {
    return """
    $keys = ['%s']
    $began = Timestamp()
    $values = $keys.map |$key| { lookup($key, undef, undef, 'unset') }
    $took = Float(Timestamp() - $began)
    notify { 'shown': message => "${took} ${md5("${values}")}" }
    """
        .formatted(String.join("', '", asked));
  }
}
