package flyloft.hiera;

import flyloft.access.Caller;
import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.hiera.model.Models;
import flyloft.http.Precondition;
import flyloft.secrets.Keyring;
import flyloft.secrets.Registry;
import java.util.List;

/** Hiera's data in one process, be it a server or a command. */
public final class Hiera implements AutoCloseable {
  private final Models models;
  private final Snapshots snapshots;
  private final Editor editor;
  private final History history;

  /** Loads the plugins, and reads no data yet. */
  public Hiera(Settings settings, Database database, Keyring keyring) {
    RevisionStore store = new RevisionStore(keyring);
    models = new Models(settings.optionalPath("hiera.plugin-dir"));
    snapshots = new Snapshots(database, keyring, models);
    editor = new Editor(database, store, snapshots, new Registry(database, keyring));
    history = new History(database, store);
  }

  public Snapshots snapshots() {
    return snapshots;
  }

  public Editor editor() {
    return editor;
  }

  public History history() {
    return history;
  }

  public Models models() {
    return models;
  }

  /** Saves all of the edits or none, whatever the actor's permissions. Returns the version. */
  public long save(Actor actor, String message, List<Edit> edits) {
    Editor.Terms terms =
        new Editor.Terms(Caller.unlimited(actor), "apply", message, Precondition.NONE, false);
    return editor.apply(terms, (tx, now) -> edits).version();
  }

  /** Encrypts each sensitive value, past ones too, under the newest data key. */
  public static void reseal(Database database, Keyring keyring) {
    database.inTransaction(
        tx -> {
          RevisionStore.lock(tx);
          new RevisionStore(keyring).reseal(tx);
        });
  }

  @Override
  public void close() {
    models.close();
  }
}
