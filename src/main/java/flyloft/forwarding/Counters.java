package flyloft.forwarding;

import flyloft.db.Database;
import flyloft.forwarding.Destination.Outcome;
import flyloft.forwarding.Destination.Verdict;
import flyloft.http.Problem;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;

/** What became of entries on this server, and how many wait in the whole cluster. */
final class Counters {
  private final Traffic traffic;
  private final Set<String> keys;
  private final Counter outcomes;

  Counters(Traffic traffic, Set<String> keys) {
    this.traffic = traffic;
    this.keys = keys;
    outcomes =
        Counter.builder()
            .name(traffic.outcomes().name())
            .help(traffic.outcomes().help())
            .labelNames(traffic.label(), "outcome")
            .build();
    for (String key : keys) {
      for (Outcome outcome : Outcome.values()) {
        outcomes.initLabelValues(traffic.labelOf(key), outcome.label());
      }
    }
  }

  void count(Handle db, Destination destination, Verdict verdict, int count) {
    outcomes.labelValues(traffic.labelOf(destination.key()), verdict.outcome().label()).inc(count);
    destination.note(db, verdict, count);
  }

  void register(PrometheusRegistry metrics, Database database) {
    metrics.register(outcomes);
    GaugeWithCallback.builder()
        .name(traffic.waiting().name())
        .help(traffic.waiting().help())
        .labelNames(traffic.label())
        .callback(
            gauge ->
                waiting(database).forEach((key, count) -> gauge.call(count, traffic.labelOf(key))))
        .register(metrics);
  }

  private Map<String, Long> waiting(Database database) {
    try {
      Map<String, Long> counts = new TreeMap<>(database.query(QueueStore::counts));
      counts.keySet().removeIf(key -> !traffic.owns(key));
      keys.forEach(key -> counts.putIfAbsent(key, 0L));
      return counts;
    } catch (Problem databaseAway) {
      return Map.of();
    }
  }
}
