package flyloft.archive;

import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.Scheduler;
import flyloft.db.TestPostgres;
import flyloft.forwarding.Forwarding;
import flyloft.inventory.Inventory;
import flyloft.inventory.InventorySettings;
import flyloft.puppet.PuppetSettings;
import flyloft.secrets.Keyring;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** One server's inventory, archives and forwarding, in this process and on a real Postgres. */
public final class Site implements AutoCloseable {
  public final Settings settings;
  public final Database database;
  public final Forwarding forwarding;
  public final Inventory inventory;
  public final Archives archives;
  public final PrometheusRegistry metrics = new PrometheusRegistry();
  public final List<String> warnings = new CopyOnWriteArrayList<>();
  private final Scheduler scheduler;

  public Site() {
    this(TestPostgres.settings(""));
  }

  public Site(Settings settings) {
    this(settings, Map.of());
  }

  /** Sites with the same settings form a cluster. */
  public Site(Settings settings, Map<String, String> puppetConf) {
    this.settings = settings;
    database = Database.open(settings);
    scheduler = new Scheduler(database);
    forwarding =
        new Forwarding(
            settings, database, new PuppetSettings(puppetConf, Set.of(), Map.of(), Map.of(), ""));
    inventory =
        new Inventory(
            InventorySettings.from(settings),
            database,
            Keyring.open(settings, database),
            Clock.systemUTC(),
            forwarding.outbox());
    archives = new Archives(inventory, database, Clock.systemUTC(), Actor.SYSTEM);
  }

  public Site startSending() {
    forwarding.start(scheduler, metrics);
    return this;
  }

  public void apply(Sample... samples) {
    for (Sample sample : samples) {
      inventory.apply(sample.command());
    }
  }

  public byte[] export() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    archives.export(out);
    return out.toByteArray();
  }

  public ImportSummary importFrom(byte[] archive) {
    return archives.importFrom(new ByteArrayInputStream(archive), warnings::add);
  }

  /** The only column of each row, as text. */
  public List<String> select(String sql) {
    return database.query(db -> db.createQuery(sql).mapTo(String.class).list());
  }

  public long count(String table) {
    return Long.parseLong(select("SELECT count(*) FROM " + table).get(0));
  }

  /** Such as {@code old.test expired}, by name. */
  public List<String> inactiveNodes() {
    return select(
        """
        SELECT certname || CASE WHEN expired IS NULL THEN ' deactivated' ELSE ' expired' END
        FROM node WHERE greatest(deactivated, expired) IS NOT NULL ORDER BY certname
        """);
  }

  public List<String> reportHashes() {
    return select("SELECT encode(hash, 'hex') FROM report");
  }

  @Override
  public void close() {
    forwarding.close();
    scheduler.close();
    database.close();
  }
}
