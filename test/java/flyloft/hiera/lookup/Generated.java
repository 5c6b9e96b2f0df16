package flyloft.hiera.lookup;

import flyloft.hiera.Datum;
import flyloft.hiera.Item;
import flyloft.hiera.Level;
import flyloft.hiera.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A hierarchy, its data and lookups in it, all from one seed. */
final class Generated {
  static final String NODE = "hierarchies.example.test";

  /** Each template, and what it expands to for the node. $tier is set by the manifest. */
  private static final List<List<String>> LEVELS =
      List.of(
          List.of("gen/node/%{trusted.certname}", "gen/node/" + NODE),
          List.of("gen/role/%{facts.role}", "gen/role/web"),
          List.of("gen/tier/%{::tier}", "gen/tier/gold"),
          List.of("gen/os/%{facts.os.name}-%{facts.os.release.major}", "gen/os/Debian-12"),
          List.of("gen/%{facts.missing}/common", "gen/common"),
          List.of("gen/rack/%{facts.racks.1}-%{role}", "gen/rack/7-web"));

  private static final List<String> NAMES =
      List.of("gen::k", "gen::a+b", "gen::(x|y)", "gen::[a]*", "gen::dot.ted", "gen::é$", "k?");
  private static final List<Object> SCALARS =
      List.of("a", "b", "c", "--a", "--b", "", "é", "z\n--a", 1L, 2L, 10L, 1.0, true, false);
  private static final List<String> INTERPOLATED =
      List.of(
          "%{facts.role}", "x%{::tier}", "m%{facts.missing}", "%{literal('%')}{y}", "--%{role}");
  private static final List<Object> FIELDS = List.of("p", "q", "r", "--p", "s.t");

  /** Per expanded level, or "above" and "below" for the tiers that stay in YAML. */
  final Map<String, Map<Object, Object>> files = new LinkedHashMap<>();

  /** Each is a key and a merge, which may be null. */
  final List<List<Object>> lookups = new ArrayList<>();

  private final Random random;
  private final boolean yamlAbove;
  private final List<List<String>> levels;
  private final List<String> targets = new ArrayList<>(List.of("gen::nowhere"));

  // Of the key that is being made: what its values may hold.
  private boolean interpolating;
  private boolean clearing;

  Generated(long seed, int keys) {
    random = new Random(seed);
    yamlAbove = seed % 2 == 1;
    List<List<String>> all = new ArrayList<>(LEVELS);
    Collections.shuffle(all, random);
    levels = all.subList(0, random.nextInt(2, LEVELS.size() + 1));
    levels.add(List.of("gen/common", "gen/common"));
    levels.forEach(level -> files.put(level.get(1), new LinkedHashMap<>()));
    if (levels.contains(LEVELS.get(1))) {
      files.put("gen/role/db", new LinkedHashMap<>());
    }
    files.put("above", new LinkedHashMap<>());
    files.put("below", new LinkedHashMap<>());
    for (int number = 0; number < keys; number++) {
      addKey(pick(NAMES) + number);
    }
  }

  private void addKey(String name) {
    interpolating = chance(35);
    // Where a lone "--" meets a string, Puppet empties its own cached copy of the YAML file.
    clearing = !interpolating && chance(15);
    long shape = random.nextLong();
    int kind = random.nextInt(10);
    files.forEach(
        (file, data) -> {
          if (chance(isYaml(file) ? 25 : 55)) {
            data.put(name, value(shape, kind, 0));
          }
        });
    if (chance(30)) {
      Map<Object, Object> options = new LinkedHashMap<>();
      options.put("merge", chance(50) ? deep() : fitting(kind));
      if (chance(15)) {
        options.put("convert_to", pick(List.of("Sensitive", List.of("Array", true))));
      }
      String pattern = "^.*\\D" + name.replaceAll("\\D", "") + "$";
      optionsOf(pick(List.copyOf(files.keySet()))).put(chance(50) ? name : pattern, options);
    }
    String key = name.contains(".") ? '"' + name + '"' : name;
    List<Object> merges = new ArrayList<>(List.of("first", "deep", deep(), deep(), fitting(kind)));
    merges.add(chance(25) ? pick(List.of("hash", "unique")) : null);
    merges.forEach(merge -> lookups.add(Arrays.asList(key, merge)));
    String dotted = key + (kind < 5 ? pick(List.of(".p", ".q", ".p.q", ".\"s.t\"")) : ".0");
    lookups.add(Arrays.asList(dotted, pick(merges)));
    if (!clearing && !name.contains(".")) {
      targets.add(chance(70) ? key : dotted);
    }
  }

