package flyloft.catalog;

import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Keeps requests that need a compile from taking what hits need too: each holds one of Jetty's
 * threads while it waits, and a database connection while it writes.
 */
final class Admission {
  private final int limit;
  private final long longestWait;
  private final Semaphore writers;
  private final AtomicInteger admitted = new AtomicInteger();
  private final Counter refused;

  Admission(UpkeepSettings.Overload settings, Capacity capacity, PrometheusRegistry metrics) {
    int wanted = capacity.jrubies() + settings.maxWaiting();
    int room = Math.max(capacity.jrubies(), capacity.threads() / 2);
    limit = settings.enabled() ? Math.min(wanted, room) : Integer.MAX_VALUE;
    longestWait = Math.max(1, settings.retryAfter().toSeconds());
    writers =
        new Semaphore(
            settings.enabled() ? Math.max(1, capacity.connections() / 3) : Integer.MAX_VALUE, true);
    refused =
        Counter.builder()
            .name("flyloft_catalog_refused")
            .help("Requests that needed a compile and got 503, as too many were waiting")
            .register(metrics);
    GaugeWithCallback.builder()
        .name("flyloft_catalogs_compiling")
        .help("Requests whose catalog is being compiled, or that wait for that")
        .callback(gauge -> gauge.call(admitted.get()))
        .register(metrics);
  }

  /** Refuses at once if too many wait. The delays differ, so that a herd does not return as one. */
  Response admit(Supplier<Response> compile) {
    if (admitted.getAndUpdate(count -> count < limit ? count + 1 : count) >= limit) {
      refused.inc();
      long wait = ThreadLocalRandom.current().nextLong(longestWait / 10, longestWait) + 1;
      throw Problem.unavailable(
          "Too many catalogs are waiting to be compiled", Duration.ofSeconds(wait));
    }
    try {
      return compile.get();
    } finally {
      admitted.decrementAndGet();
    }
  }

  /** For the writes before and after a compile, which may have to wait for locks. */
  void writing(Runnable writes) {
    writers.acquireUninterruptibly();
    try {
      writes.run();
    } finally {
      writers.release();
    }
  }

  /** The pool, in which a JRuby is also taken if an admitted request has yet to ask for it. */
  IdleJRubies leftOver(IdleJRubies pool) {
    return new IdleJRubies() {
      @Override
      public int size() {
        return pool.size();
      }

      @Override
      public int idle() {
        return Math.max(0, Math.min(pool.idle(), pool.size() - admitted.get()));
      }

      @Override
      public Optional<Response> askIfIdle(Request request) {
        return pool.askIfIdle(request);
      }
    };
  }
}
