package flyloft.hiera.transfer;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.hiera.Entry;
import flyloft.hiera.Faults;
import flyloft.hiera.Key;
import flyloft.hiera.Merging;
import flyloft.hiera.Snapshot;
import flyloft.http.Problem;
import flyloft.yaml.YamlWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A snapshot as files that give stock Puppet the same answers, and an import the same snapshot. */
public final class Exporter {
  /** What becomes of sensitive values. */
  public enum Secrets {
    REFUSE,
    OMIT,
    INCLUDE
  }

  private final Snapshot snapshot;
  private final Secrets secrets;
  private final Map<String, Map<String, @Nullable Object>> files = new TreeMap<>();
  private final Map<String, Object> options;

  public Exporter(Snapshot snapshot, Secrets secrets) {
    this.snapshot = snapshot;
    this.secrets = secrets;
    options = new Merging(snapshot).forStockPuppet();
    List<String> withheld = new ArrayList<>();
    for (Entry entry : snapshot.entries()) {
      Key key = entry.key();
      if (!key.sensitive() || secrets == Secrets.INCLUDE) {
        entry.data().forEach((level, datum) -> file(level).put(key.name(), datum.value()));
      } else if (secrets == Secrets.REFUSE && !entry.data().isEmpty()) {
        withheld.add(key.name());
      }
    }
    Faults.refuse(
        "Say --secrets include or --secrets omit, as this is sensitive",
        withheld.stream().sorted().toList());
    if (files.containsKey(Declarations.OPTIONS_LEVEL)) {
      throw Problem.invalid("An export needs the name " + Declarations.OPTIONS_LEVEL + " itself");
    }
  }

  private Map<String, @Nullable Object> file(String level) {
    return files.computeIfAbsent(level, name -> new TreeMap<>());
  }

  /** Call it before {@link #write}, so that no secret leaves unrecorded. */
  public void audit(Database database, Actor actor, Path directory) {
    Map<String, Object> details =
        Map.of("version", snapshot.version(), "secrets", secrets == Secrets.INCLUDE);
    database.run(db -> AuditStore.add(db, actor, "hiera.export", directory.toString(), details));
  }

  /** With secrets, only its owner may enter the directory. */
  public void write(Path directory) throws IOException {
    Files.createDirectories(directory);
    try (Stream<Path> present = Files.list(directory)) {
      if (present.findAny().isPresent()) {
        throw Problem.invalid(directory + " is not empty");
      }
    }
    if (secrets == Secrets.INCLUDE) {
      Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
    }
    Path data = Files.createDirectory(directory.resolve("data"));
    for (Map.Entry<String, Map<String, @Nullable Object>> file : files.entrySet()) {
      save(data.resolve(file.getKey() + ".yaml"), file.getValue());
    }
    if (!options.isEmpty()) {
      save(
          data.resolve(Declarations.OPTIONS_LEVEL + ".yaml"),
          Map.of(Merging.LOOKUP_OPTIONS, options));
    }
    save(directory.resolve(Declarations.FILE), Declarations.of(snapshot));
    // Last, so that an export that was cut short cannot be imported.
    save(directory.resolve("hiera.yaml"), config());
  }

  private Map<String, Object> config() {
    List<Object> hierarchy = new ArrayList<>();
    if (!options.isEmpty()) {
      hierarchy.add(tier(Declarations.OPTIONS_LEVEL));
    }
    snapshot.levels().forEach(level -> hierarchy.add(tier(level.template())));
    Map<String, Object> config = new LinkedHashMap<>();
    config.put("version", 5L);
    config.put("defaults", new TreeMap<>(Map.of("datadir", "data", "data_hash", "yaml_data")));
    config.put("hierarchy", hierarchy);
    return config;
  }

  private static Map<String, String> tier(String template) {
    return new TreeMap<>(Map.of("name", template, "path", template + ".yaml"));
  }

  private static void save(Path file, Object content) throws IOException {
    Files.createDirectories(file.resolveSibling(""));
    Files.writeString(file, YamlWriter.write(content));
  }

  @Override
  public String toString() {
    int values = files.values().stream().mapToInt(Map::size).sum();
    return values + " values of version " + snapshot.version();
  }
}
