package flyloft.hiera;

import flyloft.hiera.model.Models;
import flyloft.http.Problem;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/** All of Hiera at one moment. It never changes, and one derived from it shares the rest. */
public final class Snapshot {
  /** The version of a snapshot that holds changes which were never saved. */
  public static final long UNSAVED = -1;

  private final Models models;
  private final long version;
  private final List<Level> levels;
  private final PMap<String, Entry> entries;
  private final PMap<String, Map<String, Object>> options;

  private Snapshot(
      Models models,
      long version,
      List<Level> levels,
      PMap<String, Entry> entries,
      PMap<String, Map<String, Object>> options) {
    this.models = models;
    this.version = version;
    this.levels = levels;
    this.entries = entries;
    this.options = options;
  }

  /** Without even the level {@code common}. */
  public static Snapshot empty(Models models) {
    return new Snapshot(models, UNSAVED, List.of(), HashTreePMap.empty(), TreePMap.empty());
  }

  public long version() {
    return version;
  }

  /** In the order in which they are asked. It is the same list until a level changes. */
  public List<Level> levels() {
    return levels;
  }

  /** Null for a key that is not declared and has no value. */
  public @Nullable Entry entry(String key) {
    return entries.get(key);
  }

  /** In no order. */
  public Collection<Entry> entries() {
    return entries.values();
  }

  public Key key(String name) {
    Entry entry = entries.get(name);
    return entry == null ? Key.undeclared(name) : entry.key();
  }

  public @Nullable Datum datum(String level, String key) {
    Entry entry = entries.get(key);
    return entry == null ? null : entry.data().get(level);
  }

  /**
   * The options of each key that declares some. They take the place of that key's entry in the
   * levels' own {@code lookup_options}. It is the same map until one of them changes.
   */
  public Map<String, Map<String, Object>> declaredOptions() {
    return options;
  }

  public @Nullable Item item(Address address) {
    return switch (address.kind()) {
      case LEVEL ->
          levels.stream().filter(it -> it.address().equals(address)).findAny().orElse(null);
      case KEY -> {
        Entry entry = entries.get(address.key());
        yield entry != null && entry.isDeclared() ? entry.key() : null;
      }
      case VALUE -> datum(address.level(), address.key());
    };
  }

  /**
   * Checks a merged and interpolated answer against its key's model, if there is one.
   *
   * @param from the expanded names of the levels that gave it, highest first
   * @throws Problem that names the key, the level and the path, and shows nothing sensitive
   */
  public void check(String key, @Nullable Object answer, List<String> from) {
    Entry entry = entries.get(key);
    if (entry != null && entry.key().model() != null) {
      new Conformance(models, entry).requireOfAnswer(answer, from);
    }
  }

  Models models() {
    return models;
  }

  /** As it would be after these edits, which are neither checked nor saved. */
  public Snapshot with(List<Edit> edits) {
    return at(UNSAVED, edits);
  }

  Snapshot at(long newVersion, List<Edit> edits) {
    PMap<String, Entry> newEntries = entries;
    PMap<String, Map<String, Object>> newOptions = options;
    for (Edit edit : edits) {
      Address address = edit.address();
      if (address.kind() == Address.Kind.LEVEL) {
        continue;
      }
      String name = address.key();
      Entry known = newEntries.get(name);
      Entry old = known == null ? Entry.empty(name) : known;
      Entry entry =
          address.kind() == Address.Kind.KEY
              ? old.declaring((Key) edit.item())
              : old.with(address.level(), (Datum) edit.item());
      newEntries = entry.isEmpty() ? newEntries.minus(name) : newEntries.plus(name, entry);
      Map<String, Object> own = entry.key().options();
      if (!own.equals(old.key().options())) {
        newOptions = own.isEmpty() ? newOptions.minus(name) : newOptions.plus(name, own);
      }
    }
    return new Snapshot(models, newVersion, levelsAfter(edits), newEntries, newOptions);
  }

  private List<Level> levelsAfter(List<Edit> edits) {
    List<Edit> ofLevels =
        edits.stream().filter(edit -> edit.address().kind() == Address.Kind.LEVEL).toList();
    if (ofLevels.isEmpty()) {
      return levels;
    }
    Map<Address, Level> all = new HashMap<>();
    levels.forEach(level -> all.put(level.address(), level));
    ofLevels.forEach(edit -> all.compute(edit.address(), (at, old) -> (Level) edit.item()));
    return all.values().stream().sorted(Level.HIGHEST_FIRST).toList();
  }
}
