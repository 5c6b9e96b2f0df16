package flyloft.endpoints;

import static flyloft.access.Permission.SERVERS_READ;

import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import flyloft.db.Server;
import java.util.Comparator;
import java.util.List;

/** /servers */
final class ServerEndpoints {
  private ServerEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /servers", SERVERS_READ, "Lists the servers that ran in the last week.")
            .command("server list")
            .lists(
                Nothing.class,
                Server.class,
                (services, call, in) -> list(services, call.paging())));
  }

  private static Page<Server> list(Services services, Paging paging) {
    String after = paging.after();
    return paging.page(
        Server.all(services.database()).stream()
            .filter(server -> server.name().compareTo(after) > 0)
            .sorted(Comparator.comparing(Server::name))
            .toList(),
        Server::name);
  }
}
