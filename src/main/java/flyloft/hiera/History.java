package flyloft.hiera;

import flyloft.db.Database;
import flyloft.http.Problem;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Who changed what, and the ways back. Going back is a new change, so nothing is ever lost. */
public final class History {
  /** Each part that is given must hold. */
  public record Filter(@Nullable String key, @Nullable String level, @Nullable Long version) {}

  private final Database database;
  private final HistoryStore store;

  History(Database database, RevisionStore revisions) {
    this.database = database;
    store = new HistoryStore(revisions);
  }

  /** The newest first. {@code version} and {@code after} are those of the last one seen. */
  public List<Revision> list(Filter filter, long version, Address after, int limit) {
    return database.query(db -> store.list(db, filter, version, after, limit));
  }

  /** Puts everything, or what has this key and this level, as it was at a version. */
  public Editor.Plan rollback(long version, @Nullable String key, @Nullable String level) {
    return (tx, now) -> {
      requireVersion(version, 0, now);
      List<Address> changed =
          HistoryStore.changedAfter(tx, version).stream()
              .filter(address -> key == null || key.equals(address.key()))
              .filter(address -> level == null || level.equals(address.level()))
              .toList();
      return restore(tx, now, changed, version, key);
    };
  }

  /** Undoes one change, unless a later one has touched the same items. */
  public Editor.Plan revert(long version) {
    return (tx, now) -> {
      requireVersion(version, 1, now);
      List<Address> changed = HistoryStore.changedIn(tx, version);
      if (HistoryStore.changedAfter(tx, version).stream().anyMatch(Set.copyOf(changed)::contains)) {
        throw new Problem(
            409, "A later change has touched what version " + version + " did; use a rollback");
      }
      return restore(tx, now, changed, version - 1, null);
    };
  }

  private static void requireVersion(long version, long least, Snapshot now) {
    if (version < least || version > now.version()) {
      throw Problem.notFound("There is no version " + version + "; the newest is " + now.version());
    }
  }

  private List<Edit> restore(
      Handle tx, Snapshot now, List<Address> addresses, long version, @Nullable String key) {
    Map<Address, Revision> then = new HashMap<>();
    store.replacedSince(tx, version, key).forEach(it -> then.put(it.edit().address(), it));
    List<Edit> edits =
        addresses.stream()
            .sorted(Comparator.comparing(Address::toString))
            .map(address -> edit(address, then.get(address)))
            .toList();
    // What was once sensitive stays so, or going back would be a way to read it.
    Snapshot after = now.with(edits);
    Map<Address, Edit> all = new LinkedHashMap<>();
    edits.forEach(edit -> all.put(edit.address(), edit));
    for (Address address : addresses) {
      Revision old = then.get(address);
      Key declared = after.key(address.key());
      boolean stillHeld = now.key(address.key()).sensitive() && hasData(after, address.key());
      if (!declared.sensitive() && (stillHeld || (old != null && old.sealed()))) {
        all.put(declared.address(), Edit.put(declared.withSensitive(true)));
      }
    }
    return List.copyOf(all.values());
  }

  private static Edit edit(Address address, @Nullable Revision then) {
    return then == null ? Edit.remove(address) : then.edit();
  }

  private static boolean hasData(Snapshot snapshot, String key) {
    Entry entry = snapshot.entry(key);
    return entry != null && !entry.data().isEmpty();
  }
}
