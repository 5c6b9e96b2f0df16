package flyloft.hiera;

import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.hiera.model.Models;
import flyloft.secrets.Keyring;
import java.util.List;

/** Hiera's data in one process, be it a server or a command. */
public final class Hiera {
  private final Database database;
  private final RevisionStore store;
  private final Snapshots snapshots;

  /** Reads nothing yet. */
  public Hiera(Settings settings, Database database, Keyring keyring) {
    this.database = database;
    store = new RevisionStore(keyring);
    snapshots = new Snapshots(database, keyring, new Models());
  }

  public Snapshots snapshots() {
    return snapshots;
  }

  /** Saves all of the edits or none, whatever the actor's permissions. Returns the version. */
  public long save(Actor actor, String message, List<Edit> edits) {
    return database.transaction(
        tx -> {
          RevisionStore.lock(tx);
          Snapshot after = snapshots.catchUp(tx).with(edits);
          return store.add(tx, actor.name(), message, edits, key -> after.key(key).sensitive());
        });
  }
}
