package flyloft.impact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.api.Api;
import flyloft.http.Json;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** A few nodes in an environment of their own. Each goes by its role, which begins its certname. */
final class Fleet {
  final String id = UUID.randomUUID().toString().substring(0, 8);
  final String environment = "impact_" + id;

  private final Sandbox sandbox;
  private final List<String> roles;
  private final Map<String, String> code = new HashMap<>();
  private int branches;

  Fleet(Sandbox sandbox, String... roles) {
    this.sandbox = sandbox;
    this.roles = List.of(roles);
  }

  String certname(String role) {
    return role + "-" + id + ".example.test";
  }

  static String role(JsonNode certname) {
    return certname.asText().replaceFirst("-.*", "");
  }

  /** Changes the nodes' own environment. */
  void deploy(Map<String, String> files) {
    code.putAll(files);
    files.forEach((path, text) -> sandbox.writeCode(environment, path, text));
  }

  /** A copy of their environment with these changes. */
  String branch(Map<String, String> files) {
    String name = environment + "_fix" + ++branches;
    code.forEach((path, text) -> sandbox.writeCode(name, path, text));
    files.forEach((path, text) -> sandbox.writeCode(name, path, text));
    return name;
  }

  Reply ask(String role) {
    return sandbox.admin().send(call(role));
  }

  private Call call(String role) {
    ObjectNode facts = AgentCalls.facts(certname(role)).put("part", role).put("fleet", id);
    return AgentCalls.catalog(certname(role), facts, environment, UUID.randomUUID());
  }

  /**
   * Each node asks as its agent would, so that its catalog is cached and its exports are stored.
   */
  void run() {
    roles.forEach(role -> ask(role).orThrow());
  }

  /** Each node's resources and edges, compiled by Puppet without the cache or the tracer. */
  Map<String, String> compileAll() {
    Map<String, String> catalogs = new TreeMap<>();
    for (String role : roles) {
      Call call = call(role);
      JsonNode catalog =
          sandbox
              .admin()
              .send(new Call("POST", call.target() + "&fresh=1", call.headers(), call.body()))
              .orThrow()
              .json();
      catalog.path("resources").forEach(it -> ((ObjectNode) it).remove(List.of("file", "line")));
      catalogs.put(role, catalog.path("resources").toString() + catalog.path("edges"));
    }
    return catalogs;
  }

  JsonNode api(String method, String path, Object body) {
    Call call = Call.of(method, Api.ROOT + path);
    Reply reply =
        sandbox
            .admin()
            .send(body == null ? call : call.withBody("application/json", Json.write(body)))
            .orThrow();
    return reply.status() == 204 ? null : reply.json();
  }

  /** The report of an analysis of these nodes. */
  JsonNode analyse(Map<String, Object> change) {
    Map<String, Object> body = new HashMap<>(change);
    body.put("from", environment);
    String path = "/impact/" + api("POST", "/impact", body).path("id");
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(200))
        .until(() -> api("GET", path, null).hasNonNull("finished_at"));
    JsonNode report = api("GET", path + "/report", null);
    assertThat(report.at("/run/state").asText()).as("%s", report).isEqualTo("finished");
    return report;
  }
}
