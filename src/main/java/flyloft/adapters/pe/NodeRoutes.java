package flyloft.adapters.pe;

import static flyloft.access.Permission.GROUPS_READ;
import static flyloft.access.Permission.NODES_READ;
import static flyloft.adapters.pe.GroupRoutes.ROOT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.api.Adapter.Admitted;
import flyloft.api.Adapter.Operation;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.classify.GroupTree;
import flyloft.endpoints.Services;
import flyloft.http.Json;
import flyloft.http.Response;
import flyloft.inventory.Submissions;
import flyloft.nodes.Node;
import flyloft.nodes.NodeListStore;
import flyloft.nodes.Rows;
import flyloft.rules.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the groups give a node: by the facts that are sent, or at its last check-in. */
record NodeRoutes(Services services, Bodies bodies) {
  List<Operation> all() {
    String classified = "POST " + ROOT + "/classified/nodes/{name}";
    return List.of(
        Route.of(classified, GROUPS_READ, "Classifies a node.").adapts(this::classify),
        Route.of(classified + "/explanation", GROUPS_READ, "Says why.").adapts(this::explain),
        Route.of("GET " + ROOT + "/nodes", NODES_READ, "Lists nodes' last check-ins.")
            .applyingLimits()
            .adapts(this::list),
        Route.of("GET " + ROOT + "/nodes/{name}", NODES_READ, "Shows a node's last check-in.")
            .applyingLimits()
            .adapts(this::show));
  }

  private Subject sent(Admitted call) {
    Sent sent = bodies.object(call, Set.of("name", "fact", "trusted", "transaction_uuid"));
    return new Subject(
        Submissions.certname(call.name("name")), sent.object("fact"), sent.object("trusted"));
  }

  private ShownOutcome outcome(Subject node) {
    GroupTree tree = services.classifier().tree();
    return new ShownOutcome(new ShownGroups(services, tree), node, tree.outcome(node));
  }

  private Response classify(Admitted call) {
    return Response.json(200, outcome(sent(call)).classification());
  }

  private Response explain(Admitted call) {
    return Response.json(200, outcome(sent(call)).explanation());
  }

  private NodeListStore nodes(Admitted call) {
    return new NodeListStore(new Rows(services.queries(), call.caller().nodes(NODES_READ)));
  }

  private Response list(Admitted call) {
    NodeListStore nodes = nodes(call);
    List<ObjectNode> all = new ArrayList<>();
    String cursor = null;
    do {
      Page<Node> page = nodes.list(NodeListStore.Filter.NONE, new Paging(Paging.MOST, cursor));
      page.items().forEach(node -> all.add(checkIns(node, Optional.empty())));
      cursor = page.next();
    } while (cursor != null);
    return Response.json(200, all);
  }

  private Response show(Admitted call) {
    Node node = nodes(call).get(Submissions.certname(call.name("name")));
    Optional<JsonNode> explanation =
        call.caller().has(GROUPS_READ)
            ? services
                .inventory()
                .findFacts(node.name())
                .map(
                    facts ->
                        outcome(new Subject(node.name(), facts.values(), facts.trusted()))
                            .matches())
            : Optional.empty();
    return Response.json(200, checkIns(node, explanation));
  }

  private static ObjectNode checkIns(Node node, Optional<JsonNode> explanation) {
    ObjectNode json = Json.MAPPER.createObjectNode().put("name", node.name());
    ArrayNode checkIns = json.putArray("check_ins");
    if (node.factsAt() != null) {
      ObjectNode last = checkIns.addObject().put("time", node.factsAt().toString());
      explanation.ifPresent(it -> last.set("explanation", it));
    }
    return json;
  }
}
