package flyloft.endpoints;

import static flyloft.access.Permission.HIERA_READ;
import static flyloft.endpoints.Scopes.NODE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Route;
import flyloft.hiera.KeyAccess;
import flyloft.hiera.lookup.HieraExplanation;
import flyloft.hiera.lookup.Trial;
import flyloft.hiera.lookup.Variables;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.nodes.Node;
import flyloft.nodes.NodeListStore;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** /hiera/explain and /hiera/lookup */
final class HieraLookupEndpoints {
  static final String KEY = "The key, as lookup() takes it: dots lead into its value.";
  static final String MERGE =
      "first, unique, hash, deep, or a hash with 'strategy' and its options. By default, the"
          + " key's own.";
  static final String VARIABLES = "Top-scope variables that manifests set, as a hash.";

  private record OfNode(
      @Doc(NODE + " It also needs nodes:read.") String node,
      @Doc(KEY) String key,
      @Doc(MERGE) @Nullable JsonNode merge,
      @Doc(VARIABLES) @Nullable JsonNode variables) {}

  private record WithFacts(
      @Doc(KEY) String key,
      @Doc(MERGE) @Nullable JsonNode merge,
      @Doc("The facts, as a hash.") @Nullable JsonNode facts,
      @Doc("What $trusted holds, as a hash.") @Nullable JsonNode trusted,
      @Doc(VARIABLES) @Nullable JsonNode variables) {}

  private HieraLookupEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /hiera/explain", HIERA_READ, "Explains what a node gets for a key.")
            .applyingLimits()
            .command("hiera explain NODE KEY")
            .answers(OfNode.class, HieraExplanation.class, HieraLookupEndpoints::explain),
        Route.of("POST /hiera/lookup", HIERA_READ, "Tries a lookup with facts of your choice.")
            .applyingLimits()
            .command("hiera lookup KEY")
            .answers(WithFacts.class, HieraExplanation.class, HieraLookupEndpoints::lookup));
  }

  private static HieraExplanation explain(Services services, Call call, OfNode in) {
    Node node = new NodeListStore(Scopes.readable(services, call, null)).get(in.node);
    ExplainedNode explained = new ExplainedNode(services, call.caller(), node);
    Variables variables = explained.variables(hash("variables", in.variables));
    return attempt(services, call, variables, in.key, in.merge).noting(explained.notes(in.key));
  }

  private static HieraExplanation lookup(Services services, Call call, WithFacts in) {
    Variables variables =
        new Variables(
            hash("facts", in.facts),
            hash("trusted", in.trusted),
            hash("variables", in.variables),
            Map.of());
    return attempt(services, call, variables, in.key, in.merge);
  }

  private static HieraExplanation attempt(
      Services services, Call call, Variables variables, String key, @Nullable JsonNode merge) {
    if (merge != null
        && !Set.of("first", "unique", "hash", "deep")
            .contains((merge.isObject() ? merge.path("strategy") : merge).asText())) {
      throw Problem.invalid("The strategy in 'merge' must be first, unique, hash or deep");
    }
    return new Trial(
            services.hiera().snapshots().current(),
            variables,
            name -> KeyAccess.require(call.caller(), HIERA_READ, name))
        .explain(key, merge)
        .redacted(services.inventory().secrets().current().redactor());
  }

  private static ObjectNode hash(String name, @Nullable JsonNode given) {
    if (given != null && !given.isObject()) {
      throw Problem.invalid("'" + name + "' must be a hash, such as {\"role\": \"web\"}");
    }
    return given == null ? Json.MAPPER.createObjectNode() : (ObjectNode) given;
  }
}
