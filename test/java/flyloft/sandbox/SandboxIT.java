package flyloft.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The interface of {@code bin/demo}, as docs/sandbox.md gives it, on a running sandbox. */
class SandboxIT {
  private static Sandbox sandbox;

  @BeforeAll
  static void start() {
    sandbox = Sandboxes.flyloft();
  }

  @Test
  void envFileLetsAShellReachTheServerAndTheDatabase() {
    String script =
        """
        set -e; . "$1/env"
        test -f "$ENV_DIR/manifests/site.pp"
        curl -fsS --noproxy '*' --cacert "$CA_CERT" --cert "$ADMIN_CERT" --key "$ADMIN_KEY" \
          "$SERVER_URL/status/v1/simple"
        psql -XAt "$DATABASE_URL" -c "SELECT ' as ' || current_user"
        """;

    Outcome shell = Outcome.run("bash", "-c", script, "-", sandbox.directory().toString());

    assertThat(shell.orThrow().output()).isEqualTo("running as flyloft\n");
  }

  @Test
  void theAdminPassesWhereANodeIsRefused() {
    Caller node = sandbox.node("sandbox-node.example.test");
    String other = "sandbox-other.example.test";
    sandbox.writeCode("sandbox_empty", "manifests/site.pp", "");
    sandbox.writeCode("sandbox_empty", "environment.conf", "modulepath = modules");

    for (Call call :
        new Call[] {
          AgentCalls.catalog(other, AgentCalls.facts(other)),
          Call.get("/puppet-ca/v1/certificate_status/sandbox-node.example.test"),
          Call.get("/puppet/v3/environment_classes?environment=sandbox_empty"),
          Call.of("DELETE", "/puppet-admin-api/v1/environment-cache?environment=sandbox_empty")
        }) {
      assertThat(sandbox.admin().send(call).status()).as("admin: %s", call).isBetween(200, 204);
      assertThat(node.send(call).status()).as("node: %s", call).isEqualTo(403);
      assertThat(sandbox.anonymous().send(call).status()).as("anyone: %s", call).isEqualTo(403);
    }
  }

  @Test
  void anAgentAppliesTheDemoRoleInsideItsOwnDirectory() {
    String node = "sandbox-demo.example.test";

    Outcome run = sandbox.agent(node);

    assertThat(run.status()).as("%s", run).isEqualTo(2);
    Path home = sandbox.agentDirectory(node);
    assertThat(home.resolve("var/demo/motd")).content().contains("Managed by Puppet");
    assertThat(run.output().lines().filter(line -> line.startsWith("Notice: /")))
        .isNotEmpty()
        .allMatch(line -> line.contains("File[" + home + "/"));
    assertThat(longestPauseBetweenRequests(node))
        .as("a TLS session ticket that follows a response stalls the agent for 30 seconds")
        .isLessThan(Duration.ofSeconds(29));
  }

  /** Among the requests from the node's enrolment to the end of the access log. */
  private static Duration longestPauseBetweenRequests(String node) {
    DateTimeFormatter format = DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss Z", Locale.US);
    List<Instant> times =
        sandbox
            .log("server1-access")
            .lines()
            .dropWhile(line -> !line.contains(node))
            .map(line -> format.parse(line.split("[\\[\\]]")[1], Instant::from))
            .toList();
    return IntStream.range(1, times.size())
        .mapToObj(i -> Duration.between(times.get(i - 1), times.get(i)))
        .max(Duration::compareTo)
        .orElseThrow();
  }

  @Test
  void aRoleThatManagesTheMachineRunsUnderNoopUnlessToldOtherwise() {
    String node = "base-sandbox.example.test";
    Path file = sandbox.directory().resolve("written-by-agent");
    // An environment of its own, so that a fault here could not apply the real role.
    sandbox.writeCode(
        "sandbox_noop", "manifests/site.pp", "file { '" + file + "': content => 'applied' }");
    sandbox.writeCode("sandbox_noop", "environment.conf", "modulepath = modules");

    Outcome dry = sandbox.agent(node, "--environment", "sandbox_noop");
    assertThat(dry.output()).contains("(noop)");
    assertThat(file).doesNotExist();

    sandbox.agent(node, "--environment", "sandbox_noop", "--no-noop");
    assertThat(file).hasContent("applied");
  }

  @Test
  void aNameOutsideExampleTestIsNotAutosigned() {
    Outcome run = sandbox.agent("stranger.example.org");

    assertThat(run.status()).as("%s", run).isEqualTo(1);
    assertThat(run.output()).contains("has not been signed");
  }

  @Test
  void cliRunsThePuppetserverCommands() {
    assertThat(sandbox.cli("ca", "list", "--all").orThrow().output())
        .contains("Signed Certificates", "sandbox-admin.example.test");
    assertThat(sandbox.cli("flyloft", "--help").orThrow().output())
        .contains("puppetserver flyloft");
  }

  @Test
  void aSecondStartLeavesARunningServerAlone() {
    ProcessHandle server = sandbox.process("server1").orElseThrow();

    sandbox.start();
    Outcome changed = sandbox.demo("start", "--jrubies", "3");

    assertThat(changed.output()).contains("is running with other options");
    assertThat(sandbox.process("server1")).contains(server);
  }

  @Test
  void aBusyPortIsNamed() {
    Sandbox rival = new Sandbox(sandbox.directory().resolve("rival"));
    String port = String.valueOf(sandbox.serverUrl(1).getPort());

    Outcome start = rival.demo("start", "--port", port, "--stock", "--no-puppetdb");

    assertThat(start.status()).isEqualTo(1);
    assertThat(start.output()).contains("port " + port + " is in use");
  }
}
