package flyloft.stateful;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** Two real servers on one database, with a connection kept open for each caller. */
final class Servers implements AutoCloseable {
  static final int COUNT = 2;
  private static final String ADMIN = "admin";

  final Sandbox sandbox;
  private final Map<String, Connection> connections = new HashMap<>();

  private final Map<String, Instant> lastUsed = new HashMap<>();

  Servers() {
    sandbox =
        Sandboxes.named(
            "stateful",
            "--servers",
            "" + COUNT,
            "--puppet-setting",
            "hiera_config=$codedir/hiera.yaml");
  }

  /** As an agent asks. */
  Reply ask(int server, String node, JsonNode facts, String environment) {
    return connection(server, node).send(call(node, facts, environment));
  }

  /**
   * Flyloft passes on a parameter that it does not know, and neither traces nor keeps the result.
   */
  Reply compile(int server, String node, JsonNode facts, String environment) {
    Call call = call(node, facts, environment);
    return connection(server, node)
        .send(new Call("POST", call.target() + "&fresh=1", call.headers(), call.body()));
  }

  Reply administer(int server, Call call) {
    return connection(server, ADMIN).send(call).orThrow();
  }

  void flush(int server, String environment) {
    administer(
        server,
        Call.of("DELETE", "/puppet-admin-api/v1/environment-cache?environment=" + environment));
  }

  private static Call call(String node, JsonNode facts, String environment) {
    return AgentCalls.catalog(node, facts, environment, UUID.randomUUID());
  }

  private Connection connection(int server, String caller) {
    // The server hangs up on a connection that has been idle for 30 seconds.
    Instant before = lastUsed.put(server + caller, Instant.now());
    if (before != null && before.plusSeconds(20).isBefore(Instant.now())) {
      connections.remove(server + caller).close();
    }
    return connections.computeIfAbsent(
        server + caller,
        unused ->
            (caller.equals(ADMIN) ? sandbox.admin() : sandbox.node(caller))
                .at(sandbox.serverUrl(server + 1))
                .connect());
  }

  @Override
  public void close() {
    connections.values().forEach(Connection::close);
  }
}
