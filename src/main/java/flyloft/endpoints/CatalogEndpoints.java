package flyloft.endpoints;

import static flyloft.access.Permission.NODES_READ;
import static flyloft.endpoints.Scopes.ENVIRONMENT;
import static flyloft.endpoints.Scopes.RULE;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.endpoints.NodeEndpoints.Named;
import flyloft.nodes.CatalogListStore;
import flyloft.nodes.CatalogListStore.CatalogChange;
import flyloft.nodes.CatalogListStore.NodeCatalog;
import flyloft.nodes.CatalogListStore.NodeResource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /resources, and a node's catalog. */
final class CatalogEndpoints {
  private record Filter(
      @Doc("Only this node's, even if it is inactive.") @Nullable String node,
      @Doc(ENVIRONMENT) @Nullable String environment,
      @Doc("Such as File, in any case.") @Nullable String type,
      @Doc("The exact title.") @Nullable String title,
      @Doc("One of its tags.") @Nullable String tag,
      @Doc("Only those that are exported, or only the others.") @Nullable Boolean exported,
      @Doc(RULE) @Nullable JsonNode rule) {}

  private CatalogEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /nodes/{name}/catalog", NODES_READ, "Shows a node's latest catalog.")
            .applyingLimits()
            .command("node catalog NAME")
            .answers(
                Named.class,
                NodeCatalog.class,
                (services, call, in) -> catalogs(services, call, null).of(in.name())),
        Route.of(
                "GET /nodes/{name}/catalog-changes",
                NODES_READ,
                "Lists how a node's catalog changed, the newest first.")
            .applyingLimits()
            .command("node catalog-changes NAME")
            .lists(
                Named.class,
                CatalogChange.class,
                (services, call, in) ->
                    catalogs(services, call, null).changes(in.name(), call.paging())),
        Route.of("GET /resources", NODES_READ, "Lists the resources in active nodes' catalogs.")
            .applyingLimits()
            .command("resource list")
            .lists(Filter.class, NodeResource.class, CatalogEndpoints::resources));
  }

  private static CatalogListStore catalogs(Services services, Call call, @Nullable JsonNode rule) {
    return new CatalogListStore(Scopes.readable(services, call, rule));
  }

  private static Page<NodeResource> resources(Services services, Call call, Filter in) {
    CatalogListStore.Filter filter =
        new CatalogListStore.Filter(
            in.node, in.environment, in.type, in.title, in.tag, in.exported);
    return catalogs(services, call, in.rule).resources(filter, call.paging());
  }
}
