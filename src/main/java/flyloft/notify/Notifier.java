package flyloft.notify;

import flyloft.ca.server.Expiry;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.Scheduler;
import flyloft.forwarding.Dispatcher;
import flyloft.forwarding.QueueStore;
import flyloft.forwarding.Traffic;
import flyloft.inventory.Outbox;
import flyloft.puppet.PuppetSettings;
import flyloft.secrets.Secrets;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.util.regex.Pattern;

/**
 * A server's part in notifying. Without receivers it has no threads, and agents' runs pay nothing.
 */
public final class Notifier implements AutoCloseable {
  private static final Traffic TRAFFIC =
      new Traffic(
          "notify",
          Pattern.compile(QueueStore.RECEIVER + "(.+)"),
          "receiver",
          new Traffic.Metric("flyloft_notifications", "Reports and events, by what became of them"),
          new Traffic.Metric(
              "flyloft_notifications_waiting",
              "Reports and events that a receiver has yet to accept"));
  private static final Duration LOOK = Duration.ofSeconds(5);
  private static final Duration LOOK_FOR_EXPIRY = Duration.ofMinutes(1);

  private final NotifySettings settings;
  private final Database database;
  private final Dispatcher dispatcher;
  // Its own, so that an event never waits for a long sweep. It starts no thread until it has work.
  private final Scheduler watch;

  public Notifier(Settings all, Database database, PuppetSettings puppet) {
    settings = NotifySettings.from(all, puppet);
    this.database = database;
    database.inTransaction(tx -> ReceiverStore.register(tx, settings.receivers()));
    dispatcher =
        new Dispatcher(TRAFFIC, settings.receivers().stream().map(Courier::new).toList(), database);
    watch = new Scheduler(database);
  }

  /** The inventory's outbox, with the receivers added if there are any. */
  public Outbox after(Outbox other) {
    return settings.receivers().isEmpty() ? other : other.and(new RunOutbox(settings));
  }

  public void start(Scheduler scheduler, PrometheusRegistry metrics, Secrets secrets) {
    dispatcher.start(scheduler, metrics);
    Announcer announcer = new Announcer(settings, database, secrets);
    watch(Topic.CERTIFICATE_REQUESTED, LOOK, announcer::announceRequests);
    watch(Topic.JOB_ENDED, LOOK, announcer::announceJobs);
  }

  /** For a server that runs Flyloft's CA. */
  public void watchExpiry(Expiry expiry, Secrets secrets) {
    Announcer announcer = new Announcer(settings, database, secrets);
    watch(Topic.CERTIFICATE_EXPIRING, LOOK_FOR_EXPIRY, () -> announcer.announceEndings(expiry));
  }

  private void watch(Topic event, Duration period, Runnable work) {
    if (!settings.of(event).isEmpty()) {
      watch.oncePerCluster("announce-" + event, period, work);
    }
  }

  @Override
  public void close() {
    watch.close();
    dispatcher.close();
  }
}
