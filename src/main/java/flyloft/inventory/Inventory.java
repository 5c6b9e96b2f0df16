package flyloft.inventory;

import flyloft.db.Database;
import flyloft.inventory.NodeStore.Node;
import flyloft.secrets.Keyring;
import flyloft.secrets.Redactor;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;

/**
 * Writes what nodes send and are sent. Each call returns after its commit. It first tries the one
 * statement that is enough when nothing changed, and only then a transaction.
 */
public final class Inventory {
  private final InventorySettings settings;
  private final Database database;
  private final Clock clock;
  private final Outbox outbox;
  private final Redactor redactor;
  private final FactStore facts;
  private final CatalogStore catalogs;
  private final ReportStore reports;
  private final Exports exports;
  private final Spool spool;

  public Inventory(InventorySettings settings, Database database, Keyring keyring, Clock clock) {
    this(settings, database, keyring, clock, Outbox.NONE);
  }

  public Inventory(
      InventorySettings settings, Database database, Keyring keyring, Clock clock, Outbox outbox) {
    this.settings = settings;
    this.database = database;
    this.clock = clock;
    this.outbox = outbox;
    redactor = new Redactor();
    facts = new FactStore(keyring, redactor, settings.volatileFacts());
    catalogs = new CatalogStore(keyring, redactor, facts, new ResourceStore(keyring, redactor));
    reports = new ReportStore(keyring, redactor);
    exports = new Exports(database, keyring);
    spool = new Spool(settings.spoolDir(), settings.spoolSize(), keyring);
  }

  /** In whole milliseconds, as every stored time is. */
  public Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MILLIS);
  }

  /** The real values, for a compile. */
  public Optional<Facts> findFacts(String certname) {
    return database.query(db -> facts.find(db, certname));
  }

  public Exports exports() {
    return exports;
  }

  public Spool spool() {
    return spool;
  }

  Redactor redactor() {
    return redactor;
  }

  /** False if the command was ignored, as something newer or the very report is stored. */
  public boolean apply(Command command) {
    return write(command, false);
  }

  /** As {@link #apply}, but while Postgres is away the command goes to the spool. */
  public void submit(Command command) {
    spool.unlessAway(allowed(command), this::apply);
  }

  /** Applies spooled commands for a moment. Only the server may call it. */
  public void replaySpool() {
    spool.replay(this::apply);
  }

  /**
   * For what this server has just received or compiled. It replaces what is stored whatever the
   * clocks of other servers said, or collectors would go on getting old exports.
   */
  public void saveLive(Command command) {
    write(command, true);
  }

  /** Saves both, in the steady state with one round trip. */
  public void saveLive(Factset factset, Catalog catalog) {
    Factset kept = (Factset) allowed(factset);
    FactStore.Parts parts = facts.split(kept);
    if (!quickly(db -> catalogs.refresh(db, parts, catalog, now()), kept, catalog)) {
      saveLive(kept);
      saveLive(catalog);
    }
  }

  /** Removes all that is known of a node. False if there was nothing. */
  public boolean delete(String certname) {
    return database.transaction(
        tx -> {
          Optional<Node> node = NodeStore.lock(tx, certname);
          if (node.isPresent()) {
            List<String> exported = Exports.typesOf(tx, node.get());
            if (outbox.isOn()) {
              outbox.add(tx, new Deactivation(certname, now()));
            }
            NodeStore.delete(tx, node.get());
            Exports.publish(tx, exported);
          }
          return node.isPresent();
        });
  }

  /** Marks a node as expired at that time, unless it has sent something since. */
  public void expire(String certname, Instant at) {
    database.inTransaction(
        tx -> {
          Node node = NodeStore.lockOrAdd(tx, certname);
          if (!node.hasDataAfter(at)) {
            NodeStore.expire(tx, node, at);
            Exports.publish(tx, Exports.typesOf(tx, node));
          }
        });
  }

  private Command allowed(Command command) {
    return command instanceof Factset factset && !settings.factsBlocklist().isEmpty()
        ? factset.without(settings::blocks)
        : command;
  }

  private boolean write(Command sent, boolean live) {
    Command command = allowed(sent);
    if (command instanceof Factset factset) {
      return writeFacts(factset, live);
    }
    if (command instanceof Catalog catalog) {
      return writeCatalog(catalog, live);
    }
    if (command instanceof Report report) {
      ReportStore.Parts parts = reports.split(report);
      return quickly(db -> reports.addQuiet(db, parts, now()), report)
          || locked(report, live, (tx, node, exported) -> reports.add(tx, node, parts, now()));
    }
    if (command instanceof CatalogInputs inputs) {
      return locked(inputs, live, (tx, node, exported) -> catalogs.replaceInputs(tx, node, inputs));
    }
    if (command instanceof Expiration expiration) {
      return locked(
          expiration, live, (tx, node, exported) -> NodeStore.configure(tx, node, expiration));
    }
    return locked(
        command,
        live,
        (tx, node, exported) -> {
          if (!live && node.hasDataAfter(command.producedAt())) {
            return false;
          }
          NodeStore.deactivate(tx, node, command.producedAt());
          exported.addAll(Exports.typesOf(tx, node));
          return true;
        });
  }

  private boolean writeFacts(Factset factset, boolean live) {
    FactStore.Parts parts = facts.split(factset);
    return quickly(db -> facts.refresh(db, parts, live, now()), factset)
        || locked(
            factset,
            live,
            (tx, node, exported) -> {
              if (!live && NodeStore.isAfter(node.facts(), factset.producedAt())) {
                return false;
              }
              facts.replace(tx, node, parts, now());
              return true;
            });
  }

  private boolean writeCatalog(Catalog catalog, boolean live) {
    if (quickly(db -> catalogs.refresh(db, catalog, live, now()), catalog)) {
      return true;
    }
    CatalogContent content = catalog.content().get();
    return locked(
        catalog,
        live,
        (tx, node, exported) -> {
          if (!live && NodeStore.isAfter(node.catalog(), catalog.producedAt())) {
            return false;
          }
          catalogs.replace(tx, node, catalog, content, now());
          exported.addAll(exports.replace(tx, node, catalog.certname(), content));
          return true;
        });
  }

  private boolean quickly(Predicate<Handle> statement, Command... commands) {
    if (!outbox.isOn()) {
      return database.query(statement::test);
    }
    return database.transaction(
        tx -> {
          boolean done = statement.test(tx);
          if (done) {
            Arrays.stream(commands).forEach(command -> outbox.add(tx, command));
          }
          return done;
        });
  }

  private interface Change {
    /** Adds to {@code exported} each type whose collectors must hear of it. False if ignored. */
    boolean make(Handle tx, Node node, Set<String> exported);
  }

  private boolean locked(Command command, boolean live, Change change) {
    return database.transaction(
        tx -> {
          Node node = NodeStore.lockOrAdd(tx, command.certname());
          Set<String> exported = new HashSet<>();
          if (!change.make(tx, node, exported)) {
            return false;
          }
          Instant inactive = node.inactiveSince();
          if (inactive != null
              && !(command instanceof Deactivation)
              && (live || inactive.isBefore(command.producedAt()))) {
            NodeStore.activate(tx, node);
            exported.addAll(Exports.typesOf(tx, node));
          }
          if (outbox.isOn()) {
            outbox.add(tx, command);
          }
          Exports.publish(tx, exported);
          return true;
        });
  }
}