  @SuppressWarnings("unchecked")
  private Map<Object, Object> optionsOf(String file) {
    return (Map<Object, Object>)
        files.get(file).computeIfAbsent("lookup_options", unused -> new LinkedHashMap<>());
  }

  private static String fitting(int kind) {
    return kind < 5 ? "hash" : "unique";
  }

  private Map<String, Object> deep() {
    Map<String, Object> merge = new LinkedHashMap<>(Map.of("strategy", "deep"));
    if (chance(60)) {
      merge.put("knockout_prefix", chance(95) ? "--" : "-+");
    }
    merge.put("sort_merged_arrays", chance(20));
    merge.put("merge_hash_arrays", chance(50));
    return merge;
  }

  /** The levels agree on a key's shape, mostly. A kind is a hash, a list or a scalar. */
  private @Nullable Object value(long shape, int wanted, int depth) {
    int kind = !clearing && chance(8) ? random.nextInt(10) : wanted;
    if (depth > 2 || kind > 7) {
      return scalar();
    } else if (kind < 5) {
      Map<Object, Object> hash = new LinkedHashMap<>();
      for (int left = random.nextInt(4); left > 0; left--) {
        Object field = interpolating && chance(8) ? "%{role}" : chance(3) ? 80L : pick(FIELDS);
        Random inner = new Random(shape + 7919L * field.hashCode());
        hash.put(field, value(inner.nextLong(), inner.nextInt(2, 12), depth + 1));
      }
      return hash;
    }
    List<Object> list = new ArrayList<>();
    for (int left = random.nextInt(5); left > 0; left--) {
      Object element =
          switch (Math.floorMod(shape, 5)) {
            case 0 -> value(shape + 1, 0, depth + 1);
            case 1 -> (long) random.nextInt(12);
            case 2 -> value(shape + 1, chance(15) ? 6 : 9, depth + 1);
            default -> clearing && chance(20) ? "--" : pick(SCALARS.subList(0, 7));
          };
      // In an entry with several paths, Puppet keeps the duplicates of a list that is alone.
      if (!yamlAbove || depth > 0 || !list.contains(element)) {
        list.add(element);
      }
    }
    return list;
  }

  private @Nullable Object scalar() {
    if (interpolating && chance(40)) {
      return chance(60)
          ? pick(INTERPOLATED)
          : "%{" + pick(List.of("alias", "lookup")) + "('" + pick(targets) + "')}";
    }
    return chance(12) ? null : pick(SCALARS);
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private <T> T pick(List<? extends T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  static boolean isYaml(String file) {
    return !file.startsWith("gen/");
  }

  List<Item> items() {
    List<Item> items = new ArrayList<>();
    for (int at = 0; at < levels.size(); at++) {
      items.add(new Level(levels.get(at).get(0), 9000 - at, ""));
    }
    files.forEach(
        (file, data) ->
            data.forEach(
                (key, value) -> {
                  if (!isYaml(file)) {
                    items.add(new Datum(file, key.toString(), value));
                  }
                }));
    return items;
  }

  String withFlyloft() {
    return hieraYaml("  - {name: Flyloft, lookup_key: flyloft_lookup}\n");
  }

  /** Below another tier the levels are as one entry's paths, and otherwise as an entry each. */
  String withYamlOnly() {
    List<String> paths = levels.stream().map(level -> '"' + level.get(0) + ".yaml\"").toList();
    return hieraYaml(
        yamlAbove
            ? "  - {name: Levels, paths: " + paths + "}\n"
            : paths.stream()
                .map(path -> "  - {name: " + path + ", path: " + path + "}\n")
                .collect(Collectors.joining()));
  }

  private String hieraYaml(String middle) {
    return "version: 5\nhierarchy:\n"
        + (yamlAbove ? "  - {name: Above, path: above.yaml}\n" : "")
        + middle
        + "  - {name: Below, path: below.yaml}\n";
  }

  static String yaml(@Nullable Object value) {
    if (value instanceof Map<?, ?> hash) {
      return hash.entrySet().stream()
          .map(entry -> yaml(entry.getKey()) + ": " + yaml(entry.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return value instanceof List<?> list
        ? list.stream().map(Generated::yaml).toList().toString()
        : Values.text(value);
  }
}
