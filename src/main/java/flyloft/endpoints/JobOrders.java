package flyloft.endpoints;

import static flyloft.access.Permission.NODES_READ;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Caller;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Paging;
import flyloft.classify.GroupTree;
import flyloft.http.Precondition;
import flyloft.jobs.JobSettings;
import flyloft.jobs.Jobs;
import flyloft.jobs.Order;
import flyloft.query.NodeScope;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The input of the endpoints that start, preview and schedule a job, and how it finds nodes. */
public final class JobOrders {
  record JobOrder(
      @Doc(JobDefinitionEndpoints.NAME) String definition,
      @Doc("Only these nodes.") @Nullable List<String> nodes,
      @Doc("Only the nodes of this group.") @Nullable String group,
      @Doc(Scopes.RULE) @Nullable JsonNode rule,
      @Doc(Scopes.QUERY) @Nullable JsonNode query,
      @Doc("A parameter or variable, as NAME=VALUE.") @Nullable List<String> set,
      @Doc("The parameters, as a JSON object.") @Nullable Map<String, JsonNode> parameters,
      @Doc("The environment variables, as a JSON object.")
          @Nullable Map<String, JsonNode> variables,
      @Doc("How many nodes run it at once.") @Nullable Integer concurrency,
      @Doc("So many nodes end before the next ones begin.") @Nullable Integer batchSize,
      @Doc("How long to wait between batches, such as 5m.") @Nullable Duration batchPause,
      @Doc("After so many failures no other node begins.") @Nullable Integer maxFailures,
      @Doc("How long to wait for nodes that are offline.") @Nullable Duration deadline) {

    Order order() {
      return new Order(
          definition,
          requireNonNullElse(parameters, Map.of()),
          requireNonNullElse(variables, Map.of()),
          requireNonNullElse(set, List.of()),
          new Order.Targets(nodes, group, rule, query),
          new Order.Pace(
              concurrency,
              batchSize,
              batchPause == null ? 0 : batchPause.toSeconds(),
              maxFailures,
              deadline == null ? null : deadline.toSeconds()));
    }
  }

  private JobOrders() {}

  public static Jobs jobs(Services services) {
    return new Jobs(
        JobSettings.from(services.settings()),
        services.database(),
        services.keyring(),
        services.inventory().secrets(),
        (caller, targets) -> find(services, caller, targets),
        services.compliance());
  }

  // Groups, rules and queries read facts, so they find only nodes that the caller may read.
  private static NodeScope find(Services services, Caller caller, Order.Targets targets) {
    Call call = new Call(caller, new Paging(1, null), Precondition.NONE, Map.of());
    NodeScope scope = Scopes.foundBy(services, call, targets.query());
    if (targets.rule() != null) {
      scope = scope.and(Scopes.of(services, call, NODES_READ, targets.rule()));
    }
    if (targets.group() != null) {
      GroupTree tree = services.classifier().tree();
      scope = scope.and(caller.nodes(NODES_READ)).and(tree.nodesOf(tree.named(targets.group())));
    }
    return scope;
  }
}
