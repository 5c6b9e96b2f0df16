package flyloft.forwarding;

import flyloft.db.Database;
import flyloft.http.Problem;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** What became of commands on this server, and how many wait in the whole cluster. */
final class Counters {
  enum Outcome {
    SENT,
    /** It will be tried again. */
    FAILED,
    /** The destination will never take it. */
    REFUSED,
    /** The queue was full. */
    DROPPED;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final List<String> destinations;
  private final Counter commands =
      Counter.builder()
          .name("flyloft_forwarded_commands")
          .help("Commands for other PuppetDBs, by what became of them")
          .labelNames("destination", "outcome")
          .build();

  Counters(List<String> destinations) {
    this.destinations = destinations;
    for (String destination : destinations) {
      for (Outcome outcome : Outcome.values()) {
        commands.initLabelValues(destination, outcome.label());
      }
    }
  }

  void count(String destination, Outcome outcome, long count) {
    commands.labelValues(destination, outcome.label()).inc(count);
  }

  void register(PrometheusRegistry metrics, Database database) {
    metrics.register(commands);
    GaugeWithCallback.builder()
        .name("flyloft_forwarding_waiting")
        .help("Commands that another PuppetDB has yet to accept")
        .labelNames("destination")
        .callback(gauge -> waiting(database).forEach((url, count) -> gauge.call(count, url)))
        .register(metrics);
  }

  private Map<String, Long> waiting(Database database) {
    try {
      Map<String, Long> counts = new TreeMap<>(database.query(QueueStore::counts));
      destinations.forEach(destination -> counts.putIfAbsent(destination, 0L));
      return counts;
    } catch (Problem databaseAway) {
      return Map.of();
    }
  }
}
