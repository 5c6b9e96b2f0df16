package flyloft.catalog;

import flyloft.catalog.LastCompileStore.Account;
import flyloft.catalog.Reading.Change;
import flyloft.db.Database;
import flyloft.query.NodeScope;
import flyloft.secrets.Keyring;
import flyloft.secrets.Redactor;
import flyloft.secrets.Secrets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the why of each compile, for {@code cache explain} and {@code cache top}. */
public final class CompileHistory {
  private static final Logger LOG = LoggerFactory.getLogger(CompileHistory.class);
  private static final int CHANGES_KEPT = 50;
  private static final int CAUSES_CHARGED = 5;

  /** The kinds of uncacheable compile that say nothing of what the node's code does. */
  private static final Set<String> PASSING =
      Set.of(
          "failed", "format", "not-flushed", "changed", "not-compiled", "command", "environment");

  private final Database database;
  private final Secrets secrets;
  private final LastCompileStore store;

  public CompileHistory(Database database, Keyring keyring, Secrets secrets) {
    this.database = database;
    this.secrets = secrets;
    store = new LastCompileStore(keyring);
  }

  /** Whether the code itself is why its catalog cannot be kept. */
  static boolean blamesTheCode(Uncacheable why) {
    return !PASSING.contains(why.kind());
  }

  /** An agent gets its catalog even if this fails. */
  void note(
      ThisServer server, CatalogRequest request, World world, Compilation done, String reason) {
    try {
      boolean telling = done.uncacheable().map(CompileHistory::blamesTheCode).orElse(true);
      List<Reading> read =
          new Readings(server, world, request.facts().values()).of(done.recording().inputs());
      database.run(db -> write(db, request, read, telling, done, reason));
    } catch (RuntimeException e) {
      LOG.warn("The compile for {} cannot be explained later", request.certname(), e);
    }
  }

  private void write(
      Handle db,
      CatalogRequest request,
      List<Reading> read,
      boolean telling,
      Compilation done,
      String reason) {
    String certname = request.certname();
    String environment = request.environment();
    List<Change> changes = Reading.changes(store.readings(db, certname, environment), read);
    List<String> neverHits =
        done.recording().findings().volatileReads().stream().map(VolatileRead::describe).toList();
    Optional<Uncacheable> why = done.uncacheable();
    long millis = done.recording().millis();
    store.put(
        db,
        certname,
        environment,
        new Account(
            reason,
            millis,
            changes.stream().limit(CHANGES_KEPT).map(Change::describe).toList(),
            why.map(Uncacheable::describe).orElse(""),
            neverHits),
        telling ? why.isEmpty() : null,
        telling ? read : null);

    List<String> causes =
        why.map(found -> List.of((found.detail() + " " + found.place().describe()).strip()))
            .orElseGet(() -> causes(reason, changes, neverHits));
    Redactor redactor = secrets.current(db).redactor();
    CompileCostStore.charge(
        db,
        certname,
        environment,
        why.map(found -> "uncacheable: " + found.kind()).orElse(reason),
        causes.stream().limit(CAUSES_CHARGED).map(redactor::text).toList(),
        millis);
  }

  private static List<String> causes(String reason, List<Change> changes, List<String> neverHits) {
    if (reason.equals(Input.Type.VARIABLES.label) && !neverHits.isEmpty()) {
      return neverHits;
    }
    List<String> named =
        changes.stream()
            .filter(change -> change.type().equals(reason))
            .map(CompileHistory::fitToShare)
            .toList();
    return named.isEmpty() ? List.of("") : named;
  }

  // Causes rest in the clear, and a query or a collector's filter may hold any value.
  private static String fitToShare(Change change) {
    if (change.type().equals(Input.Type.EXPORTS.label)) {
      return change.name().replaceFirst("(?s) .*", "");
    }
    return change.type().equals(Input.Type.QUERIES.label) ? "" : change.cause();
  }

  /** Without an environment, for the one that the node last got a catalog in. */
  public Optional<CacheExplanation> explain(
      NodeScope scope, String certname, @Nullable String environment) {
    return database
        .query(db -> store.find(db, scope, certname, environment))
        .map(row -> CacheExplanation.of(certname, row, secrets.current().redactor()));
  }

  /** Empty if the node's code is known to do nothing but make a catalog; otherwise why not. */
  Optional<String> objection(String certname, String environment) {
    return database.query(db -> store.objection(db, certname, environment));
  }

  public void trim() {
    database.run(LastCompileStore::forgetOld);
    database.run(CompileCostStore::trim);
  }
}
