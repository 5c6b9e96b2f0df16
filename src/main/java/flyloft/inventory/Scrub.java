package flyloft.inventory;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.inventory.ScrubStore.Table;
import flyloft.secrets.Keyring;
import flyloft.secrets.Redactor;
import flyloft.secrets.Secrets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/**
 * Takes registered secrets out of what is already stored. Each node, and each batch of what nodes
 * share, is one transaction, so agents hardly wait, and a scrub that is cut short can be repeated.
 */
public final class Scrub {
  private static final int BATCH = 500;
  private static final Duration POLL = Duration.ofMillis(50);
  private static final int MOST_POLLS = 600;
  private static final Set<Table> SHARED =
      EnumSet.of(
          Table.RESOURCE,
          Table.EDGE_SET,
          Table.COMPLIANCE_FINDING,
          Table.COMPLIANCE_SCAN,
          Table.PATCH_RESULT);

  /** How many stored things of each kind hold a secret. */
  public record Counts(
      int resources,
      int edgeSets,
      int catalogs,
      int facts,
      int packages,
      int history,
      int reports,
      int events,
      int compliance,
      int awaitingForwarding) {}

  private final Database database;
  private final Keyring keyring;
  private final Secrets secrets;
  private final Outbox outbox;

  Scrub(Database database, Keyring keyring, Secrets secrets, Outbox outbox) {
    this.database = database;
    this.keyring = keyring;
    this.secrets = secrets;
    this.outbox = outbox;
  }

  /**
   * For a writer that updates rows which are scrubbed by no node's lock. It lasts to the commit.
   */
  public static void holdOff(Handle tx) {
    ScrubStore.holdOff(tx);
  }

  /** What registering these values would scrub. It answers guesses, so it is audited. */
  public Counts preview(Actor actor, Collection<String> values) {
    return preview(actor, Redactor.of(values));
  }

  /** What {@link #run} would scrub. */
  public Counts preview(Actor actor) {
    return preview(actor, secrets.current().registered());
  }

  private Counts preview(Actor actor, Redactor redactor) {
    database.run(db -> AuditStore.add(db, actor, "secret.preview", ""));
    return pass(new ScrubStore(keyring, redactor, false));
  }

  /** For every registered secret. It is audited first, so no change goes unrecorded. */
  public Counts run(Actor actor) {
    database.run(db -> AuditStore.add(db, actor, "secret.scrub", ""));
    Redactor registered = secrets.current().registered();
    awaitEarlierWrites();
    Counts counts = pass(new ScrubStore(keyring, registered, true));
    database
        .query(ScrubStore::daysOfTexts)
        .forEach(day -> database.inTransaction(tx -> ScrubStore.dropUnusedTexts(tx, day)));
    return counts;
  }

  // One that began before a secret was registered may yet commit it in the clear.
  private void awaitEarlierWrites() {
    Set<String> earlier = new HashSet<>(database.query(ScrubStore::writers));
    for (int poll = 0; poll < MOST_POLLS && !earlier.isEmpty(); poll++) {
      LockSupport.parkNanos(POLL.toNanos());
      earlier.retainAll(database.query(ScrubStore::writers));
    }
  }

  private Counts pass(ScrubStore store) {
    Map<Table, Integer> found = new EnumMap<>(Table.class);
    for (Table table : SHARED) {
      inBatches(table, ids -> found.merge(table, scrubShared(store, table, ids), Integer::sum));
    }
    inBatches(Table.NODE, ids -> ids.forEach(id -> scrubNode(store, id, found)));
    return new Counts(
        sum(found, Table.RESOURCE),
        sum(found, Table.EDGE_SET),
        sum(found, Table.NODE, Table.CATALOG_INPUTS),
        sum(found, Table.FACT, Table.VOLATILE_FACTS),
        sum(found, Table.PACKAGE),
        sum(found, Table.FACT_CHANGE, Table.CATALOG_CHANGE),
        sum(found, Table.REPORT),
        sum(found, Table.EVENT),
        sum(found, Table.COMPLIANCE_FINDING, Table.COMPLIANCE_SCAN, Table.PATCH_RESULT),
        outbox.scrub(database, store.redactor(), store.writes()));
  }

  private void inBatches(Table table, Consumer<List<Long>> work) {
    List<Long> ids = database.query(db -> ScrubStore.ids(db, table, 0, BATCH));
    while (!ids.isEmpty()) {
      work.accept(ids);
      long last = ids.get(ids.size() - 1);
      ids = database.query(db -> ScrubStore.ids(db, table, last, BATCH));
    }
  }

  private int scrubShared(ScrubStore store, Table table, List<Long> ids) {
    return database.transaction(
        tx -> {
          ScrubStore.lock(tx);
          return store.scrub(tx, table, ids.get(0), ids.get(ids.size() - 1));
        });
  }

  private void scrubNode(ScrubStore store, long id, Map<Table, Integer> found) {
    database.inTransaction(
        tx -> {
          if (store.writes()) {
            ScrubStore.lockNode(tx, id);
          }
          Arrays.stream(Table.values())
              .filter(table -> !SHARED.contains(table))
              .forEach(table -> found.merge(table, store.scrub(tx, table, id, id), Integer::sum));
        });
  }

  private static int sum(Map<Table, Integer> found, Table... tables) {
    return Arrays.stream(tables).mapToInt(table -> found.getOrDefault(table, 0)).sum();
  }
}
