package flyloft.ca.enrol;

import flyloft.audit.Actor;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs and counts what the CA does. */
public final class Events {
  private static final Logger LOG = LoggerFactory.getLogger(Events.class);

  public enum Event {
    SIGNED,
    LEFT_PENDING,
    REFUSED,
    RENEWED,
    RENEWAL_REFUSED,
    REVOKED,
    DELETED,
    LIMITED,
    CLIENT_REFUSED;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Counter counter;

  public Events(PrometheusRegistry metrics) {
    counter =
        Counter.builder()
            .name("flyloft_ca_events")
            .help("What this server's CA has done")
            .labelNames("event")
            .register(metrics);
    for (Event event : Event.values()) {
      counter.initLabelValues(event.label());
    }
  }

  static String by(Actor actor) {
    return "by " + (actor.name().isEmpty() ? actor.address() : actor.name());
  }

  /** For what may come in floods. */
  public void count(Event event) {
    counter.labelValues(event.label()).inc();
  }

  public void record(Event event, String space, String name, String detail) {
    count(event);
    String line = name + " in " + space + ": " + detail;
    LOG.info("CA {} {}", event.label(), line.replaceAll("\\p{Cntrl}", "?"));
  }
}
