package flyloft.endpoints;

import static flyloft.access.Permission.CERTIFICATES_WRITE;
import static flyloft.access.Permission.NODES_READ;
import static flyloft.access.Permission.NODES_WRITE;
import static flyloft.endpoints.Scopes.ENVIRONMENT;
import static flyloft.endpoints.Scopes.NODE;
import static flyloft.endpoints.Scopes.RULE;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Caller;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Route;
import flyloft.ca.authority.Space;
import flyloft.nodes.Node;
import flyloft.nodes.Node.Status;
import flyloft.nodes.NodeListStore;
import flyloft.nodes.NodeListStore.NodeCounts;
import flyloft.nodes.NodeListStore.States;
import flyloft.nodes.Nodes;
import flyloft.nodes.Nodes.Decommissioned;
import flyloft.query.NodeScope;
import flyloft.rules.Field;
import flyloft.rules.Rule;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /nodes, /node-counts and /rules */
final class NodeEndpoints {
  static final String SEARCH = "A part of the name.";
  static final String STATUS = "failed, changed, noop, unchanged or unreported.";
  static final String STATE = "active (the default), inactive or any.";
  static final String SILENCE = "No report for this long means unreported. The default is 2h.";

  record Named(@Doc(NODE) String name) {}

  record Listed(
      @Doc(SEARCH) @Nullable String search,
      @Doc(ENVIRONMENT) @Nullable String environment,
      @Doc(STATUS) @Nullable Status status,
      @Doc(STATE) @Nullable States state,
      @Doc(RULE) @Nullable JsonNode rule,
      @Doc(SILENCE) @Nullable Duration unreportedAfter) {
    NodeListStore.Filter filter() {
      return new NodeListStore.Filter(
          requireNonNullElse(search, ""),
          environment,
          status,
          requireNonNullElse(state, States.ACTIVE),
          requireNonNullElse(unreportedAfter, NodeListStore.UNREPORTED_AFTER).toSeconds());
    }
  }

  private record Tried(@Doc("Such as 'os.family = Debian', or in the array form.") JsonNode rule) {}

  record RulePreview(
      @Doc("In the array form.") JsonNode rule,
      @Doc("The fields that it reads.") List<String> reliesOn,
      @Doc("False if a node can enter or leave by what it says of itself.") boolean trusted,
      @Doc("How many nodes match, inactive ones too.") long matches,
      @Doc("The first hundred. /nodes takes the rule, and lists all.") List<String> nodes) {}

  private NodeEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /nodes", NODES_READ, "Lists nodes.")
            .applyingLimits()
            .command("node list")
            .lists(
                Listed.class,
                Node.class,
                (services, call, in) ->
                    nodes(services, call, in.rule).list(in.filter(), call.paging())),
        Route.of("GET /node-counts", NODES_READ, "Counts nodes by the status of their latest run.")
            .applyingLimits()
            .command("node count")
            .answers(
                Listed.class,
                NodeCounts.class,
                (services, call, in) -> nodes(services, call, in.rule).count(in.filter())),
        Route.of(
                "GET /nodes/{name}",
                NODES_READ,
                "Shows whether a node is active, and its latest run.")
            .applyingLimits()
            .command("node status NAME")
            .answers(
                Named.class,
                Node.class,
                (services, call, in) -> nodes(services, call, null).get(in.name)),
        Route.of(
                "POST /nodes/{name}/deactivate",
                NODES_WRITE,
                "Hides a node and its exported resources, until it next runs.")
            .applyingLimits()
            .command("node deactivate NAME")
            .does(
                Named.class, (services, call, in) -> writable(services, call).deactivate(in.name)),
        Route.of(
                "DELETE /nodes/{name}",
                NODES_WRITE,
                "Deletes a node's data. Its certificate stays.")
            .applyingLimits()
            .command("node delete NAME")
            .does(Named.class, (services, call, in) -> writable(services, call).delete(in.name)),
        Route.of(
                "POST /nodes/{name}/decommission",
                NODES_WRITE,
                "Revokes a node's certificate and deletes its data. It also needs certificates:write.")
            .applyingLimits()
            .command("node decommission NAME")
            .answers(Named.class, Decommissioned.class, NodeEndpoints::decommission),
        Route.of(
                "POST /rules/preview",
                NODES_READ,
                "Shows which nodes match a rule, and what it relies on.")
            .applyingLimits()
            .command("rule preview RULE")
            .answers(Tried.class, RulePreview.class, NodeEndpoints::preview));
  }

  private static NodeListStore nodes(Services services, Call call, @Nullable JsonNode rule) {
    return new NodeListStore(Scopes.readable(services, call, rule));
  }

  private static Nodes writable(Services services, Call call) {
    return Scopes.changeable(services, call, call.caller().nodes(NODES_WRITE));
  }

  private static Decommissioned decommission(Services services, Call call, Named in) {
    Caller caller = call.caller();
    NodeScope scope = caller.nodes(NODES_WRITE).and(caller.nodes(CERTIFICATES_WRITE, Space.AGENTS));
    return Scopes.changeable(services, call, scope)
        .decommission(in.name, () -> services.certificates().decommission(caller, in.name));
  }

  private static RulePreview preview(Services services, Call call, Tried in) {
    NodeListStore matching = nodes(services, call, in.rule);
    List<Field> fields = Rule.parse(in.rule).fields().distinct().toList();
    return new RulePreview(
        Rule.normalised(in.rule),
        fields.stream().map(Field::toString).toList(),
        fields.stream().allMatch(Field::isTrusted),
        matching.count(NodeListStore.Filter.NONE).total(),
        matching.list(NodeListStore.Filter.NONE, new Paging(Paging.USUAL, null)).items().stream()
            .map(Node::name)
            .toList());
  }
}
