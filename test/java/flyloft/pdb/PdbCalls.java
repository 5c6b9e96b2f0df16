package flyloft.pdb;

import flyloft.http.Json;
import flyloft.sandbox.Call;
import java.time.Instant;
import java.util.Map;

/** Requests as PuppetDB's clients make them. */
final class PdbCalls {
  static final String JSON = "application/json";

  private PdbCalls() {}

  static String factsPayload(String certname, Instant at, String values) {
    return """
        {"certname": "%s", "environment": "pdb", "producer": "puppet.example.test",
         "producer_timestamp": "%s", "values": %s}"""
        .formatted(certname, at, values);
  }

  static Call command(String name, int version, String certname, String payload) {
    String target = "/pdb/cmd/v1?command=%s&version=%d&certname=%s";
    return Call.post(target.formatted(name, version, certname), JSON, payload);
  }

  static Call facts(String certname, String values) {
    return command("replace_facts", 5, certname, factsPayload(certname, Instant.now(), values));
  }

  static Call withParameter(Call call, String parameter) {
    return new Call(call.method(), call.target() + "&" + parameter, call.headers(), call.body());
  }

  static Call admin(String command, String payload) {
    return Call.post(
        "/pdb/admin/v1/cmd",
        JSON,
        "{\"command\": \"%s\", \"version\": 1, \"payload\": %s}".formatted(command, payload));
  }

  /** {@code query} is PQL, or an AST made of lists. */
  static Call query(String route, Object query) {
    return Call.of("POST", "/pdb/query/v4" + route)
        .withBody(JSON, Json.write(Map.of("query", query)));
  }
}
