package flyloft.hiera.transfer;

import flyloft.hiera.Level;
import flyloft.hiera.Rules;
import flyloft.hiera.Templates;
import flyloft.http.Problem;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The levels of a hiera.yaml, and the file behind each name that they can give. */
final class Hierarchy {
  private static final int PRIORITY_STEP = 10;
  private static final Map<String, Object> USUAL_DEFAULTS = Map.of("data_hash", "yaml_data");
  private static final List<Object> USUAL_HIERARCHY =
      List.of(Map.of("name", "Common", "path", "common.yaml"));
  private static final List<String> FIELDS =
      List.of("version", "defaults", "hierarchy", "plan_hierarchy", "default_hierarchy");

  record Source(Path file, Location.Backend backend) {}

  private final List<Location> locations = new ArrayList<>();
  private final Map<Path, List<String>> listings = new HashMap<>();
  private final Map<String, String> tiersByTemplate = new LinkedHashMap<>();
  private final Map<String, Source> sources = new TreeMap<>();
  private final List<String> refusals = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  Hierarchy(Path config) throws IOException {
    DataFile file = DataFile.read(config, Location.Backend.YAML);
    file.refused().keySet().stream()
        .findFirst()
        .ifPresent(
            key -> {
              throw Problem.invalid(config + ", " + key + ": " + file.refused().get(key));
            });
    if (!Long.valueOf(5).equals(file.values().get("version"))) {
      throw Problem.invalid(config + " is not a hiera.yaml of version 5");
    }
    Location.requireKnown(config.toString(), file.values(), FIELDS);
    Map<?, ?> defaults =
        file.values().get("defaults") instanceof Map<?, ?> given ? given : USUAL_DEFAULTS;
    Object tiers = file.values().get("hierarchy");
    if (tiers != null && !(tiers instanceof List)) {
      throw Problem.invalid(config + ": its hierarchy must be a list");
    }
    for (Object tier : tiers instanceof List<?> given ? given : USUAL_HIERARCHY) {
      Map<?, ?> entry = tier instanceof Map<?, ?> hash ? hash : Map.of();
      try {
        locations.addAll(Location.of(config.resolveSibling(""), entry, defaults));
      } catch (Problem problem) {
        refuse(String.valueOf(entry.get("name")), problem);
      }
    }
    Stream.of("plan_hierarchy", "default_hierarchy")
        .filter(file.values()::containsKey)
        .forEach(name -> notes.add("the " + name + " stays in " + config));
    for (Location location : locations) {
      try {
        add(location);
      } catch (Problem problem) {
        refuse(location.tier(), problem);
      }
    }
  }

  private void refuse(String tier, Problem problem) {
    refusals.add("the hierarchy's entry '" + tier + "': " + problem.getMessage());
  }

  private void add(Location location) throws IOException {
    if (("/" + location.pattern()).matches(".*/(\\.\\.)?/.*")) {
      throw Problem.invalid("its path leads out of its datadir");
    }
    List<String> files = filesIn(location.directory());
    List<String> paths =
        location.glob() ? Globs.paths(location.pattern(), files) : List.of(location.pattern());
    Map<String, Source> found = new HashMap<>();
    for (String path : paths) {
      Rules.check(new Level(name(location, path), 0, location.tier()));
      Templates template = new Templates(List.of(path));
      for (String file : files.stream().filter(template::canGive).toList()) {
        Source source = new Source(location.directory().resolve(file), location.backend());
        Source other = sources.getOrDefault(name(location, file), source);
        if (!other.file().equals(source.file())) {
          throw Problem.invalid(source.file() + " and " + other.file() + " would be one level");
        }
        found.put(name(location, file), source);
      }
    }
    found.forEach(sources::putIfAbsent);
    paths.forEach(path -> tiersByTemplate.putIfAbsent(name(location, path), location.tier()));
    if (location.glob()) {
      notes.add(
          "the glob " + location.pattern() + " became a level for each file, in order of name");
    }
  }

  private List<String> filesIn(Path directory) throws IOException {
    List<String> files = listings.get(directory);
    if (files == null) {
      if (!Files.isDirectory(directory)) {
        throw Problem.invalid("there is no directory " + directory);
      }
      try (Stream<Path> all = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
        files =
            all.filter(Files::isRegularFile)
                .map(file -> directory.relativize(file).toString())
                .sorted()
                .toList();
      }
      listings.put(directory, files);
    }
    return files;
  }

  /** It keeps of a path what tells it from the others: a second datadir, or a second extension. */
  private String name(Location location, String path) {
    String usual = extension(locations.get(0).pattern());
    boolean alike = locations.stream().allMatch(it -> extension(it.pattern()).equals(usual));
    String dropped = alike && !usual.isEmpty() ? usual : ".yaml";
    boolean main = location.directory().equals(locations.get(locations.size() - 1).directory());
    return (main ? "" : location.directory().getFileName() + "/")
        + (path.endsWith(dropped) ? path.substring(0, path.length() - dropped.length()) : path);
  }

  private static String extension(String path) {
    return path.matches(".*\\.(e?yaml|yml|json)") ? path.substring(path.lastIndexOf('.')) : "";
  }

  /** Highest first. */
  List<Level> levels() {
    List<Level> levels = new ArrayList<>();
    tiersByTemplate.forEach(
        (template, tier) ->
            levels.add(
                new Level(
                    template, (tiersByTemplate.size() - levels.size()) * PRIORITY_STEP, tier)));
    return levels;
  }

  /** By the level's expanded name. */
  Map<String, Source> sources() {
    return sources;
  }

  List<String> refusals() {
    return refusals;
  }

  List<String> notes() {
    Set<Path> used = sources.values().stream().map(Source::file).collect(Collectors.toSet());
    Stream<String> unused =
        listings.entrySet().stream()
            .flatMap(listing -> listing.getValue().stream().map(listing.getKey()::resolve))
            .filter(file -> !used.contains(file) && !extension(file.toString()).isEmpty())
            .sorted()
            .map(file -> "no level leads to " + file);
    return Stream.concat(notes.stream(), unused).toList();
  }
}
