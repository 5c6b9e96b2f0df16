package flyloft.catalog;

import flyloft.code.CodeSnapshot;
import flyloft.db.ChangeStore;
import flyloft.db.Database;
import flyloft.secrets.Keyring;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/**
 * Notices changes in the environments that agents ask this server for, and queues the nodes that
 * they may affect. While nothing changes, it reads only the versions.
 */
final class Sweeper {
  /** Sweeps take no more than this part of one thread's time, however much changes. */
  private static final int REST_PER_WORK = 9;

  /** One environment. But for its backlog and its last use, only the sweeping thread has it. */
  private static final class Followed {
    final Backlog backlog = new Backlog();
    volatile boolean used = true;
    long lastUsed = System.nanoTime();
    String seenCode = "";
    long seenSince;
    String sweptCode = "";
    Map<String, Long> sweptVersions = Map.of();
  }

  private final UpkeepSettings.Prewarm settings;
  private final ThisServer server;
  private final Database database;
  private final PrewarmStore store;
  private final Suspects suspects;
  private final Map<String, Followed> followed = new ConcurrentHashMap<>();
  private long notBefore = System.nanoTime();

  Sweeper(
      UpkeepSettings.Prewarm settings,
      ThisServer server,
      Database database,
      Keyring keyring,
      PrewarmStore store,
      BackgroundCompiler compiler,
      BooleanSupplier running) {
    this.settings = settings;
    this.server = server;
    this.database = database;
    this.store = store;
    suspects = new Suspects(database, store, new WatchStore(keyring), compiler, running);
  }

  Duration period() {
    return Duration.ofMillis(Math.max(50, settings.delay().toMillis() / 2));
  }

  /** An agent got a catalog of this environment that the cache holds. */
  void follow(String environment) {
    Followed known = followed.get(environment);
    if (known != null) {
      known.used = true;
    } else if (settings.environments().matcher(environment).matches()) {
      followed.putIfAbsent(environment, new Followed());
    }
  }

  List<Backlog> backlogs() {
    return followed.values().stream().map(each -> each.backlog).toList();
  }

  /** Empty while the environment is gone, or its files cannot be vouched for. */
  Optional<Target> target(String environment) {
    return server.environments().snapshot(environment).flatMap(this::target);
  }

  private Optional<Target> target(CodeSnapshot code) {
    return code.digest()
        .map(
            digest ->
                new Target(code.name(), Fingerprint.of(code.name(), server.runtime(), digest)));
  }

  /** For one thread. It always returns false: the next sweep can wait. */
  boolean sweep() {
    followed.values().removeIf(this::isAbandoned);
    if (followed.isEmpty() || System.nanoTime() - notBefore < 0 || server.whyIdle().isPresent()) {
      return false;
    }
    Map<String, Long> versions = database.query(ChangeStore::versions);
    long worked = 0;
    for (Map.Entry<String, Followed> each : followed.entrySet()) {
      Optional<CodeSnapshot> code = server.environments().snapshot(each.getKey());
      if (code.isPresent() && hasSettled(each.getValue(), server.idOf(code.get()))) {
        long began = System.nanoTime();
        target(code.get()).ifPresent(target -> sweep(each.getValue(), target, versions));
        worked += System.nanoTime() - began;
      }
    }
    notBefore = System.nanoTime() + REST_PER_WORK * worked;
    return false;
  }

  private void sweep(Followed environment, Target target, Map<String, Long> versions) {
    Set<String> changed = new HashSet<>(versions.keySet());
    changed.removeIf(
        topic -> Objects.equals(versions.get(topic), environment.sweptVersions.get(topic)));
    boolean deployed = !environment.seenCode.equals(environment.sweptCode);
    if (deployed) {
      changed.add(Watch.CODE);
      database.run(db -> store.queueCarriedOver(db, target));
    }
    boolean dropped = changed.contains(CacheDropStore.TOPIC);
    if (dropped) {
      database.run(db -> store.queueDropped(db, target));
    }
    changed.removeIf(topic -> !Watch.isWatched(topic));
    if (!changed.isEmpty()) {
      suspects.queue(target, changed, () -> environment.backlog.announce(target));
    }
    if (dropped || !changed.isEmpty()) {
      environment.backlog.announce(target);
    }
    environment.sweptCode = environment.seenCode;
    environment.sweptVersions = new HashMap<>(versions);
  }

  /** A deploy writes many files, one after the other. */
  private boolean hasSettled(Followed environment, String code) {
    if (!code.equals(environment.seenCode)) {
      environment.seenCode = code;
      environment.seenSince = System.nanoTime();
    }
    return System.nanoTime() - environment.seenSince >= settings.delay().toNanos();
  }

  private boolean isAbandoned(Followed environment) {
    if (environment.used) {
      environment.used = false;
      environment.lastUsed = System.nanoTime();
    }
    return System.nanoTime() - environment.lastUsed > settings.maxSilence().toNanos();
  }
}
