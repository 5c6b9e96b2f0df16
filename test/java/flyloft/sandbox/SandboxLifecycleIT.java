package flyloft.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The forms of {@code bin/demo} that take a start of their own. */
@Tag("full")
class SandboxLifecycleIT {
  private static final String NODE = "lifecycle.example.test";

  @Test
  void dataAndEditsSurviveAReloadAKillAndAStop(@TempDir Path repo) throws IOException {
    Files.writeString(
        repo.resolve("modules.txt"),
        "\uFEFF# From Windows\r\n\r\n  puppet-module-puppetlabs-concat # needs stdlib\r\n");
    Sandbox sandbox = Sandboxes.unstarted("lifecycle");
    String[] options = Sandboxes.withPort("--code", repo.toString());
    sandbox.start(options);
    sandbox.writeCode(
        "production", "manifests/site.pp", "notify { \"edited ${str2bool('yes')}\": }");
    assertThat(sandbox.agent(NODE).output()).contains("should be 'edited true' (noop)");

    ProcessHandle server = sandbox.process("server1").orElseThrow();
    sandbox.reload();
    assertThat(sandbox.process("server1")).contains(server);
    assertServesTheEdit(sandbox);

    sandbox.end("server1", "KILL");
    sandbox.start();
    assertServesTheEdit(sandbox);

    sandbox.end("server1", "KILL");
    sandbox.stop();
    assertNothingRuns(sandbox);

    sandbox.start(options);
    assertServesTheEdit(sandbox);
  }

  @ParameterizedTest
  @ValueSource(strings = {"7", "8"})
  void theStockStackStoresARunInPuppetDb(String puppet) {
    Sandbox sandbox = Sandboxes.unstarted("stock" + puppet);
    sandbox.start(Sandboxes.withPort("--stock", "--puppet", puppet));

    Outcome run = sandbox.agent(NODE);

    assertThat(run.status()).as("%s", run).isEqualTo(2);
    Caller puppetDb = sandbox.admin().at(URI.create(sandbox.env("PDB_URL")));
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(
                        puppetDb
                            .get("/pdb/query/v4/nodes/" + NODE)
                            .json()
                            .path("latest_report_status")
                            .asText())
                    .isEqualTo("changed"));
    sandbox.stop();
    assertNothingRuns(sandbox);
  }

  @Test
  void aSandboxTakesTheGivenCaAndConfiguration(@TempDir Path given) throws IOException {
    Sandbox donor = Sandboxes.unstarted("donor");
    donor.start(Sandboxes.withPort("--stock", "--no-puppetdb"));
    Caller enrolledBefore = donor.node(NODE);
    Files.writeString(given.resolve("note"), "mounted");
    Path mounts = Files.writeString(given.resolve("mounts"), "[extra]\npath " + given + "\n");
    Path conf = Files.writeString(given.resolve("conf"), "webserver.request-header-max-size: 2000");

    Sandbox sandbox = Sandboxes.unstarted("configured");
    sandbox.start(
        Sandboxes.withPort(
            "--stock-ca",
            "--cadir",
            donor.directory().resolve("server1/ca").toString(),
            "--fileserver-conf",
            mounts.toString(),
            "--conf",
            conf.toString(),
            "--puppet-setting",
            "autosign=false"));

    Caller node = enrolledBefore.at(sandbox.serverUrl(1));
    Call note =
        Call.get("/puppet/v3/file_content/extra/note?environment=production")
            .accepting("application/octet-stream");
    assertThat(node.send(note).text()).isEqualTo("mounted");
    assertThat(node.send(note.withHeader("X-Long", "x".repeat(3000))).status()).isEqualTo(431);
    assertThat(sandbox.admin().send(note).text()).isEqualTo("mounted");
    assertThat(sandbox.agent("unsigned.example.test").output()).contains("has not been signed");
  }

  @Test
  void theTourShowsAHitAndCleansUpWhenInterrupted(@TempDir Path scratch) throws Exception {
    Sandbox sandbox = Sandboxes.unstarted("tour");
    Path output = scratch.resolve("output");
    // A JVM's children may inherit an ignored SIGINT, which a terminal's do not.
    List<String> command = new ArrayList<>(List.of("env", "--default-signal", "bin/demo"));
    command.addAll(List.of(Sandboxes.withPort("--dir", sandbox.directory().toString())));
    Process tour =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      await()
          .atMost(Duration.ofMinutes(10))
          .until(() -> !tour.isAlive() || Files.readString(output).contains("until Ctrl-C"));
    } finally {
      Outcome.run("sh", "-c", "kill -s INT " + tour.pid());
    }

    assertThat(tour.waitFor(2, TimeUnit.MINUTES)).isTrue();
    assertThat(output)
        .content()
        .containsSubsequence(
            "X-Flyloft-Cache: miss",
            "X-Flyloft-Cache: hit",
            "JRuby borrows:   0",
            "Password: ",
            "until Ctrl-C");
    assertThat(tour.exitValue()).isZero();
    assertNothingRuns(sandbox);
  }

  private static void assertServesTheEdit(Sandbox sandbox) {
    Reply catalog = sandbox.node(NODE).send(AgentCalls.catalog(NODE, AgentCalls.facts(NODE)));
    assertThat(catalog.orThrow().text()).contains("edited true");
  }

  private static void assertNothingRuns(Sandbox sandbox) {
    assertThat(ProcessHandle.allProcesses().map(process -> process.info().commandLine().orElse("")))
        .noneMatch(command -> command.contains(sandbox.directory() + "/"));
  }
}
