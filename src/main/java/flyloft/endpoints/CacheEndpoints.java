package flyloft.endpoints;

import static flyloft.access.Permission.CACHE_READ;
import static flyloft.access.Permission.CACHE_WRITE;
import static flyloft.endpoints.Scopes.ENVIRONMENT;
import static flyloft.endpoints.Scopes.QUERY;
import static flyloft.endpoints.Scopes.RULE;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.catalog.CacheDropStore.Dropped;
import flyloft.http.Problem;
import flyloft.nodes.CacheListStore;
import flyloft.nodes.CacheListStore.CachedNode;
import flyloft.nodes.Nodes;
import flyloft.nodes.Rows;
import flyloft.query.NodeScope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /cache */
final class CacheEndpoints {
  static final String BY_RULE = RULE + " It also needs nodes:read.";

  private record Filter(
      @Doc("A part of the node's name.") @Nullable String search,
      @Doc(ENVIRONMENT) @Nullable String environment,
      @Doc(BY_RULE) @Nullable JsonNode rule) {}

  record Unwanted(
      @Doc("Only this node's.") @Nullable String node,
      @Doc(ENVIRONMENT) @Nullable String environment,
      @Doc(BY_RULE) @Nullable JsonNode rule,
      @Doc(QUERY + " It also needs nodes:read.") @Nullable JsonNode query,
      @Doc("Every one that you may drop.") @Nullable Boolean all,
      @Doc("Only says what would be dropped.") @Nullable Boolean dryRun) {
    Unwanted {
      boolean unfiltered = node == null && environment == null && rule == null && query == null;
      if (unfiltered != Boolean.TRUE.equals(all)) {
        throw Problem.invalid(
            "Give any of 'node', 'environment', 'rule' and 'query', or else 'all'");
      }
    }
  }

  private CacheEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /cache", CACHE_READ, "Lists the nodes that have cached catalogs.")
            .applyingLimits()
            .command("cache list")
            .lists(Filter.class, CachedNode.class, CacheEndpoints::list),
        Route.of("POST /cache/drop", CACHE_WRITE, "Drops cached catalogs, on every server.")
            .applyingLimits()
            .command("cache drop")
            .answers(Unwanted.class, Dropped.class, CacheEndpoints::drop));
  }

  private static Page<CachedNode> list(Services services, Call call, Filter in) {
    Rows rows = new Rows(services.queries(), Scopes.of(services, call, CACHE_READ, in.rule));
    return new CacheListStore(rows)
        .list(
            new CacheListStore.Filter(requireNonNullElse(in.search, ""), in.environment),
            call.paging());
  }

  private static Dropped drop(Services services, Call call, Unwanted in) {
    NodeScope scope = Scopes.of(services, call, CACHE_WRITE, in.rule);
    if (in.rule != null) {
      // While a drop runs, every compile waits before its catalog is cached.
      scope = new Rows(services.queries(), scope).settled();
    }
    Nodes nodes =
        Scopes.changeable(services, call, scope.and(Scopes.foundBy(services, call, in.query)));
    return Boolean.TRUE.equals(in.dryRun)
        ? nodes.rehearseDrop(in.node, in.environment)
        : nodes.dropCached(in.node, in.environment, in.rule, in.query);
  }
}
