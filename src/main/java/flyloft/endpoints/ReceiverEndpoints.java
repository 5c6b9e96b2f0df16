package flyloft.endpoints;

import static flyloft.access.Permission.RECEIVERS_WRITE;
import static flyloft.access.Permission.SERVERS_READ;

import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import flyloft.notify.ReceiverState;
import flyloft.notify.Receivers;
import java.util.List;

/** /receivers */
final class ReceiverEndpoints {
  private record Named(@Doc("The receiver's name.") String name) {}

  record ClearedReceiver(@Doc("How many reports or events were waiting.") int dropped) {}

  private ReceiverEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /receivers", SERVERS_READ, "Lists the receivers of reports and events.")
            .command("receiver list")
            .lists(
                Nothing.class,
                ReceiverState.class,
                (services, call, in) -> list(services, call.paging())),
        Route.of("GET /receivers/{name}", SERVERS_READ, "Shows how a receiver is doing.")
            .command("receiver show NAME")
            .answers(
                Named.class,
                ReceiverState.class,
                (services, call, in) -> of(services).get(in.name)),
        Route.of("POST /receivers/{name}/ping", RECEIVERS_WRITE, "Queues a ping for a webhook.")
            .command("receiver ping NAME")
            .does(Named.class, (services, call, in) -> of(services).ping(call.actor(), in.name)),
        Route.of("POST /receivers/{name}/clear", RECEIVERS_WRITE, "Drops all that waits for it.")
            .command("receiver clear NAME")
            .answers(
                Named.class,
                ClearedReceiver.class,
                (services, call, in) ->
                    new ClearedReceiver(of(services).clear(call.actor(), in.name))));
  }

  private static Receivers of(Services services) {
    return new Receivers(services.database());
  }

  private static Page<ReceiverState> list(Services services, Paging paging) {
    String after = paging.after();
    return paging.page(
        of(services).list().stream().filter(it -> it.name().compareTo(after) > 0).toList(),
        ReceiverState::name);
  }
}
