package flyloft.hiera.transfer;

import flyloft.hiera.Address;
import flyloft.hiera.Datum;
import flyloft.hiera.Edit;
import flyloft.hiera.Entry;
import flyloft.hiera.Item;
import flyloft.hiera.Key;
import flyloft.hiera.Level;
import flyloft.hiera.Merging;
import flyloft.hiera.Rules;
import flyloft.hiera.Snapshot;
import flyloft.http.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A hiera.yaml and its data, read and ready to be saved. */
public final class Importer {
  private final Hierarchy hierarchy;
  private final boolean exported;
  private final Map<Address, Item> declarations;
  private final List<Datum> data = new ArrayList<>();
  private final List<String> refusals = new ArrayList<>();
  private final Set<String> refusedKeys = new HashSet<>();

  private Importer(Path config) throws IOException {
    hierarchy = new Hierarchy(config);
    Path beside = config.resolveSibling(Declarations.FILE);
    exported = Files.exists(beside);
    declarations = exported ? Declarations.read(beside) : Map.of();
    refusals.addAll(hierarchy.refusals());
    for (Map.Entry<String, Hierarchy.Source> each : hierarchy.sources().entrySet()) {
      if (!isGenerated(each.getKey())) {
        add(each.getKey(), each.getValue());
      }
    }
    // A key with only some of its values would give wrong answers.
    data.removeIf(datum -> refusedKeys.contains(datum.key()));
  }

  /** {@code path} is the hiera.yaml, or its directory. */
  public static Importer read(Path path) throws IOException {
    Path config = Files.isDirectory(path) ? path.resolve("hiera.yaml") : path;
    if (!Files.exists(config)) {
      throw Problem.invalid("There is no file " + config);
    }
    return new Importer(config.toAbsolutePath());
  }

  private boolean isGenerated(String level) {
    return exported && level.equals(Declarations.OPTIONS_LEVEL);
  }

  private void add(String level, Hierarchy.Source source) throws IOException {
    DataFile file;
    try {
      file = DataFile.read(source.file(), source.backend());
    } catch (Problem unreadable) {
      refusals.add(unreadable.getMessage());
      return;
    }
    file.refused().forEach((key, why) -> refuse(source, key, why));
    file.values()
        .forEach(
            (key, value) -> {
              Datum datum = new Datum(level, key, value);
              try {
                Rules.check(datum);
                data.add(datum);
              } catch (Problem unfit) {
                refuse(source, key, unfit.getMessage());
              }
            });
  }

  private void refuse(Hierarchy.Source source, String key, String why) {
    refusedKeys.add(key);
    refusals.add("%s, key '%.200s': %s".formatted(source.file(), key, why));
  }

  /** Each entry, file or key that {@link #edits} leaves out, with the reason. */
  public List<String> refusals() {
    return List.copyOf(refusals);
  }

  public List<String> notes() {
    return hierarchy.notes();
  }

  /** With {@code replace}, levels and values that the files lack are removed. */
  public List<Edit> edits(Snapshot now, boolean replace) {
    // Such as the hiera.yaml that is left once Flyloft has taken the files' place.
    if (replace && !exported && data.isEmpty()) {
      throw Problem.invalid("These files hold no data, so replacing would remove every value");
    }
    List<Edit> edits = new ArrayList<>(replace ? removals(now) : List.of());
    levels().forEach(level -> edits.add(Edit.put(level)));
    declarations.values().stream()
        .filter(Key.class::isInstance)
        .sorted(Comparator.comparing(key -> key.address().key()))
        .forEach(key -> edits.add(Edit.put(key)));
    data.forEach(datum -> edits.add(Edit.put(datum)));
    if (!exported) {
      edits.addAll(secretKeys(now.with(edits)));
    }
    return edits;
  }

  // Plain files cannot declare keys, and an export may omit secrets, so neither takes those away.
  private List<Edit> removals(Snapshot now) {
    List<Edit> removals = new ArrayList<>();
    now.levels().forEach(level -> removals.add(Edit.remove(level.address())));
    for (Entry entry : now.entries()) {
      if (!entry.key().sensitive()) {
        entry.data().values().forEach(datum -> removals.add(Edit.remove(datum.address())));
        if (exported) {
          removals.add(Edit.remove(entry.key().address()));
        }
      }
    }
    return removals;
  }

  /** With an export's own priorities, unless its hiera.yaml has been changed since. */
  private List<Level> levels() {
    List<Level> read =
        hierarchy.levels().stream().filter(it -> !isGenerated(it.template())).toList();
    List<Level> declared =
        declarations.values().stream()
            .filter(Level.class::isInstance)
            .map(Level.class::cast)
            .sorted(Level.HIGHEST_FIRST)
            .toList();
    return templates(declared).equals(templates(read)) ? declared : read;
  }

  private static List<String> templates(List<Level> levels) {
    return levels.stream().map(Level::template).toList();
  }

  /** What lookup_options turn into Sensitive must not rest in the clear. */
  private List<Edit> secretKeys(Snapshot imported) {
    Merging merging = new Merging(imported);
    return data.stream()
        .map(Datum::key)
        .distinct()
        .filter(key -> !key.equals(Merging.LOOKUP_OPTIONS))
        .filter(key -> merging.optionsOf(key).stream().anyMatch(Merging::makesSensitive))
        .map(key -> Edit.put(imported.key(key).withSensitive(true)))
        .toList();
  }

  @Override
  public String toString() {
    return data.size() + " values in " + levels().size() + " levels";
  }
}
