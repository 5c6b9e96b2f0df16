package flyloft.endpoints;

import static flyloft.access.Permission.EXTERNAL_READ;
import static flyloft.access.Permission.EXTERNAL_WRITE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.classify.ExternalData;
import flyloft.endpoints.NodeEndpoints.Named;
import flyloft.http.Json;
import java.util.List;

/** /external-data */
final class ExternalDataEndpoints {
  private record Given(
      @Doc(Scopes.NODE) String name,
      @Doc("An object, such as {\"cmdb\": {\"owner\": \"ops\"}}.") JsonNode data) {
    ObjectNode object() {
      return GroupEndpoints.object(data, "data");
    }
  }

  record NodeData(String name, @Doc("What it adds to trusted.external.") JsonNode data) {}

  private ExternalDataEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /external-data", EXTERNAL_READ, "Lists the nodes that have external data.")
            .command("external list")
            .lists(
                Route.Nothing.class, NodeData.class, (services, call, in) -> list(services, call)),
        Route.of("GET /external-data/{name}", EXTERNAL_READ, "Shows a node's external data.")
            .command("external show NAME")
            .answers(
                Named.class,
                NodeData.class,
                (services, call, in) -> shown(services, in.name(), data(services).of(in.name()))),
        Route.of("PUT /external-data/{name}", EXTERNAL_WRITE, "Replaces a node's external data.")
            .command("external set NAME DATA")
            .does(
                Given.class,
                (services, call, in) -> data(services).replace(call.actor(), in.name, in.object())),
        Route.of("PATCH /external-data/{name}", EXTERNAL_WRITE, "Replaces some keys. Null removes.")
            .command("external merge NAME DATA")
            .does(
                Given.class,
                (services, call, in) -> data(services).merge(call.actor(), in.name, in.object())),
        Route.of("DELETE /external-data/{name}", EXTERNAL_WRITE, "Removes a node's external data.")
            .command("external remove NAME")
            .does(
                Named.class,
                (services, call, in) ->
                    data(services)
                        .replace(call.actor(), in.name(), Json.MAPPER.createObjectNode())));
  }

  private static ExternalData data(Services services) {
    return services.classifier().externalData();
  }

  private static Page<NodeData> list(Services services, Call call) {
    List<NodeData> all =
        data(services).certnames(call.paging().after(), call.paging().rows()).stream()
            .map(name -> shown(services, name, data(services).of(name)))
            .toList();
    return call.paging().page(all, NodeData::name);
  }

  private static NodeData shown(Services services, String name, ObjectNode data) {
    return new NodeData(name, GroupEndpoints.redactor(services).data(data));
  }
}
