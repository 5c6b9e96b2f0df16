package flyloft.endpoints;

import static flyloft.access.Permission.CACHE_READ;
import static flyloft.access.Permission.NODES_READ;
import static flyloft.endpoints.Scopes.ENVIRONMENT;
import static flyloft.endpoints.Scopes.NODE;
import static java.util.Objects.requireNonNullElse;

import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.catalog.CacheExplanation;
import flyloft.catalog.CompileCostStore;
import flyloft.catalog.CompileCostStore.CompileCost;
import flyloft.catalog.CompileCostStore.Measure;
import flyloft.catalog.CompileHistory;
import flyloft.http.Problem;
import flyloft.nodes.Rows;
import flyloft.query.NodeScope;
import flyloft.secrets.Redactor;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why catalogs are compiled: for one node, and for the fleet. */
final class ExplainEndpoints {
  static final String PERIOD = "Such as 1h or 7d, which is the most. The default is 24h.";

  private static final int MOST_CAUSES = 50;

  private record Asked(
      @Doc(NODE) String node,
      @Doc("The default is that of its latest catalog.") @Nullable String environment) {}

  private record Period(
      @Doc(PERIOD) @Nullable Duration last,
      @Doc(ENVIRONMENT) @Nullable String environment,
      @Doc("Sorts by time, the default, or by compiles.") @Nullable Measure by) {}

  private ExplainEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of(
                "GET /cache/nodes/{node}",
                CACHE_READ,
                "Says why a node was last compiled, and what its catalog depends on.")
            .applyingLimits()
            .command("cache explain NODE")
            .answers(Asked.class, CacheExplanation.class, ExplainEndpoints::explain),
        Route.of("GET /cache/top", CACHE_READ, "Lists the 50 costliest causes of compiles.")
            .command("cache top")
            .lists(Period.class, CompileCost.class, ExplainEndpoints::top));
  }

  /** The names of Hiera's files give facts away, so it takes nodes:read too. */
  private static CacheExplanation explain(Services services, Call call, Asked in) {
    NodeScope scope = call.caller().nodes(CACHE_READ).and(call.caller().nodes(NODES_READ));
    new Rows(services.queries(), scope).requireNode(in.node);
    String where = in.environment == null ? "" : " in %.255s".formatted(in.environment);
    return new CompileHistory(
            services.database(), services.keyring(), services.inventory().secrets())
        .explain(scope, in.node, in.environment)
        .orElseThrow(
            () -> Problem.notFound("The cache has seen no compile for " + in.node + where));
  }

  private static Page<CompileCost> top(Services services, Call call, Period in) {
    Duration period = requireNonNullElse(in.last, Duration.ofDays(1));
    Measure measure = requireNonNullElse(in.by, Measure.TIME);
    int limit = Math.min(call.paging().limit(), MOST_CAUSES);
    Redactor redactor = services.inventory().secrets().current().redactor();
    List<CompileCost> costs =
        services
            .queries()
            .read(db -> CompileCostStore.top(db, period, in.environment, measure, limit));
    return new Page<>(costs.stream().map(cost -> cost.redacted(redactor)).toList(), null);
  }
}
