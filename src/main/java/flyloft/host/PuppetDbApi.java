package flyloft.host;

import flyloft.access.Callers;
import flyloft.archive.Archives;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.forwarding.Forwarding;
import flyloft.http.Client;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.Inventory;
import flyloft.inventory.InventorySettings;
import flyloft.inventory.Retention;
import flyloft.inventory.RetentionSettings;
import flyloft.pdb.AdminRoutes;
import flyloft.pdb.ArchiveRoute;
import flyloft.pdb.CommandRoute;
import flyloft.pdb.Entrance;
import flyloft.pdb.Listener;
import flyloft.pdb.Mbeans;
import flyloft.pdb.PdbRoutes;
import flyloft.pdb.PdbSettings;
import flyloft.pdb.PdbStatus;
import flyloft.puppet.PuppetSettings;
import flyloft.query.Compilers;
import flyloft.query.NodeScope;
import flyloft.query.Queries;
import flyloft.query.QueryRoutes;
import flyloft.secrets.Keyring;
import java.lang.management.ManagementFactory;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Wires PuppetDB's API: /pdb on the host's port, and the extra listeners. */
public final class PuppetDbApi implements AutoCloseable {
  private final List<Listener> listeners;
  private final PdbStatus status;
  private final Mbeans mbeans;
  private final PdbRoutes routes;
  private final Forwarding forwarding;
  private volatile Function<X509Certificate, Optional<Response>> distrust =
      certificate -> Optional.empty();

  public PuppetDbApi(
      Settings all,
      PuppetSettings puppet,
      Map<String, Object> hostConfig,
      Database database,
      Keyring keyring,
      Inventory inventory,
      Queries queries,
      Forwarding forwarding) {
    this.forwarding = forwarding;
    PdbSettings settings = PdbSettings.from(all);
    Clock clock = Clock.systemUTC();
    listeners = Listener.all(settings, puppet, hostConfig);
    status = new PdbStatus(database, inventory.spool()::waiting);
    CommandRoute commands = new CommandRoute(settings, inventory, clock);
    AdminRoutes admin =
        new AdminRoutes(
            inventory,
            new Retention(RetentionSettings.from(all), database, clock),
            database,
            new ArchiveRoute(actor -> new Archives(inventory, database, clock, actor), clock));
    Compilers compilers = new Compilers(all, keyring);
    QueryRoutes local = new QueryRoutes(queries, compilers);
    Predicate<Client> compiles = client -> compilers.includes(client, database);
    mbeans =
        new Mbeans(ManagementFactory.getPlatformMBeanServer(), queries, commands, status.spooled());
    routes =
        new PdbRoutes(
            settings,
            puppet.get("certname"),
            new Callers(database),
            (request, scope) ->
                relayed(forwarding, request, scope, compiles)
                    .orElseGet(() -> local.handle(request, scope)),
            commands,
            admin,
            status,
            mbeans,
            clock);
  }

  /** On, off, or idle with the reason. The inventory's switch also runs spool and retention. */
  static String state(Settings settings) {
    if (!PdbSettings.from(settings).enabled()) {
      return "off";
    }
    return InventorySettings.from(settings).enabled() ? "on" : "idle: it needs the inventory";
  }

  // Another PuppetDB knows nothing of scopes, and its redacted copy must not reach a catalog.
  private static Optional<Response> relayed(
      Forwarding forwarding, Request request, NodeScope scope, Predicate<Client> compiles) {
    return forwarding.relaysQueries() && scope.isAll() && !compiles.test(request.client())
        ? forwarding.query(request)
        : Optional.empty();
  }

  /**
   * Gives the TLS listener the check that Flyloft's CA makes on the host's port. A handshake alone
   * would let in a certificate of another space under the same root, or one revoked since.
   */
  public void distrust(Function<X509Certificate, Optional<Response>> refusal) {
    distrust = refusal;
  }

  /** The request's path is as it was sent. */
  public Response handle(Entrance entrance, Request request) {
    return Optional.ofNullable(request.client().certificate())
        .filter(certificate -> entrance == Entrance.TLS)
        .flatMap(distrust)
        .or(() -> forwarding.refuseLoop(request))
        .orElseGet(() -> routes.handle(entrance, request));
  }

  public List<Listener> listeners() {
    return listeners;
  }

  /** The entry in /status/v1/services. */
  public Map<String, Object> status() {
    return status.details();
  }

  @Override
  public void close() {
    mbeans.close();
  }
}
