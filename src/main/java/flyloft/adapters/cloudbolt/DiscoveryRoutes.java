package flyloft.adapters.cloudbolt;

import static flyloft.access.Permission.GROUPS_READ;
import static flyloft.access.Permission.NODES_READ;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import flyloft.api.Adapter.Admitted;
import flyloft.api.Adapter.Operation;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.endpoints.Services;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Response;
import flyloft.inventory.Submissions;
import flyloft.manifests.EnvironmentClasses;
import flyloft.manifests.PuppetClass;
import flyloft.nodes.FactListStore;
import flyloft.nodes.FactListStore.Fact;
import flyloft.nodes.Rows;
import flyloft.rules.RegexCost;
import java.util.List;

/** Facts and classes, in Puppet 3's shapes. */
record DiscoveryRoutes(Services services) {
  List<Operation> all() {
    return List.of(
        Route.of("GET /{environment}/facts/{name}", NODES_READ, "Gives a node's facts.")
            .applyingLimits()
            .adapts(this::facts),
        Route.of("GET /{environment}/resource_type/{name}", GROUPS_READ, "Shows a class.")
            .applyingLimits()
            .adapts(this::find),
        Route.of("GET /{environment}/resource_types/{search}", GROUPS_READ, "Lists classes.")
            .applyingLimits()
            .adapts(this::search));
  }

  private Response facts(Admitted call) {
    String name = Submissions.certname(call.name("name"));
    FactListStore store =
        new FactListStore(new Rows(services.queries(), call.caller().nodes(NODES_READ)));
    ObjectNode answer = Json.MAPPER.createObjectNode().put("name", name);
    ObjectNode values = answer.putObject("values");
    String cursor = null;
    do {
      Page<Fact> page =
          store.of(new FactListStore.OfNode(name, ""), new Paging(Paging.MOST, cursor));
      page.items().forEach(fact -> values.set(fact.name(), fact.value()));
      cursor = page.next();
    } while (cursor != null);
    values.remove("trusted");
    return answer(call, answer);
  }

  private Response find(Admitted call) {
    String name = call.name("name");
    return classes(call)
        .find(name)
        .map(found -> answer(call, shown(found)))
        .orElseThrow(() -> Problem.notFound("Could not find resource_type %.200s".formatted(name)));
  }

  private Response search(Admitted call) {
    Pattern pattern = pattern(call.name("search"));
    boolean wantsClasses = call.request().params().text("kind").orElse("class").equals("class");
    List<ObjectNode> found =
        classes(call).all().stream()
            .filter(each -> wantsClasses && pattern.matcher(each.name()).find())
            .map(DiscoveryRoutes::shown)
            .toList();
    if (found.isEmpty()) {
      throw Problem.notFound("Could not find instances in resource_type");
    }
    return answer(call, found);
  }

  private static Pattern pattern(String search) {
    if (RegexCost.of(search) > RegexCost.MOST) {
      throw Problem.invalid("The search is too large a regex");
    }
    try {
      return Pattern.compile(search.equals("*") ? "" : search.replaceFirst("^/(.*)/$", "$1"));
    } catch (PatternSyntaxException e) {
      throw Problem.invalid("Invalid regex '" + search + "': " + e.getDescription());
    }
  }

  private EnvironmentClasses classes(Admitted call) {
    String environment = call.name("environment");
    return services
        .manifests()
        .environment(environment)
        .orElseThrow(() -> Problem.notFound("There is no environment " + environment));
  }

  // As in the API, a default is not shown: it may be a password.
  private static ObjectNode shown(PuppetClass found) {
    ObjectNode shown =
        Json.MAPPER.createObjectNode().put("name", found.name()).put("kind", "class");
    for (PuppetClass.Parameter each : found.parameters()) {
      shown
          .withObjectProperty("parameters")
          .put(each.name(), each.defaultSource() == null ? null : "...");
    }
    return shown;
  }

  private static Response answer(Admitted call, Object data) {
    return call.request().header("accept").contains("pson")
        ? Response.of(200, "text/pson", Json.write(data))
        : Response.json(200, data);
  }
}
