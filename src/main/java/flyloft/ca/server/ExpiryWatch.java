package flyloft.ca.server;

import flyloft.ca.authority.Space;
import flyloft.ca.server.Expiry.Ending;
import flyloft.ca.store.ListingStore;
import flyloft.ca.store.RequestStore;
import flyloft.ca.x509.Certificates;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.bouncycastle.cert.X509CertificateHolder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Metrics and warnings about what ends soon. A scrape reads memory, so it works in an outage too.
 */
public final class ExpiryWatch {
  private static final Logger LOG = LoggerFactory.getLogger(ExpiryWatch.class);

  private record Reading(List<Ending> endings, int expired, int expiring, int pending) {}

  private final Expiry expiry;
  private final Duration notice;
  private final Ending ownCertificate;
  private volatile Reading reading = new Reading(List.of(), 0, 0, 0);

  public ExpiryWatch(Expiry expiry, Duration notice, X509CertificateHolder inUse) {
    this.expiry = expiry;
    this.notice = notice;
    ownCertificate =
        new Ending("server", Space.AGENTS, Certificates.name(inUse), Certificates.expiry(inUse));
  }

  public void register(PrometheusRegistry metrics) {
    gauge(
        metrics,
        "flyloft_ca_expiry_timestamp_seconds",
        "When each CA certificate, each CRL and this server's certificate ends",
        out ->
            reading
                .endings()
                .forEach(
                    it ->
                        out.call(
                            (double) it.at().getEpochSecond(), it.kind(), it.space(), it.name())),
        "kind",
        "space",
        "name");
    gauge(
        metrics,
        "flyloft_ca_certificates",
        "Certificates that have expired, that will within ca.expiry-warning, or that are requested",
        out -> {
          out.call(reading.expired(), "expired");
          out.call(reading.expiring(), "expiring");
          out.call(reading.pending(), "requested");
        },
        "state");
  }

  private static void gauge(
      PrometheusRegistry metrics,
      String name,
      String help,
      Consumer<GaugeWithCallback.Callback> values,
      String... labels) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .labelNames(labels)
        .callback(values)
        .register(metrics);
  }

  public void measure() {
    Instant now = Instant.now();
    List<Ending> endings = new ArrayList<>(expiry.ofChains());
    endings.add(ownCertificate);
    // Two CAs of a chain may share a common name, and a metric's labels must differ.
    Set<List<String>> seen = new HashSet<>();
    endings.sort(Comparator.comparing(Ending::at));
    endings.removeIf(it -> !seen.add(List.of(it.kind(), it.space(), it.name())));
    reading =
        expiry
            .database()
            .query(
                db -> {
                  int expired = ListingStore.countExpiring(db, now);
                  int expiring = ListingStore.countExpiring(db, now.plus(notice)) - expired;
                  return new Reading(endings, expired, expiring, RequestStore.count(db));
                });
  }

  /**
   * An agent whose bundle or CRL has expired cannot recover by itself, so these are logged early.
   */
  public void warn() {
    for (Ending ending : reading.endings()) {
      if (!ending.equals(ownCertificate) && ending.at().isBefore(Instant.now().plus(notice))) {
        LOG.warn(
            "The {} {} ends at {}: see 'Expiry' in docs/ca.md",
            ending.kind(),
            ending.name(),
            ending.at());
      }
    }
  }
}
