package flyloft.inventory;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.inventory.NodeStore.Node;
import flyloft.secrets.Keyring;
import flyloft.secrets.Known;
import flyloft.secrets.Redactor;
import flyloft.secrets.Secrets;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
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
  private final Secrets secrets;
  private final Scrub scrub;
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
    secrets = new Secrets(database, keyring);
    scrub = new Scrub(database, keyring, secrets, outbox);
    facts = new FactStore(keyring, secrets, settings.volatileFacts());
    catalogs = new CatalogStore(keyring, facts, new ResourceStore(keyring));
    reports = new ReportStore(keyring);
    exports = new Exports(database, keyring);
    spool = new Spool(settings.spoolDir(), settings.spoolSize(), keyring, database::answers);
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

  public Secrets secrets() {
    return secrets;
  }

  public Scrub scrub() {
    return scrub;
  }

  /** False if the command was ignored, as something newer or the very report is stored. */
  public boolean apply(Command command) {
    return write(command, false);
  }

  /** As {@link #apply}, but while Postgres is away the command goes to the spool. */
  public void submit(Command command) {
    spool.unlessAway(allowed(command), this::apply);
  }

  /** As {@link #submit(Command)}, for a report in the JSON that an agent sends. */
  public void submitReport(byte[] json, String certname, String environment, String producer) {
    Report report = AgentReport.parse(json, certname, environment, producer, now());
    submit(outbox.needsAsSent(report) ? report.with(Wire.read(json, "The report").json()) : report);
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
    if (!quickly(
        (db, known) -> catalogs.refresh(db, parts, catalog, known, now()), kept, catalog)) {
      saveLive(kept);
      saveLive(catalog);
    }
  }

  /** Removes all that is known of a node. False if there was nothing. */
  public boolean delete(Handle tx, Actor actor, String certname) {
    Optional<Node> node = NodeStore.lock(tx, certname);
    if (node.isPresent()) {
      List<String> exported = Exports.typesOf(tx, node.get());
      passOn(tx, new Deactivation(certname, now()), Redactor.NONE);
      NodeStore.delete(tx, node.get());
      AuditStore.add(tx, actor, "node.delete", certname);
      Exports.publish(tx, exported);
    }
    return node.isPresent();
  }

  /** As {@link #delete(Handle, Actor, String)}, on Flyloft's own behalf. */
  public boolean delete(String certname) {
    return database.transaction(tx -> delete(tx, Actor.SYSTEM, certname));
  }

  /** Deactivates a node as of now, whatever the times of its data. */
  public void deactivate(Handle tx, Actor actor, String certname) {
    Node node = NodeStore.lockOrAdd(tx, certname);
    Deactivation command = new Deactivation(certname, now(), actor);
    NodeStore.deactivate(tx, node, command.producedAt());
    passOn(tx, command, Redactor.NONE);
    Exports.publish(tx, Exports.typesOf(tx, node));
  }

  /** As {@link #deactivate}, but an unknown or deactivated node is left alone. */
  public void deactivateIfKnown(Handle tx, Actor actor, String certname) {
    if (NodeStore.lock(tx, certname)
        .filter(node -> !NodeStore.isDeactivated(tx, node))
        .isPresent()) {
      deactivate(tx, actor, certname);
    }
  }

  /** To the outbox and, if it has a sender, to the audit trail. */
  private void passOn(Handle tx, Command command, Redactor redactor) {
    if (outbox.takes(command)) {
      outbox.add(tx, command, redactor);
    }
    Actor sender = command.sender();
    if (sender != null) {
      String action = command instanceof Deactivation ? "deactivate" : "configure-expiration";
      AuditStore.add(tx, sender, "node." + action, command.certname(), command.payload());
    }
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
      return writeReport(report, live);
    }
    if (command instanceof CatalogInputs inputs) {
      return locked(
          inputs,
          live,
          (tx, node, known, exported) ->
              catalogs.replaceInputs(tx, node, inputs, known.redactor()));
    }
    if (command instanceof Expiration expiration) {
      return locked(
          expiration,
          live,
          (tx, node, known, exported) -> NodeStore.configure(tx, node, expiration));
    }
    return locked(
        command,
        live,
        (tx, node, known, exported) -> {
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
    return quickly((db, known) -> facts.refresh(db, parts, live, known, now()), factset)
        || locked(
            factset,
            live,
            (tx, node, known, exported) -> {
              if (!live && NodeStore.isAfter(node.facts(), factset.producedAt())) {
                return false;
              }
              facts.replace(tx, node, parts, known, now());
              return true;
            });
  }

  private boolean writeCatalog(Catalog catalog, boolean live) {
    if (quickly((db, known) -> catalogs.refresh(db, catalog, live, known, now()), catalog)) {
      return true;
    }
    CatalogContent content = catalog.content().get();
    return locked(
        catalog,
        live,
        (tx, node, known, exported) -> {
          if (!live && NodeStore.isAfter(node.catalog(), catalog.producedAt())) {
            return false;
          }
          catalogs.replace(tx, node, catalog, content, known, now());
          exported.addAll(exports.replace(tx, node, catalog.certname(), content));
          return true;
        });
  }

  private boolean writeReport(Report report, boolean live) {
    ReportStore.Parts early = reports.split(report, secrets.lastKnown());
    Function<Known, ReportStore.Parts> parts =
        known -> known.version() == early.known().version() ? early : reports.split(report, known);
    return quickly((db, known) -> reports.addQuiet(db, parts.apply(known), now()), report)
        || locked(
            report,
            live,
            (tx, node, known, exported) -> reports.add(tx, node, parts.apply(known), now()));
  }

  /** The statement writes nothing if there are newer secrets than those that it is given. */
  private boolean quickly(BiPredicate<Handle, Known> statement, Command... commands) {
    Known known = secrets.lastKnown();
    if (Arrays.stream(commands).noneMatch(outbox::takes)) {
      return database.query(db -> statement.test(db, known));
    }
    return database.transaction(
        tx -> {
          boolean done = statement.test(tx, known);
          if (done) {
            Arrays.stream(commands)
                .filter(outbox::takes)
                .forEach(command -> outbox.add(tx, command, known.redactor()));
          }
          return done;
        });
  }

  private interface Change {
    /** Adds to {@code exported} each type whose collectors must hear of it. False if ignored. */
    boolean make(Handle tx, Node node, Known secrets, Set<String> exported);
  }

  private boolean locked(Command command, boolean live, Change change) {
    return database.transaction(
        tx -> {
          Node node = NodeStore.lockOrAdd(tx, command.certname());
          Set<String> exported = new HashSet<>();
          Known known = secrets.current(tx);
          if (!change.make(tx, node, known, exported)) {
            return false;
          }
          Instant inactive = node.inactiveSince();
          if (inactive != null
              && !(command instanceof Deactivation)
              && (live || inactive.isBefore(command.producedAt()))) {
            NodeStore.activate(tx, node);
            exported.addAll(Exports.typesOf(tx, node));
          }
          passOn(tx, command, known.redactor());
          Exports.publish(tx, exported);
          return true;
        });
  }
}
