package flyloft.catalog;

import flyloft.catalog.PrewarmStore.Candidate;
import flyloft.catalog.PrewarmStore.Job;
import flyloft.db.Database;
import flyloft.secrets.Learning;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.Optional;

/**
 * Compiles the queued nodes before they ask. A catalog goes only into the cache: the inventory gets
 * it, and its exports with it, when it is served.
 */
final class Prewarmer {
  private enum Outcome {
    DONE,
    NO_JRUBY,
    CODE_IN_FLUX
  }

  private final Sweeper sweeper;
  private final Database database;
  private final PrewarmStore store;
  private final BackgroundCompiler compiler;
  private final CatalogCache cache;
  private final LastRequests lastRequests;
  private final CompileHistory history;
  private final Learning learning;
  private final Counter compiles;

  Prewarmer(
      Sweeper sweeper,
      Database database,
      PrewarmStore store,
      BackgroundCompiler compiler,
      CatalogCache cache,
      LastRequests lastRequests,
      CompileHistory history,
      Learning learning,
      PrometheusRegistry metrics) {
    this.sweeper = sweeper;
    this.database = database;
    this.store = store;
    this.compiler = compiler;
    this.cache = cache;
    this.lastRequests = lastRequests;
    this.history = history;
    this.learning = learning;
    compiles =
        Counter.builder()
            .name("flyloft_catalog_prewarms")
            .help("Catalogs compiled before their nodes asked, by the result")
            .labelNames("result")
            .register(metrics);
  }

  /** Takes one job of each environment. False if it ended none. */
  boolean warmNext() {
    boolean any = false;
    for (Backlog backlog : sweeper.backlogs()) {
      Optional<Backlog.Notice> notice = backlog.due();
      if (notice.isPresent() && compiler.hasIdleJRuby()) {
        any |= warmNext(backlog, notice.get());
      }
    }
    return any;
  }

  private boolean warmNext(Backlog backlog, Backlog.Notice notice) {
    Target target = notice.target;
    if (!sweeper.target(target.environment()).equals(Optional.of(target))) {
      // The sweep after this deploy takes the jobs over.
      backlog.close(notice);
      return false;
    }
    Job job = database.query(db -> store.claim(db, target.generation())).orElse(null);
    if (job == null) {
      if (database.query(db -> store.hasJobs(db, target.generation()))) {
        backlog.resume();
        backlog.pause();
      } else {
        backlog.close(notice);
      }
      return false;
    }
    Outcome outcome =
        database
            .query(db -> store.candidate(db, job))
            .flatMap(this::lastRequestOf)
            .map(replay -> warm(job, replay))
            .orElse(Outcome.DONE);
    if (outcome == Outcome.DONE) {
      database.run(db -> store.finish(db, job));
      backlog.resume();
      return true;
    }
    database.run(db -> store.release(db, job));
    if (outcome == Outcome.CODE_IN_FLUX) {
      backlog.pause();
    }
    return false;
  }

  // The stored facts may be another client's, which asked in the node's name.
  private Optional<Replay> lastRequestOf(Candidate candidate) {
    return compiler
        .lastRequest(candidate.certname())
        .filter(replay -> replay.asker().name().equals(candidate.client()))
        .filter(replay -> replay.environment().equals(candidate.environment()));
  }

  private Outcome warm(Job job, Replay replay) {
    World world = compiler.world(replay);
    CatalogCache.Lookup lookup = compiler.cached(replay, world);
    Optional<CachedCatalog> cached = lookup.hit();
    if (cached.isPresent()) {
      lastRequests.watch(job.request(), replay.certname(), cached.get());
      return Outcome.DONE;
    }
    Replayed replayed = compiler.compileIfIdle(replay, world).orElse(null);
    if (replayed == null) {
      return Outcome.NO_JRUBY;
    }
    Compilation done = replayed.compilation();
    if (done.sawCodeInFlux()) {
      compiles.labelValues("too-early").inc();
      return Outcome.CODE_IN_FLUX;
    }
    // A failure does not count against the node, so that it is warmed when the code is mended.
    boolean failed = done.catalog().isEmpty();
    Optional<CachedCatalog> catalog = done.cacheable();
    if (catalog.isPresent()) {
      // The hit will put the catalog in the inventory, and no compile will be there to tell them.
      learning.learn(replay.certname(), replayed.secrets());
      cache.put(compiler.understood(replay), catalog.get(), done.drops());
      lastRequests.watch(job.request(), replay.certname(), catalog.get());
      history.note(
          compiler.server(), compiler.understood(replay), world, done, lookup.missReason());
    }
    database.run(db -> store.compiled(db, job, failed || catalog.isPresent()));
    compiles.labelValues(catalog.isPresent() ? "cached" : failed ? "failed" : "uncacheable").inc();
    return Outcome.DONE;
  }
}
