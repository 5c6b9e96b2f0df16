package flyloft.secrets;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.db.ChangeFeed;
import flyloft.db.ChangeStore;
import flyloft.db.Database;
import flyloft.db.Scheduler;
import flyloft.secrets.SecretStore.Added;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jdbi.v3.core.Handle;

/** This process's view of the secrets. */
public final class Secrets {
  private static final int MOST_RECENT = 200;

  private final Database database;
  private final SecretStore store;

  /** Written under this object's lock. */
  private volatile Known known = Known.NOTHING;

  public Secrets(Database database, Keyring keyring) {
    this.database = database;
    store = new SecretStore(keyring);
  }

  /** Without asking Postgres. A write that uses it must check {@link Known#IS_CURRENT}. */
  public Known lastKnown() {
    return known;
  }

  /** With all that any server has committed. While nothing changes, it costs one small read. */
  public Known current(Handle db) {
    Known last = known;
    return ChangeStore.version(db, SecretStore.TOPIC) == last.version() ? last : catchUp(db);
  }

  public Known current() {
    return database.query(this::current);
  }

  private synchronized Known catchUp(Handle db) {
    known = caughtUp(db, known);
    return known;
  }

  private Known caughtUp(Handle db, Known from) {
    Added added = store.addedAfter(db, from.version());
    if (!from.lacksOnly(added)) {
      return Known.of(store.addedAfter(db, 0));
    }
    return from.total() == 0 ? Known.of(added) : from.plus(added);
  }

  /** Keeps a server's log up to date, and makes the full builds, which no write then waits for. */
  public void follow(ChangeFeed changes, Scheduler scheduler) {
    maintain();
    AtomicBoolean changed = new AtomicBoolean();
    changes.subscribe(SecretStore.TOPIC, () -> changed.set(true));
    scheduler.onThisServer(
        "follow-secrets",
        Duration.ofMillis(250),
        () -> {
          if (changed.getAndSet(false)) {
            maintain();
          }
        });
  }

  void maintain() {
    if (current().recent() > MOST_RECENT) {
      Known rebuilt = Known.of(database.query(db -> store.addedAfter(db, 0)));
      database.run(db -> adopt(db, rebuilt));
    }
  }

  private synchronized void adopt(Handle db, Known rebuilt) {
    known = caughtUp(db, rebuilt);
  }

  /**
   * The redactor for a node's facts. Access rules read facts, and a node can feed values into its
   * compile, so a learned secret counts only for the nodes whose own compiles used it.
   */
  public Redactor forFacts(Handle db, Known at, String certname, ObjectNode facts) {
    Redactor learned = at.learned();
    if (learned.isEmpty() || learned.facts(facts).equals(Redactor.NONE.facts(facts))) {
      return at.registered();
    }
    Patterns own = Redactor.patterns(store.learnedFrom(db, certname).stream(), true);
    return at.registered().and(new Redactor(List.of(own)));
  }
}
