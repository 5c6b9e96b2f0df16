package flyloft.endpoints;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Permission;
import flyloft.api.Api;
import flyloft.api.Endpoint;
import flyloft.api.Route;
import flyloft.catalog.Scratch;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.net.URI;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The API behind a real Jetty and auth.conf. */
class ApiIT {
  private final Sandbox sandbox = Sandboxes.flyloft();
  private final String token = sandbox.env("ADMIN_TOKEN");
  private final String name = "api-" + UUID.randomUUID();
  private final String node = name + ".example.test";

  private static Call with(String token, Call call) {
    return call.withHeader("Authorization", "Bearer " + token);
  }

  /** In {@code body}, an apostrophe stands for a double quote. */
  private JsonNode post(String path, String body) {
    Call call = Call.post(Api.ROOT + path, "application/json", body.replace('\'', '"'));
    return sandbox.anonymous().send(with(token, call)).orThrow().json();
  }

  @Test
  void everyRouteRefusesStrangersAndAgents() {
    for (Caller stranger : List.of(sandbox.anonymous(), sandbox.node(node))) {
      try (Connection connection = stranger.connect()) {
        for (Endpoint<Services> endpoint : Endpoints.all()) {
          Route route = endpoint.route();
          if (route.permission() != Permission.ANYONE) {
            Call call =
                Call.of(route.method(), Api.ROOT + route.path().replaceAll("\\{\\w+}", "1"));
            assertThat(connection.send(call).status()).as(call.toString()).isEqualTo(401);
          }
        }
      }
    }
  }

  @Test
  void theOpenRulesLeadToNoOtherService() {
    for (String root : List.of(Api.ROOT + "/@/@/@", "/pdb/@")) {
      for (String up : List.of("..", "%2e%2E", ".%2e", "..;x", "%252e%252e", "%u002e%u002E")) {
        for (String other :
            List.of("/flyloft/metrics", "/metrics/v2/list", "/puppet/v3/environments")) {
          String target = root.replace("@", up) + other;
          assertThat(sandbox.anonymous().get(target).status()).as(target).isIn(400, 403, 404);
        }
      }
    }
  }

  @Test
  void theAdministratorIsKnownByTokenAndByCertificate() {
    Call me = Call.get(Api.ROOT + "/me");

    assertThat(Stream.of(sandbox.anonymous().send(with(token, me)), sandbox.admin().send(me)))
        .allSatisfy(
            reply -> assertThat(reply.orThrow().json().path("user").asText()).isEqualTo("admin"));
    assertThat(sandbox.admin().get(Api.ROOT + "/nodes/a%2Fb").text()).contains("about node a/b");
    assertThat(sandbox.log("server1-access") + sandbox.log("server1")).doesNotContain(token);
  }

  @Test
  void aUsersRevokedCertificateIsRefusedOnAnOpenConnection() {
    post("/users", "{'name': '%s', 'certname': '%s'}".formatted(name, node));
    Call me = Call.get(Api.ROOT + "/me");

    try (Connection open = sandbox.node(node).connect()) {
      open.send(me).orThrow();
      post("/nodes/" + node + "/decommission", "{}");

      assertThat(open.send(me).text()).contains("has been revoked");
    }
  }

  @Test
  void aLimitedTokenQueriesItsNodeAndACommandDropsItsCatalog() {
    String environment = new Scratch(sandbox, Scratch.show("1")).environment;
    Call catalog = AgentCalls.catalog(node, AgentCalls.facts(node), environment, UUID.randomUUID());
    sandbox
        .node("other-" + node)
        .send(
            AgentCalls.catalog(
                "other-" + node, AgentCalls.facts("other-" + node), environment, UUID.randomUUID()))
        .orThrow();
    sandbox.node(node).send(catalog).orThrow();
    post("/teams", "{'name': '%s'}".formatted(name));
    post(
        "/teams/" + name + "/grants",
        "{'permission': 'nodes:read', 'rule': 'trusted.certname = %s'}".formatted(node));
    post("/users", "{'name': '%s', 'teams': ['%s']}".formatted(name, name));
    String limited = post("/tokens", "{'user': '%s'}".formatted(name)).path("secret").asText();

    for (Caller port :
        List.of(sandbox.anonymous(), sandbox.anonymous().at(URI.create(sandbox.env("PDB_URL"))))) {
      Call nodes = Call.get("/pdb/query/v4/nodes");
      assertThat(port.send(with(limited, nodes)).orThrow().json().findValuesAsText("certname"))
          .containsExactly(node);
      assertThat(port.send(nodes).status()).isEqualTo(403);
    }
    assertThat(sandbox.node(node).send(catalog).cacheVerdict()).isEqualTo("hit");
    assertThat(sandbox.cli("flyloft", "cache", "drop", "--node", node, "--json").orThrow().output())
        .contains("\"catalogs\" : 1");
    assertThat(sandbox.node(node).send(catalog).cacheVerdict()).isEqualTo("miss; reason=new");
    assertThat(
            sandbox
                .cli("flyloft", "node", "list", "--search", "other-" + name, "--fields", "name")
                .orThrow()
                .output())
        .contains("other-" + node);
  }
}
