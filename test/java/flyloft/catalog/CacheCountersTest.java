package flyloft.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.catalog.CacheCountStore.CacheSummary;
import flyloft.db.Database;
import flyloft.db.TestPostgres;
import flyloft.http.Response;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class CacheCountersTest {
  @Test
  void eachServersCountsAreAddedOnce() {
    try (Database database = Database.open(TestPostgres.settings(""))) {
      database.run(
          db -> CompileCostStore.charge(db, "web1", "production", "cold", List.of(""), 1500));
      for (int server = 0; server < 2; server++) {
        CacheCounters counters = new CacheCounters(new PrometheusRegistry());
        counters.miss(Response.empty(200), "cold");
        counters.hit(Response.empty(200));
        counters.save(database);
        counters.hit(Response.empty(200));
        counters.save(database);
        counters.save(database);
      }

      assertThat(
              database.<CacheSummary>query(db -> CacheCountStore.summary(db, Duration.ofHours(1))))
          .isEqualTo(new CacheSummary(4, 2, 6));
    }
  }
}
