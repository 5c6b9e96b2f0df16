package flyloft.endpoints;

import static flyloft.access.Permission.NODES_READ;
import static flyloft.endpoints.Scopes.ENVIRONMENT;
import static flyloft.endpoints.Scopes.NODE;
import static flyloft.endpoints.Scopes.RULE;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Route;
import flyloft.nodes.FactListStore;
import flyloft.nodes.FactListStore.Fact;
import flyloft.nodes.FactListStore.FactChange;
import flyloft.nodes.FactListStore.FactName;
import flyloft.nodes.FactListStore.FactValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /facts, and a node's facts. */
final class FactEndpoints {
  static final String SEARCH = "A part of the fact's name.";

  private record OfNode(@Doc(NODE) String name, @Doc(SEARCH) @Nullable String search) {
    FactListStore.OfNode filter() {
      return new FactListStore.OfNode(name, requireNonNullElse(search, ""));
    }
  }

  private record OfFleet(
      @Doc(SEARCH) @Nullable String search,
      @Doc(ENVIRONMENT) @Nullable String environment,
      @Doc(RULE) @Nullable JsonNode rule) {
    FactListStore.OfFleet filter() {
      return new FactListStore.OfFleet(environment, requireNonNullElse(search, ""));
    }
  }

  private record OfFact(
      @Doc("Such as os.family. Put a key that holds a dot in double quotes.") String fact,
      @Doc(ENVIRONMENT) @Nullable String environment,
      @Doc(RULE) @Nullable JsonNode rule) {}

  private FactEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /nodes/{name}/facts", NODES_READ, "Lists a node's facts.")
            .applyingLimits()
            .command("node facts NAME")
            .lists(
                OfNode.class,
                Fact.class,
                (services, call, in) -> facts(services, call, null).of(in.filter(), call.paging())),
        Route.of(
                "GET /nodes/{name}/fact-changes",
                NODES_READ,
                "Lists how a node's facts changed, the newest first.")
            .applyingLimits()
            .command("node fact-changes NAME")
            .lists(
                OfNode.class,
                FactChange.class,
                (services, call, in) ->
                    facts(services, call, null).changes(in.filter(), call.paging())),
        Route.of("GET /facts", NODES_READ, "Lists facts, and how many active nodes have each.")
            .applyingLimits()
            .command("fact list")
            .lists(
                OfFleet.class,
                FactName.class,
                (services, call, in) ->
                    facts(services, call, in.rule).names(in.filter(), call.paging())),
        Route.of(
                "GET /facts/{fact}/values",
                NODES_READ,
                "Lists a fact's values, and how many active nodes have each.")
            .applyingLimits()
            .command("fact values FACT")
            .lists(
                OfFact.class,
                FactValue.class,
                (services, call, in) ->
                    facts(services, call, in.rule).values(in.fact, in.environment, call.paging())));
  }

  private static FactListStore facts(Services services, Call call, @Nullable JsonNode rule) {
    return new FactListStore(Scopes.readable(services, call, rule));
  }
}
