package flyloft.host;

import flyloft.access.AllowLists;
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
import flyloft.listen.Listener;
import flyloft.listen.Ports;
import flyloft.pdb.AdminRoutes;
import flyloft.pdb.ArchiveRoute;
import flyloft.pdb.CommandRoute;
import flyloft.pdb.Entrance;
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
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Wires PuppetDB's API: /pdb on the host's port, and the extra listeners. */
public final class PuppetDbApi implements AutoCloseable {
  private final List<Listener> listeners;
  private final PdbStatus status;
  private final Mbeans mbeans;
  private final PdbRoutes routes;
  private final Forwarding forwarding;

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
    Ports ports = new Ports(puppet, hostConfig);
    listeners =
        Stream.of(
                ports.tls(settings.listen(), request -> handle(Entrance.TLS, request)),
                ports.plain(settings.listen(), request -> handle(Entrance.PLAIN, request)))
            .flatMap(Optional::stream)
            .toList();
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
            new AllowLists(all, database),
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

  /** The request's path is as it was sent. */
  public Response handle(Entrance entrance, Request request) {
    return forwarding.refuseLoop(request).orElseGet(() -> routes.handle(entrance, request));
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
