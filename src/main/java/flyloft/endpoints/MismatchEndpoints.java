package flyloft.endpoints;

import static flyloft.access.Permission.CACHE_READ;
import static flyloft.access.Permission.NODES_READ;

import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.catalog.Mismatch;
import flyloft.catalog.Mismatches;
import flyloft.nodes.Rows;
import flyloft.query.NodeScope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /cache/mismatches */
final class MismatchEndpoints {
  private record Filter(@Doc("Only this node's.") @Nullable String node) {}

  private record Numbered(@Doc("The mismatch's id.") long id) {}

  private MismatchEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of(
                "GET /cache/mismatches",
                CACHE_READ,
                "Lists cached catalogs that differed from a fresh compile, the newest first.")
            .applyingLimits()
            .command("cache mismatch list")
            .lists(Filter.class, Mismatch.class, MismatchEndpoints::list),
        Route.of(
                "GET /cache/mismatches/{id}",
                CACHE_READ,
                "Shows how a fresh compile differed. It also needs nodes:read.")
            .applyingLimits()
            .command("cache mismatch show ID")
            .answers(Numbered.class, Mismatch.Details.class, MismatchEndpoints::show));
  }

  private static Page<Mismatch> list(Services services, Call call, Filter in) {
    NodeScope named = in.node == null ? NodeScope.ALL : NodeScope.named(List.of(in.node));
    NodeScope scope = settled(services, call.caller().nodes(CACHE_READ)).and(named);
    Paging paging = call.paging();
    long below = paging.after(Long::parseLong, Long.MAX_VALUE);
    return paging.page(mismatches(services).list(scope, below, paging.rows()), Mismatch::id);
  }

  private static Mismatch.Details show(Services services, Call call, Numbered in) {
    NodeScope scope = call.caller().nodes(CACHE_READ).and(call.caller().nodes(NODES_READ));
    return mismatches(services).get(settled(services, scope), in.id);
  }

  // A caller's rule runs on the pool for queries.
  private static NodeScope settled(Services services, NodeScope scope) {
    return scope.isAll() ? scope : new Rows(services.queries(), scope).settled();
  }

  private static Mismatches mismatches(Services services) {
    return new Mismatches(services.database(), services.keyring(), services.inventory().secrets());
  }
}
