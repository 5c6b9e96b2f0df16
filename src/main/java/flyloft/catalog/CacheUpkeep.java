package flyloft.catalog;

import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.inventory.AlreadyStored;
import flyloft.inventory.Inventory;
import flyloft.secrets.Keyring;
import flyloft.secrets.Learning;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;

/** Wires what checks, warms and guards the cache. */
public final class CacheUpkeep implements AutoCloseable {
  private static final Duration REST = Duration.ofMillis(200);

  final UpkeepSettings settings;
  final Admission admission;
  final LastRequests lastRequests;
  final CompileHistory history;
  final Comparisons comparisons;
  final ShadowChecks shadow;
  final Sweeper sweeper;
  final Prewarmer prewarmer;
  private final BackgroundCompiler compiler;
  private final Workers workers = new Workers();

  public CacheUpkeep(
      Settings all,
      Database database,
      Keyring keyring,
      Inventory inventory,
      AlreadyStored alreadyStored,
      ThisServer server,
      CatalogCache cache,
      IdleJRubies jrubies,
      Capacity capacity,
      PrometheusRegistry metrics) {
    settings = UpkeepSettings.from(all);
    admission = new Admission(settings.overload(), capacity, metrics);
    lastRequests = new LastRequests(settings.prewarm(), database, keyring, inventory::now);
    history = new CompileHistory(database, keyring, inventory.secrets());
    compiler =
        new BackgroundCompiler(
            server, cache, inventory, lastRequests, alreadyStored, admission.leftOver(jrubies));
    Mismatches mismatches = new Mismatches(database, keyring, inventory.secrets());
    comparisons = new Comparisons(server, compiler, mismatches, metrics);
    shadow = new ShadowChecks(settings.shadow(), compiler, comparisons);
    PrewarmStore jobs = new PrewarmStore(settings.prewarm().maxSilence());
    sweeper =
        new Sweeper(settings.prewarm(), server, database, keyring, jobs, compiler, workers::isOpen);
    Learning learning = new Learning(all, database, keyring, inventory.secrets());
    prewarmer =
        new Prewarmer(
            sweeper, database, jobs, compiler, cache, lastRequests, history, learning, metrics);
  }

  public void start() {
    workers.start("shadow-checks", REST, shadow::checkNext);
    workers.start("prewarm-sweep", sweeper.period(), sweeper::sweep);
    for (int lane = 1; lane <= compiler.lanes(); lane++) {
      workers.start("prewarm-" + lane, REST, prewarmer::warmNext);
    }
  }

  public BackgroundCompiler compiler() {
    return compiler;
  }

  public boolean observes() {
    return settings.observes();
  }

  @Override
  public void close() {
    workers.close();
  }
}
