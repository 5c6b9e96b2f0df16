package flyloft.forwarding;

import flyloft.archive.ClientTls;
import flyloft.archive.PuppetDb;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.Scheduler;
import flyloft.forwarding.Counters.Outcome;
import flyloft.http.Failures;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.Outbox;
import flyloft.puppet.PuppetSettings;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server's part in forwarding. Without {@code forwarding.urls} it has no threads. */
public final class Forwarding implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Forwarding.class);
  private static final Duration TRIM_PERIOD = Duration.ofSeconds(30);
  private static final Duration STOP_WAIT = Duration.ofSeconds(1);

  private final ForwardingSettings settings;
  private final Database database;
  private final ForwardingQueue queue;
  private final List<PuppetDb> destinations;
  private final QueryRelay relay;
  private final Counters counters;
  private final List<Thread> senders = new ArrayList<>();
  private @Nullable Database senderPool;

  public Forwarding(Settings all, Database database, PuppetSettings puppet) {
    settings = ForwardingSettings.from(all);
    this.database = database;
    queue = new ForwardingQueue(settings.urls());
    ClientTls tls =
        new ClientTls(
            puppet.path("hostcert"), puppet.path("hostprivkey"), puppet.path("localcacert"));
    destinations = settings.urls().stream().map(url -> new PuppetDb(url, tls)).toList();
    relay =
        new QueryRelay(
            destinations,
            (int) all.bytes("query.max-size", Integer.MAX_VALUE - 1),
            all.duration("query.timeout"));
    counters = new Counters(settings.urls());
  }

  public Outbox outbox() {
    return queue;
  }

  /** Starts a sender for each destination, on connections that agents never wait for. */
  public synchronized void start(Scheduler scheduler, PrometheusRegistry metrics) {
    if (!queue.isOn()) {
      scheduler.oncePerCluster("forget-forwarding", Duration.ofDays(1), this::trim);
      return;
    }
    counters.register(metrics, database);
    scheduler.oncePerCluster("trim-forwarding", TRIM_PERIOD, this::trim);
    senderPool =
        database.separatePool("flyloft-forwarding", destinations.size(), QueueStore.SENDER_SESSION);
    for (PuppetDb destination : destinations) {
      Thread thread =
          new Thread(new Sender(destination, senderPool, counters), "flyloft-forwarding");
      thread.setDaemon(true);
      senders.add(thread);
      thread.start();
    }
  }

  /**
   * Refuses what was forwarded to a server that forwards too. Once PuppetDB's name has moved to
   * Flyloft, each write would otherwise circle for ever, and replace itself with its redacted copy.
   */
  public Optional<Response> refuseLoop(Request request) {
    return queue.isOn() && !request.header(Delivery.FORWARDED).isEmpty()
        ? Optional.of(Response.text(508, "This is a Flyloft that forwards, perhaps to itself"))
        : Optional.empty();
  }

  public boolean relaysQueries() {
    return settings.queries();
  }

  /** Present if {@code forwarding.queries} is on. The path is as the client sent it. */
  public Optional<Response> query(Request request) {
    return settings.queries()
        ? Optional.of(Failures.guard(request, Failures::asText, () -> relay.relay(request)))
        : Optional.empty();
  }

  void trim() {
    database.query(QueueStore::counts).forEach(this::trim);
  }

  private void trim(String url, long waiting) {
    if (!settings.urls().contains(url)) {
      int dropped = database.query(db -> QueueStore.dropAbandoned(db, url));
      if (dropped > 0) {
        LOG.warn("Dropped {} old commands for {}, which is not in forwarding.urls", dropped, url);
      }
    } else if (waiting > settings.maxWaiting()) {
      int dropped =
          database.query(db -> QueueStore.dropOldest(db, url, waiting - settings.maxWaiting()));
      counters.count(url, Outcome.DROPPED, dropped);
      LOG.error(
          "Dropped {} commands for {}: more than {} were waiting (forwarding.max-waiting)",
          dropped,
          url,
          settings.maxWaiting());
    }
  }

  /** A sender that is waiting for an answer ends with that call, and its command stays queued. */
  @Override
  public synchronized void close() {
    senders.forEach(Thread::interrupt);
    try {
      for (Thread sender : senders) {
        sender.join(STOP_WAIT.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    senders.clear();
    if (senderPool != null) {
      senderPool.close();
    }
  }
}
