package flyloft.classify;

import flyloft.classify.GroupStore.Stored;
import flyloft.db.ChangeStore;
import flyloft.db.Database;
import flyloft.db.Versions;
import org.jdbi.v3.core.Handle;

/** This process's copy of the groups. */
final class GroupTrees {
  private final Database database;
  private final GroupStore store;

  /** Written under this object's lock. */
  private volatile Stored held = Stored.NONE;

  GroupTrees(Database database, GroupStore store) {
    this.database = database;
    this.store = store;
  }

  /** At least as new as those versions. While nothing changes, it asks Postgres nothing more. */
  GroupTree at(Versions versions) {
    Stored last = held;
    return last.version() == versions.of(GroupStore.TOPIC) ? last.tree() : database.query(this::in);
  }

  /** What is committed now. Never call it in a transaction that has written a group. */
  synchronized GroupTree in(Handle db) {
    if (ChangeStore.version(db, GroupStore.TOPIC) != held.version()) {
      held = store.read(db, held);
    }
    return held.tree();
  }
}
