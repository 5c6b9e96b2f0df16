package flyloft.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.db.Database;
import flyloft.secrets.Keyring;
import flyloft.secrets.Redactor;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;

/**
 * Writes what nodes send and are sent. Each call returns after its commit. It first tries the one
 * statement that is enough when nothing changed, and only then a transaction.
 */
public final class Inventory {
  private final Database database;
  private final Keyring keyring;
  private final Clock clock;
  private final NodeStore nodes;
  private final ResourceStore resources;
  private final ReportStore reports;
  private volatile LocalDate partitionedDay = LocalDate.MIN;

  public Inventory(Database database, Keyring keyring, Clock clock) {
    this.database = database;
    this.keyring = keyring;
    this.clock = clock;
    Redactor redactor = new Redactor(keyring);
    nodes = new NodeStore(keyring, redactor);
    resources = new ResourceStore(keyring, redactor);
    reports = new ReportStore(keyring, redactor);
  }

  /** Reads facts in Puppet's wire format, or refuses them. */
  public Facts parseFacts(byte[] json, String certname) {
    return Facts.parse(json, certname, clock.instant());
  }

  public void saveFacts(Facts facts, String environment) {
    Instant now = clock.instant();
    if (!database.query(db -> nodes.refreshFacts(db, facts, environment, now))) {
      database.inTransaction(tx -> nodes.replaceFacts(tx, facts, environment, now));
    }
  }

  /** The real values, for a compile. */
  public Optional<Facts> findFacts(String certname) {
    return database.query(db -> nodes.findFacts(db, certname));
  }

  public byte[] digest(CatalogDocument catalog) {
    return keyring.digest(catalog.content());
  }

  public void saveCatalog(String certname, ServedCatalog catalog) {
    Instant now = clock.instant();
    if (!database.query(db -> nodes.refreshCatalog(db, certname, catalog, now))) {
      byte[] content = catalog.content().get();
      database.inTransaction(
          tx -> {
            nodes.replaceCatalog(tx, certname, catalog, now);
            resources.replaceCatalog(tx, certname, content);
          });
    }
  }

  /** Saves both, in the steady state with one round trip. */
  public void saveFactsAndCatalog(Facts facts, String environment, ServedCatalog catalog) {
    if (!database.query(db -> nodes.refresh(db, facts, environment, catalog, clock.instant()))) {
      saveFacts(facts, environment);
      saveCatalog(facts.certname(), catalog);
    }
  }

  long saveReport(String certname, String environment, Report report) {
    Instant now = clock.instant();
    LocalDate day = LocalDate.ofInstant(now, ZoneOffset.UTC);
    if (!day.equals(partitionedDay)) {
      database.inTransaction(tx -> reports.addPartition(tx, day));
      partitionedDay = day;
    }
    return database
        .query(db -> reports.add(db, certname, environment, report, now))
        .orElseGet(
            () ->
                database.transaction(
                    tx -> {
                      nodes.addIfNew(tx, certname, now);
                      reports.addBody(tx, report);
                      return reports.add(tx, certname, environment, report, now).orElseThrow();
                    }));
  }

  /** The stored copy, in the form in which the agent sent it. */
  Optional<ObjectNode> findReport(long id) {
    return database.query(db -> reports.find(db, id));
  }
}
