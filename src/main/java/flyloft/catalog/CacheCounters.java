package flyloft.catalog;

import flyloft.db.Database;
import flyloft.http.Response;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;

/** Counts how each catalog came about, and says the same in its response. */
public final class CacheCounters {
  private static final String HEADER = "X-Flyloft-Cache";

  private final Counter hits;
  private final Counter misses;
  private final Counter uncacheable;

  // Only the scheduler's thread touches these.
  private long savedHits;
  private long savedCompiles;

  public CacheCounters(PrometheusRegistry metrics) {
    hits =
        Counter.builder()
            .name("flyloft_catalog_hits")
            .help("Catalogs served from the cache")
            .register(metrics);
    misses =
        Counter.builder()
            .name("flyloft_catalog_misses")
            .help("Catalogs compiled and then cached, by what had changed")
            .labelNames("reason")
            .register(metrics);
    uncacheable =
        Counter.builder()
            .name("flyloft_catalog_uncacheable")
            .help("Requests for a catalog that went to Puppet and left nothing to cache")
            .labelNames("reason")
            .register(metrics);
  }

  /** Adds what was counted since the last call to the cluster's counts. */
  public void save(Database database) {
    long allHits = total(hits);
    long allCompiles = total(misses) + total(uncacheable);
    if (allHits > savedHits || allCompiles > savedCompiles) {
      database.run(db -> CacheCountStore.add(db, allHits - savedHits, allCompiles - savedCompiles));
      savedHits = allHits;
      savedCompiles = allCompiles;
    }
  }

  private static long total(Counter counter) {
    return counter.collect().getDataPoints().stream()
        .mapToLong(point -> (long) point.getValue())
        .sum();
  }

  Response hit(Response response) {
    hits.inc();
    return response.withHeader(HEADER, "hit");
  }

  Response miss(Response response, String reason) {
    misses.labelValues(reason).inc();
    return response.withHeader(HEADER, "miss; reason=" + reason);
  }

  Response uncacheable(Response response, Uncacheable why) {
    uncacheable.labelValues(why.kind()).inc();
    return response.withHeader(HEADER, "uncacheable; reason=" + why.describe());
  }
}
