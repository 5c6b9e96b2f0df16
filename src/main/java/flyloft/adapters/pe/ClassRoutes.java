package flyloft.adapters.pe;

import static flyloft.access.Permission.GROUPS_READ;
import static flyloft.access.Permission.GROUPS_WRITE;
import static flyloft.adapters.pe.GroupRoutes.ROOT;
import static flyloft.adapters.pe.GroupRoutes.route;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.api.Adapter.Admitted;
import flyloft.api.Adapter.Operation;
import flyloft.api.Route;
import flyloft.audit.AuditStore;
import flyloft.endpoints.Services;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Response;
import flyloft.manifests.PuppetClass;
import flyloft.secrets.Redactor;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Environments and their classes. They are read from the disk for each request. */
record ClassRoutes(Services services) {
  List<Operation> all() {
    String one = "/environments/{environment}";
    return List.of(
        route("GET", "/environments", GROUPS_READ, "Lists environments.")
            .adapts(call -> Response.json(200, environments().stream().map(this::shown).toList())),
        route("GET", one, GROUPS_READ, "Shows an environment.")
            .adapts(call -> Response.json(200, shown(known(call)))),
        Route.of("PUT " + ROOT + one, GROUPS_WRITE, "Announces an environment.")
            .adapts(this::announce),
        route("GET", "/classes", GROUPS_READ, "Lists every environment's classes.")
            .adapts(call -> classes(services.manifests().environmentNames())),
        route("GET", one + "/classes", GROUPS_READ, "Lists an environment's classes.")
            .adapts(call -> classes(List.of(known(call)))),
        route("GET", one + "/classes/{class}", GROUPS_READ, "Shows a class.")
            .adapts(this::oneClass),
        Route.of(
                "POST " + ROOT + "/update-classes", GROUPS_WRITE, "Forgets announced environments.")
            .adapts(this::update),
        route("GET", "/last-class-update", GROUPS_READ, "Gives the present time.")
            .adapts(
                call ->
                    Response.json(
                        200, Map.of("last_update", Instant.now().truncatedTo(ChronoUnit.MILLIS)))));
  }

  private Set<String> environments() {
    Set<String> names = new TreeSet<>(services.manifests().environmentNames());
    names.addAll(services.database().query(EnvironmentStore::announced));
    return names;
  }

  private String known(Admitted call) {
    String name = call.name("environment");
    if (!environments().contains(name)) {
      throw Problem.notFound("There is no environment '%.255s'".formatted(name));
    }
    return name;
  }

  private Map<String, Object> shown(String environment) {
    return Map.of("name", environment, "sync_succeeded", true);
  }

  private Response announce(Admitted call) {
    String name = call.name("environment");
    if (!name.matches("\\w{1,255}")) {
      throw Problem.invalid("An environment's name has letters, digits and underscores");
    }
    services
        .database()
        .inTransaction(
            tx -> {
              if (EnvironmentStore.announce(tx, name)) {
                AuditStore.add(tx, call.caller().actor(), "environment.announce", name);
              }
            });
    return Response.json(201, shown(name));
  }

  private Response update(Admitted call) {
    String only = call.request().params().text("environment").orElse("");
    services
        .database()
        .inTransaction(
            tx -> {
              for (String name : EnvironmentStore.announced(tx)) {
                if ((only.isEmpty() || only.equals(name)) && EnvironmentStore.forget(tx, name)) {
                  AuditStore.add(tx, call.caller().actor(), "environment.forget", name);
                }
              }
            });
    return Response.empty(201);
  }

  private Response classes(List<String> environments) {
    List<ObjectNode> all = new ArrayList<>();
    for (String environment : environments) {
      services
          .manifests()
          .environment(environment)
          .ifPresent(code -> code.all().forEach(found -> all.add(shownClass(environment, found))));
    }
    return Response.json(200, all);
  }

  private Response oneClass(Admitted call) {
    String environment = known(call);
    String name = call.name("class");
    return services
        .manifests()
        .environment(environment)
        .flatMap(code -> code.find(name))
        .map(found -> Response.json(200, shownClass(environment, found)))
        .orElseThrow(() -> Problem.notFound("There is no class '%.255s'".formatted(name)));
  }

  // Null says that a parameter is required. A default may be a password.
  private static ObjectNode shownClass(String environment, PuppetClass found) {
    ObjectNode json =
        Json.MAPPER.createObjectNode().put("name", found.name()).put("environment", environment);
    ObjectNode parameters = json.putObject("parameters");
    found
        .parameters()
        .forEach(
            it -> parameters.put(it.name(), it.defaultSource() == null ? null : Redactor.MARKER));
    return json;
  }
}
