package flyloft.inventory;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.inventory.NodeStore.Node;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends what has outlived its time. Each step is safe to repeat, and beside running agents. */
public record Retention(RetentionSettings settings, Database database, Clock clock) {
  private static final Logger LOG = LoggerFactory.getLogger(Retention.class);
  private static final String LOCK_NOT_AVAILABLE = "55P03";

  public void runAll() {
    expireNodes();
    purgeNodes();
    dropReports();
    sweep();
  }

  public void expireNodes() {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    forNodes(
        "node.expire",
        RetentionStore.SILENT,
        settings.nodeTtl(),
        (tx, node) -> NodeStore.expire(tx, node, now));
  }

  public void purgeNodes() {
    forNodes("node.purge", RetentionStore.INACTIVE, settings.nodePurgeTtl(), NodeStore::delete);
  }

  // A transaction for each node, which is checked again under its lock.
  private void forNodes(
      String action, String condition, Duration ttl, BiConsumer<Handle, Node> end) {
    if (ttl.isZero()) {
      return;
    }
    Instant since = clock.instant().minus(ttl);
    for (String certname : database.query(db -> RetentionStore.nodes(db, condition, since))) {
      database.inTransaction(
          tx -> {
            Optional<Node> node = NodeStore.lock(tx, certname);
            if (node.isPresent() && RetentionStore.holds(tx, condition, since, node.get())) {
              List<String> exported = Exports.typesOf(tx, node.get());
              end.accept(tx, node.get());
              AuditStore.add(tx, Actor.SYSTEM, action, certname);
              Exports.publish(tx, exported);
            }
          });
    }
  }

  /** Also drops old events and history. A day goes once all of it is too old. */
  public void dropReports() {
    dropDays(settings.eventsTtl(), "event");
    dropDays(settings.reportTtl(), "report", "report_text", "report_count");
    dropDays(settings.historyTtl(), "fact_change");
    dropDays(settings.historyTtl(), "catalog_change");
  }

  private void dropDays(Duration ttl, String... tables) {
    if (ttl.isZero()) {
      return;
    }
    Instant since = clock.instant().minus(ttl);
    for (LocalDate day : database.query(db -> Partitions.endedBy(db, tables[0], since))) {
      try {
        database.inTransaction(
            tx -> {
              RetentionStore.forgetLatest(tx, tables[0], day);
              Partitions.drop(tx, day, tables);
            });
      } catch (JdbiException e) {
        if (!(e.getCause() instanceof SQLException cause)
            || !LOCK_NOT_AVAILABLE.equals(cause.getSQLState())) {
          throw e;
        }
        LOG.warn("A running query keeps {} of {} until the next gc-interval", tables[0], day);
        return;
      }
    }
  }

  /** Removes the resources, edges, environments and producers that nothing refers to. */
  public void sweep() {
    List<Long> unused = database.query(RetentionStore::unusedResources);
    database.inTransaction(tx -> RetentionStore.sweepShared(tx, unused));
    database.inTransaction(RetentionStore::sweepNames);
  }
}
