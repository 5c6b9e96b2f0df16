package flyloft.endpoints;

import static flyloft.access.Permission.CACHE_READ;
import static flyloft.access.Permission.GROUPS_READ;
import static flyloft.access.Permission.NODES_READ;
import static flyloft.access.Permission.SIGNED_IN;
import static flyloft.endpoints.NodeEndpoints.SILENCE;
import static flyloft.endpoints.NodeEndpoints.STATE;
import static flyloft.endpoints.Scopes.ENVIRONMENT;
import static flyloft.endpoints.Scopes.RULE;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import flyloft.catalog.CacheCountStore;
import flyloft.catalog.CacheCountStore.CacheSummary;
import flyloft.classify.GroupRights;
import flyloft.http.Problem;
import flyloft.nodes.FactListStore;
import flyloft.nodes.FactListStore.Fact;
import flyloft.nodes.FailureStore;
import flyloft.nodes.FailureStore.FailureSummary;
import flyloft.nodes.Node;
import flyloft.nodes.NodeListStore;
import flyloft.nodes.NodeListStore.States;
import flyloft.nodes.NodeTableStore;
import flyloft.nodes.NodeTableStore.NodeRow;
import flyloft.nodes.ReportListStore;
import flyloft.nodes.ReportListStore.DayOfRuns;
import flyloft.nodes.Rows;
import flyloft.query.NodeScope;
import flyloft.query.Queries;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fleet at a glance: what dashboards ask for. */
final class SummaryEndpoints {
  private static final int MOST_DAYS = 100;

  private record Tabled(
      @Doc(NodeEndpoints.SEARCH) @Nullable String search,
      @Doc(ENVIRONMENT) @Nullable String environment,
      @Doc(NodeEndpoints.STATUS) Node.@Nullable Status status,
      @Doc(STATE) @Nullable States state,
      @Doc(RULE) @Nullable JsonNode rule,
      @Doc(SILENCE) @Nullable Duration unreportedAfter,
      @Doc("Only the nodes of this group. It also needs groups:read.") @Nullable String group,
      @Doc("A fact to show, such as os.family.") @Nullable List<String> facts,
      @Doc("name, status, environment, report_at or facts.PATH. A minus before it reverses.")
          @Nullable String sort) {}

  private record Failing(
      @Doc(RULE) @Nullable JsonNode rule, @Doc(SILENCE) @Nullable Duration unreportedAfter) {}

  private record Days(
      @Doc("How many days, with today. The default is 14.") @Nullable Integer days,
      @Doc(RULE) @Nullable JsonNode rule) {}

  private record Searched(@Doc(FactEndpoints.SEARCH) @Nullable String search) {}

  private record Period(@Doc(ExplainEndpoints.PERIOD) @Nullable Duration last) {}

  record QueryEntity(String name, List<String> fields) {}

  private SummaryEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /node-table", NODES_READ, "Lists nodes with some facts, in a chosen order.")
            .applyingLimits()
            .command("node table")
            .lists(Tabled.class, NodeRow.class, SummaryEndpoints::table),
        Route.of("GET /failures", NODES_READ, "Groups the nodes that are failing by the cause.")
            .applyingLimits()
            .command("node failures")
            .answers(Failing.class, FailureSummary.class, SummaryEndpoints::failures),
        Route.of("GET /report-counts", NODES_READ, "Counts each day's runs by how they went.")
            .applyingLimits()
            .command("report count")
            .lists(Days.class, DayOfRuns.class, SummaryEndpoints::runs),
        Route.of("GET /fact-examples", NODES_READ, "Lists facts, each with one node's value.")
            .applyingLimits()
            .command("fact examples")
            .lists(
                Searched.class,
                Fact.class,
                (services, call, in) ->
                    new FactListStore(Scopes.readable(services, call, null))
                        .examples(requireNonNullElse(in.search, ""), call.paging())),
        Route.of("GET /query/entities", SIGNED_IN, "Lists what PQL can ask for, all at once.")
            .lists(Nothing.class, QueryEntity.class, (services, call, in) -> entities()),
        Route.of("GET /cache/summary", CACHE_READ, "Counts hits and compiles on all servers.")
            .command("cache summary")
            .answers(Period.class, CacheSummary.class, SummaryEndpoints::cache));
  }

  private static Page<NodeRow> table(Services services, Call call, Tabled in) {
    NodeScope scope = Scopes.of(services, call, NODES_READ, in.rule);
    if (in.group != null) {
      call.caller().requireSome(GROUPS_READ);
      GroupRights rights = GroupEndpoints.rights(services, call);
      scope = scope.and(rights.tree().nodesOf(rights.readable(in.group)));
    }
    NodeListStore.Filter filter =
        new NodeEndpoints.Listed(
                in.search, in.environment, in.status, in.state, null, in.unreportedAfter)
            .filter();
    return new NodeTableStore(new Rows(services.queries(), scope))
        .list(
            filter,
            requireNonNullElse(in.facts, List.of()),
            requireNonNullElse(in.sort, "name"),
            call.paging());
  }

  private static FailureSummary failures(Services services, Call call, Failing in) {
    Duration silence = requireNonNullElse(in.unreportedAfter, NodeListStore.UNREPORTED_AFTER);
    return new FailureStore(Scopes.readable(services, call, in.rule))
        .summary(new FailureStore.Silence(silence.toSeconds()));
  }

  private static Page<DayOfRuns> runs(Services services, Call call, Days in) {
    int days = requireNonNullElse(in.days, 14);
    if (days < 1 || days > MOST_DAYS) {
      throw Problem.invalid("'days' must be 1 to " + MOST_DAYS);
    }
    return new ReportListStore(Scopes.readable(services, call, in.rule))
        .count(new ReportListStore.LastDays(days), call.paging());
  }

  private static Page<QueryEntity> entities() {
    List<QueryEntity> entities = new ArrayList<>();
    Queries.entities().forEach((name, fields) -> entities.add(new QueryEntity(name, fields)));
    return new Page<>(entities, null);
  }

  private static CacheSummary cache(Services services, Call call, Period in) {
    Duration period = requireNonNullElse(in.last, Duration.ofDays(1));
    return services.queries().read(db -> CacheCountStore.summary(db, period));
  }
}
