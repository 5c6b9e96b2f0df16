package flyloft.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import flyloft.catalog.Scratch;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands as an operator runs them: from the shaded jar, beside a running server. */
class InventoryCommandsIT {
  @Test
  void aNodeIsQueriedExportedDecommissionedAndImported(@TempDir Path dir) {
    Sandbox sandbox = Sandboxes.flyloft();
    String node = "leaving-" + UUID.randomUUID() + ".example.test";
    String archive = dir.resolve("all.tgz").toString();
    Caller agent = sandbox.node(node);
    Call catalog =
        AgentCalls.catalog(
            node,
            AgentCalls.facts(node).put("room", "Büro"),
            new Scratch(sandbox, Scratch.show("1")).environment,
            UUID.randomUUID());
    agent.send(catalog).orThrow();
    String query = "facts[certname, value] { certname = '" + node + "' and value = 'Büro' }";

    assertThat(
            sandbox.demo(Map.of("LC_ALL", "C"), "cli", "flyloft", "query", "--format=csv", query))
        .extracting(outcome -> outcome.orThrow().output())
        .isEqualTo("\"certname\",\"value\"\n\"" + node + "\",\"Büro\"\n");
    assertThat(run(sandbox, "export", archive)).startsWith("Exported ");

    assertThat(run(sandbox, "node", "decommission", node)).contains("certificate, data");
    await().until(() -> isShutOut(agent, node));
    assertThat(sandbox.admin().get("/pdb/query/v4/nodes/" + node).status()).isEqualTo(404);

    assertThat(run(sandbox, "import", archive)).startsWith("Entries: 2 imported");
    assertThat(run(sandbox, "import", "--from", sandbox.serverUrl(1).toString()))
        .startsWith("Entries: 0 imported");
    assertThat(run(sandbox, "node", "status", node)).containsPattern("state: +active");
  }

  private static boolean isShutOut(Caller agent, String node) {
    try {
      return agent.get("/puppet/v3/node/" + node + "?environment=production").status() == 403;
    } catch (UncheckedIOException refusedHandshake) {
      return true;
    }
  }

  private static String run(Sandbox sandbox, String... arguments) {
    String[] line = new String[arguments.length + 1];
    line[0] = "flyloft";
    System.arraycopy(arguments, 0, line, 1, arguments.length);
    return sandbox.cli(line).orThrow().output();
  }
}
