package flyloft.notify;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.Scheduler;
import flyloft.forwarding.ForwardingQueue;
import flyloft.http.Json;
import flyloft.inventory.Facts;
import flyloft.inventory.Inventory;
import flyloft.inventory.InventorySettings;
import flyloft.inventory.Outbox;
import flyloft.inventory.Reports;
import flyloft.puppet.PuppetSettings;
import flyloft.secrets.Keyring;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One server's inventory and notifier, on a real Postgres. */
final class Site implements AutoCloseable {
  static final String SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";

  final Settings settings;
  final Database database;
  final Inventory inventory;
  final Notifier notifier;
  final Outbox outbox;
  final PrometheusRegistry metrics = new PrometheusRegistry();
  private final Scheduler scheduler;

  /** The same settings again give a second server, or the first after a restart. */
  Site(Settings settings, PuppetSettings puppet) {
    this.settings = settings;
    database = Database.open(settings);
    notifier = new Notifier(settings, database, puppet);
    outbox = notifier.after(Outbox.NONE);
    inventory =
        new Inventory(
            InventorySettings.from(settings),
            database,
            Keyring.open(settings, database),
            Clock.systemUTC(),
            new ForwardingQueue(List.of()).and(outbox));
    scheduler = new Scheduler(database);
  }

  static PuppetSettings puppet(Map<String, String> values) {
    return new PuppetSettings(values, Set.of(), Map.of("report", "processor"), Map.of(), "");
  }

  Site startSending() {
    notifier.start(scheduler, metrics, inventory.secrets());
    return this;
  }

  void report(String certname) {
    report(Reports.report(certname, 0));
  }

  void report(ObjectNode sent) {
    inventory.submitReport(Json.write(sent), sent.path("host").asText(), "production", "server");
  }

  void facts(String certname, Map<String, Object> values) {
    Facts facts =
        new Facts(
            certname,
            Json.MAPPER.valueToTree(values),
            Json.MAPPER.createObjectNode().put("certname", certname),
            inventory.now());
    inventory.submit(facts.toCommand("production", "server"));
  }

  ReceiverState state(String receiver) {
    return new Receivers(database).get(receiver);
  }

  void awaitNothingWaits(String receiver) {
    await().atMost(Duration.ofMinutes(1)).until(() -> state(receiver).waiting() == 0);
  }

  @Override
  public void close() {
    scheduler.close();
    notifier.close();
    database.close();
  }
}
