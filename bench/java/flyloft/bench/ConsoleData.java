package flyloft.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Api;
import flyloft.sandbox.Call;
import flyloft.sandbox.Sandbox;

/** What the console's pages show besides nodes. */
final class ConsoleData {
  private ConsoleData() {}

  static void add(Sandbox sandbox) {
    send(sandbox, "POST /groups", "{'name': 'web', 'rule': 'name ~ ^web'}");
    send(sandbox, "PUT /hiera/value", "{'level': 'common', 'key': 'bench::size', 'value': 1}");
    send(sandbox, "PUT /job-definitions/puppet", "{'kind': 'puppet', 'user': 'root'}");
  }

  /** The token of a new user, who may do all, or with a rule may read the nodes that match it. */
  static String user(Sandbox sandbox, String name, String rule) {
    String grant =
        rule.isEmpty()
            ? "{'permission': '*'}"
            : "{'permission': 'nodes:read', 'rule': '" + rule + "'}";
    send(sandbox, "POST /teams", "{'name': '" + name + "'}");
    send(sandbox, "POST /teams/" + name + "/grants", grant);
    send(sandbox, "POST /users", "{'name': '%s', 'teams': ['%1$s']}".formatted(name));
    return send(sandbox, "POST /tokens", "{'user': '" + name + "'}").path("secret").asText();
  }

  private static JsonNode send(Sandbox sandbox, String line, String body) {
    String[] parts = line.split(" ");
    Call call =
        Call.of(parts[0], Api.ROOT + parts[1])
            .withBody("application/json", body.replace('\'', '"').getBytes(UTF_8));
    return sandbox.admin().send(call).orThrow().json();
  }
}
