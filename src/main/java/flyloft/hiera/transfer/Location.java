package flyloft.hiera.transfer;

import flyloft.http.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One path or glob of a hiera.yaml.
 *
 * @param tier the name of its entry in the hierarchy
 * @param directory the datadir, up to its first interpolation
 * @param pattern all that follows
 */
record Location(String tier, Backend backend, Path directory, String pattern, boolean glob) {
  enum Backend {
    YAML,
    JSON,
    EYAML
  }

  private static final List<String> FUNCTIONS =
      List.of("data_hash", "lookup_key", "data_dig", "hiera3_backend", "v4_data_hash");
  private static final List<String> PLACES =
      List.of("path", "paths", "glob", "globs", "mapped_paths", "uri", "uris");
  private static final Map<String, Backend> BACKENDS =
      Map.of(
          "yaml_data", Backend.YAML, "json_data", Backend.JSON, "eyaml_lookup_key", Backend.EYAML);

  private static final List<String> FIELDS =
      Stream.of(List.of("name", "datadir", "options"), FUNCTIONS, PLACES)
          .flatMap(List::stream)
          .toList();

  /** As Puppet does. A misspelt field would otherwise give its default, and so other data. */
  static void requireKnown(String owner, Map<?, ?> given, List<String> fields) {
    for (Object field : given.keySet()) {
      if (!fields.contains(field.toString())) {
        throw Problem.invalid("%s has the unknown field '%.100s'".formatted(owner, field));
      }
    }
  }

  /** Those of one entry of the hierarchy. An entry for Flyloft itself has none. */
  static List<Location> of(Path root, Map<?, ?> entry, Map<?, ?> defaults) {
    requireKnown("it", entry, FIELDS);
    requireKnown("'defaults'", defaults, FIELDS);
    String function =
        first(entry, FUNCTIONS)
            .map(kind -> (Object) entry.get(kind))
            .or(() -> first(defaults, FUNCTIONS).map(defaults::get))
            .orElseThrow(() -> Problem.invalid("it names no backend"))
            .toString();
    if (function.equals("flyloft_lookup")) {
      return List.of();
    }
    Backend backend = BACKENDS.get(function);
    if (backend == null) {
      throw Problem.invalid("only Puppet can run its backend " + function);
    }
    String place =
        first(entry, PLACES).orElseThrow(() -> Problem.invalid("it has no path or glob"));
    if (!place.matches("paths?|globs?")) {
      throw Problem.invalid("no level can stand for its " + place);
    } else if (PLACES.stream().filter(entry::containsKey).count() > 1) {
      throw Problem.invalid("it has more than one of " + PLACES);
    }
    Object datadir = entry.containsKey("datadir") ? entry.get("datadir") : defaults.get("datadir");
    String directory = Objects.toString(datadir, "data") + "/";
    int variable = directory.indexOf("%{");
    int fixed = variable < 0 ? directory.length() : directory.lastIndexOf('/', variable) + 1;
    List<Location> found = new ArrayList<>();
    for (Object pattern : each(entry.get(place)).toList()) {
      if (!(pattern instanceof String text) || text.isEmpty()) {
        throw Problem.invalid("its " + place + " must be text");
      }
      found.add(
          new Location(
              String.valueOf(entry.get("name")),
              backend,
              root.resolve(directory.substring(0, fixed)).normalize(),
              (directory.substring(fixed) + text)
                  .replaceAll("/+", "/")
                  .replaceAll("(?<=^|/)\\./", ""),
              place.startsWith("glob")));
    }
    return found;
  }

  private static Optional<String> first(Map<?, ?> entry, List<String> names) {
    return names.stream().filter(name -> entry.get(name) != null).findFirst();
  }

  private static Stream<?> each(@Nullable Object oneOrList) {
    return oneOrList instanceof List<?> list ? list.stream() : Stream.ofNullable(oneOrList);
  }
}
