package flyloft.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Api;
import flyloft.console.SampleWork;
import flyloft.sandbox.Call;
import flyloft.sandbox.Sandbox;

/** What the console's pages show besides nodes. */
final class ConsoleData {
  private ConsoleData() {}

  static void add(Sandbox sandbox) {
    for (String request : SampleWork.requests()) {
      String[] parts = request.split(" ", 3);
      send(sandbox, parts[0] + " " + parts[1], parts[2].getBytes(UTF_8));
    }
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
    return send(sandbox, line, body.replace('\'', '"').getBytes(UTF_8));
  }

  private static JsonNode send(Sandbox sandbox, String line, byte[] body) {
    String[] parts = line.split(" ");
    Call call = Call.of(parts[0], Api.ROOT + parts[1]).withBody("application/json", body);
    return sandbox.admin().send(call).orThrow().json();
  }
}
