package flyloft.hiera;

import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.access.Teams;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.http.Precondition;
import flyloft.http.Problem;
import flyloft.secrets.Registry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The one way in for changes. Writers take turns, so each is checked against what it follows. */
public final class Editor {
  private static final int MOST_AUDITED = 100;

  /**
   * Who changes something, and on what terms.
   *
   * @param verb for the audit trail, such as {@code set}
   * @param precondition names the version that they read: none of the items may have changed since
   * @param preview checks all and saves nothing
   */
  public record Terms(
      Caller caller, String verb, String message, Precondition precondition, boolean preview) {}

  /** Works out the edits, while no other can write. Of two for one address, the later counts. */
  public interface Plan {
    List<Edit> edits(Handle tx, Snapshot now);
  }

  /** {@code edits} are those that changed something. If none did, the version is the old one. */
  public record Outcome(long version, List<Edit> edits) {}

  private final Database database;
  private final RevisionStore store;
  private final Snapshots snapshots;
  private final Registry registry;

  Editor(Database database, RevisionStore store, Snapshots snapshots, Registry registry) {
    this.database = database;
    this.store = store;
    this.snapshots = snapshots;
    this.registry = registry;
  }

  /** Saves all or nothing. */
  public Outcome apply(Terms terms, Plan plan) {
    if (terms.message().length() > Rules.LONGEST_TEXT) {
      throw Problem.invalid("A message has at most " + Rules.LONGEST_TEXT + " characters");
    }
    return database.transaction(
        tx -> {
          RevisionStore.lock(tx);
          Snapshot before = snapshots.catchUp(tx);
          Map<Address, Edit> wanted = new LinkedHashMap<>();
          plan.edits(tx, before).forEach(edit -> wanted.put(edit.address(), edit));
          wanted.keySet().forEach(address -> KeyAccess.requireToChange(terms.caller(), address));
          requireUnchanged(tx, terms.precondition(), before, wanted);
          Snapshot proposed = before.with(List.copyOf(wanted.values()));
          List<Edit> edits =
              wanted.values().stream()
                  .filter(edit -> changes(edit, before, proposed, terms.caller()))
                  .toList();
          Snapshot after = Review.of(before, edits);
          return terms.preview() || edits.isEmpty()
              ? new Outcome(before.version(), edits)
              : new Outcome(save(tx, terms, edits, before, after), edits);
        });
  }

  private static void requireUnchanged(
      Handle tx, Precondition precondition, Snapshot now, Map<Address, Edit> wanted) {
    if (precondition.header().isBlank() || precondition.header().strip().equals("*")) {
      return;
    }
    long read = precondition.version().orElse(Long.MAX_VALUE);
    if (read > now.version()) {
      throw new Problem(412, "There is no such version; Hiera is at version " + now.version());
    }
    for (Address changed : HistoryStore.changedAfter(tx, read)) {
      if (wanted.containsKey(changed)) {
        throw new Problem(412, "The " + changed + " has changed since version " + read);
      }
    }
  }

  // A user is not told that a guess at a sensitive value was right.
  private static boolean changes(Edit edit, Snapshot before, Snapshot proposed, Caller caller) {
    Item old = before.item(edit.address());
    Item item = edit.item();
    if (old == null || item == null) {
      return old != null || item != null;
    }
    boolean hidden =
        item instanceof Datum datum
            && before.key(datum.key()).sensitive()
            && (caller.user() != null || !proposed.key(datum.key()).sensitive());
    return hidden || !Bodies.text(old).equals(Bodies.text(item));
  }

  private long save(Handle tx, Terms terms, List<Edit> edits, Snapshot before, Snapshot after) {
    String author = terms.caller().actor().name();
    long version = store.add(tx, author, terms.message(), edits, key -> after.key(key).sensitive());
    Map<String, String> secrets = new LinkedHashMap<>();
    for (Edit edit : edits) {
      String key = edit.address().key();
      if (edit.item() instanceof Datum datum && after.key(key).sensitive()) {
        collect(datum, secrets);
      } else if (edit.item() instanceof Key now
          && now.sensitive()
          && !before.key(key).sensitive()) {
        store.sealHistory(tx, key).forEach(datum -> collect(datum, secrets));
      } else if (edit.address().kind() == Address.Kind.KEY && after.entry(key) == null) {
        Teams.forgetObject(tx, terms.caller().actor(), Permission.HIERA_READ.objectKind(), key);
      }
    }
    registry.registerWhatIsFit(tx, secrets);
    audit(tx, terms, version, edits);
    return version;
  }

  private static void collect(Datum datum, Map<String, String> labels) {
    texts(datum.value()).forEach(text -> labels.putIfAbsent(text, "Hiera key " + datum.key()));
  }

  private static Stream<String> texts(@Nullable Object value) {
    if (value instanceof Map<?, ?> hash) {
      return hash.values().stream().flatMap(Editor::texts);
    } else if (value instanceof List<?> list) {
      return list.stream().flatMap(Editor::texts);
    }
    return value instanceof String text ? Stream.of(text) : Stream.empty();
  }

  private static void audit(Handle tx, Terms terms, long version, List<Edit> edits) {
    List<String> objects =
        edits.stream()
            .map(Edit::address)
            .map(address -> address.key().isEmpty() ? address.level() : address.key())
            .distinct()
            .toList();
    AuditStore.add(
        tx,
        terms.caller().actor(),
        "hiera." + terms.verb(),
        objects.size() == 1 ? objects.get(0) : "",
        Map.of(
            "version", version,
            "message", terms.message(),
            "count", edits.size(),
            "changes", edits.stream().limit(MOST_AUDITED).map(Edit::toString).toList()));
  }
}
