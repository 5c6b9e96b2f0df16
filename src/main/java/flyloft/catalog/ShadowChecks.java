package flyloft.catalog;

import flyloft.http.Params;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Compiles a sample of hits again, each with its own facts, once a JRuby is idle. */
final class ShadowChecks {
  private static final int MOST_WAITING = 16;

  private record Check(Replay replay, CachedCatalog served) {}

  private final UpkeepSettings.Shadow settings;
  private final BackgroundCompiler compiler;
  private final Comparisons comparisons;
  private final Queue<Check> waiting = new ArrayBlockingQueue<>(MOST_WAITING);
  private final long spacing;
  private final AtomicLong notBefore = new AtomicLong(System.nanoTime());

  ShadowChecks(
      UpkeepSettings.Shadow settings, BackgroundCompiler compiler, Comparisons comparisons) {
    this.settings = settings;
    this.compiler = compiler;
    this.comparisons = comparisons;
    spacing = Duration.ofHours(1).toNanos() / settings.maxPerHour();
  }

  void consider(CatalogRequest request, Params params, CachedCatalog served) {
    if (ThreadLocalRandom.current().nextInt(settings.oneIn()) == 0
        && settings.environments().matcher(request.environment()).matches()
        && isDue()) {
      Replay replay = new Replay(Asker.of(request, params), request.facts(), false);
      if (!waiting.offer(new Check(replay, served))) {
        comparisons.skipped();
      }
    }
  }

  private boolean isDue() {
    long now = System.nanoTime();
    long due = notBefore.get();
    return now - due >= 0 && notBefore.compareAndSet(due, now + spacing);
  }

  /** For one thread. False if there is nothing to do, or no JRuby to do it. */
  boolean checkNext() {
    Check check = compiler.hasIdleJRuby() ? waiting.poll() : null;
    if (check == null) {
      return false;
    }
    World world = compiler.world(check.replay);
    if (world.firstChange(check.served.inputs()).isPresent()) {
      comparisons.skipped();
      return true;
    }
    Optional<Replayed> fresh = compiler.compileIfIdle(check.replay, world);
    if (fresh.isPresent()) {
      comparisons.afterHit(check.replay.certname(), check.served, world, fresh.get());
    } else if (!waiting.offer(check)) {
      comparisons.skipped();
    }
    return fresh.isPresent();
  }
}
