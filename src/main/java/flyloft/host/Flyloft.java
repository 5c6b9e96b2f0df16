package flyloft.host;

import flyloft.code.Environments;
import flyloft.config.Settings;
import flyloft.db.Cluster;
import flyloft.db.Database;
import flyloft.db.Server;
import flyloft.files.FileRoutes;
import flyloft.files.StaticContent;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.puppet.AgentRouter;
import flyloft.puppet.PuppetSettings;
import flyloft.secrets.Keyring;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** One start of Flyloft: wires every feature by constructor, and ends all that it started. */
public final class Flyloft implements AutoCloseable {
  public static final String VERSION =
      Objects.requireNonNullElse(Flyloft.class.getPackage().getImplementationVersion(), "0.0.0");

  private final Lifetime lifetime = new Lifetime();
  private final PrometheusRegistry metrics = new PrometheusRegistry();
  private final AgentRouter agentRoutes = new AgentRouter(metrics);
  private final Settings settings;
  private final PuppetSettings puppet;
  private final Database database;
  private final Keyring keyring;
  private final Environments environments;
  private final Cluster cluster;

  public Flyloft(RubyBridge bridge, Host host) {
    settings = bridge.settings();
    puppet = bridge.puppet();
    try {
      database = lifetime.add(Database.open(settings));
      keyring = Keyring.open(settings, database);
      cluster =
          lifetime.add(new Cluster(database, puppet.get("certname"), VERSION, keyring::fileKeyId));
      keyring.follow(cluster.changes());
      environments = lifetime.add(new Environments(puppet));
      if (settings.flag("files.enabled")) {
        new FileRoutes(puppet, environments).register(agentRoutes);
        new StaticContent(host.config()).register(agentRoutes);
      }
    } catch (RuntimeException e) {
      lifetime.close();
      throw e;
    }
  }

  /** Answers a request under /puppet, or gives it to {@code stock} with the body to use. */
  public Response handle(Request request, Function<InputStream, Response> stock) {
    return agentRoutes.handle(request, stock);
  }

  public List<Server> servers() {
    return cluster.servers();
  }

  @Override
  public void close() {
    lifetime.close();
  }
}
