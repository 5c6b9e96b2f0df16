package flyloft.hiera;

import flyloft.db.ChangeFeed;
import flyloft.db.ChangeStore;
import flyloft.db.Database;
import flyloft.db.Versions;
import flyloft.hiera.RevisionStore.News;
import flyloft.hiera.model.Models;
import flyloft.secrets.Keyring;
import org.jdbi.v3.core.Handle;

/** This process's snapshot. It catches up by reading only what has changed. */
public final class Snapshots {
  public static final String TOPIC = "hiera";

  /** {@code changeId} is that of the change that made this version. */
  private record Held(Snapshot snapshot, String changeId) {}

  private final Database database;
  private final RevisionStore store;
  private final Held nothing;

  /** Written under this object's lock. */
  private volatile Held held;

  public Snapshots(Database database, Keyring keyring, Models models) {
    this.database = database;
    store = new RevisionStore(keyring);
    nothing = new Held(Snapshot.empty(models), "");
    held = nothing;
  }

  /** Holds all that was committed before these versions were read. It seldom asks Postgres. */
  public Snapshot at(Versions versions) {
    long wanted = versions.of(TOPIC);
    Snapshot last = held.snapshot();
    return last.version() == wanted ? last : database.query(db -> reach(db, wanted));
  }

  public Snapshot current() {
    return database.query(db -> reach(db, ChangeStore.version(db, TOPIC)));
  }

  /** Catches up before a request has to, and notices a restored database. */
  public void follow(ChangeFeed changes) {
    changes.subscribe(TOPIC, () -> database.run(this::catchUp));
  }

  private Snapshot reach(Handle db, long wanted) {
    Snapshot last = held.snapshot();
    return last.version() == wanted ? last : catchUpUnlessAt(db, wanted);
  }

  // Those who waited for the lock find that another has read for them.
  private synchronized Snapshot catchUpUnlessAt(Handle db, long wanted) {
    Snapshot last = held.snapshot();
    return last.version() == wanted ? last : catchUp(db);
  }

  /** A transaction may call this only before it has written. */
  synchronized Snapshot catchUp(Handle db) {
    Held from = held;
    News news = store.since(db, from.snapshot().version());
    if (!news.followsId().equals(from.changeId())) {
      from = nothing;
      news = store.since(db, Snapshot.UNSAVED);
    }
    if (!news.id().equals(from.changeId())) {
      held = new Held(from.snapshot().at(news.version(), news.edits()), news.id());
    }
    return held.snapshot();
  }
}
