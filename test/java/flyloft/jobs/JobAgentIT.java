package flyloft.jobs;

import static flyloft.jobs.JobNode.command;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The module's agent, on Puppet's Ruby, against a real server. */
class JobAgentIT {
  @AutoClose private static JobNode node;

  @BeforeAll
  static void connect() throws IOException {
    node = new JobNode(Sandboxes.flyloft(), "jobs.example.test");
  }

  private static ObjectNode taking(ObjectNode definition, String name, String type) {
    definition.withObject("parameters").withObject(name).put("type", type);
    return definition;
  }

  @Test
  void shellMetacharactersArriveAsTextAndTheCommandLineExitsByTheResult() throws IOException {
    node.offer("say", taking(command("/usr/bin/printf", "<%s>\\n", "{{text}}"), "text", "string"));
    String text = "$(id) `id`; a|b > c & {{text}} 'é\" * ";
    Outcome said =
        node.sandbox.cli(
            "flyloft",
            "job",
            "run",
            "say",
            "--nodes",
            node.name,
            "--set",
            "text=" + text.replace("é", ""),
            "--follow");
    assertThat(said.orThrow().output())
        .contains(node.name + " | <" + text.replace("é", "") + ">", "succeeded [1/1]");
    long job = node.run("say", "text=" + text);
    assertThat(node.outcome(job)).isEqualTo("succeeded");
    assertThat(node.stdout(job)).isEqualTo("<" + text + ">\n");

    node.offer("fail", command("/bin/false"));
    Outcome failed =
        node.sandbox.cli("flyloft", "job", "run", "fail", "--nodes", node.name, "--follow");
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.output()).contains("It exited with 1");
  }

  @Test
  void theEnvironmentIsClean() throws IOException {
    ObjectNode definition = command("/usr/bin/env");
    definition.withObject("variables").withObject("LEVEL").put("type", "integer");
    node.offer("env", definition);
    long job = node.run("env", "LEVEL=3");
    assertThat(node.outcome(job)).isEqualTo("succeeded");
    assertThat(node.stdout(job).lines().map(line -> line.split("=")[0]))
        .containsExactlyInAnyOrder(
            "PATH", "HOME", "USER", "LOGNAME", "LANG", "FLYLOFT_JOB", "LEVEL");
  }

  @Test
  void theNodeRefusesWhatOnlyTheDatabaseAllows() throws IOException {
    Path proof = node.home.resolve("proof");
    ObjectNode touch = taking(command("/usr/bin/touch", "{{file}}"), "file", "string");
    node.define("touch", touch);
    assertThat(node.outcome(node.run("touch", "file=" + proof)))
        .isEqualTo("refused This node does not allow the job touch");

    node.allow("touch", taking(command("/bin/echo", "{{file}}"), "file", "string"));
    assertThat(node.outcome(node.run("touch", "file=" + proof)))
        .contains("refused", "another command");
    node.allow("touch", touch.deepCopy().put("user", "nobody"));
    assertThat(node.outcome(node.run("touch", "file=" + proof)))
        .contains("refused", "another user");

    ObjectNode narrow = touch.deepCopy();
    narrow.withObject("/parameters/file").put("pattern", "x|/dev/null");
    node.allow("touch", narrow);
    assertThat(node.outcome(node.run("touch", "file=x\n" + proof)))
        .contains("refused", "must match");
    narrow.withObject("/parameters/file").put("patern", "x").remove("pattern");
    node.allow("touch", narrow);
    assertThat(node.outcome(node.run("touch", "file=" + proof)))
        .contains("refused", "faulty rules");

    node.allow("touch", touch);
    ObjectNode preloading = touch.deepCopy();
    preloading.withObject("/variables/LD_PRELOAD").put("type", "string").put("preset", "/x.so");
    node.define("touch", preloading);
    assertThat(node.outcome(node.run("touch", "file=" + proof))).contains("refused", "LD_PRELOAD");
    assertThat(proof).doesNotExist();
  }

  @Test
  void aSecretThatIsPrintedByteByByteIsRedactedInTheLiveStream() throws IOException {
    node.api("POST /secrets", Map.of("label", "job-canary", "value", "dr1p-dröp"));
    String drip =
        "for b in d r 1 p - d r '\\303' '\\266' p '!\\000\\377'; do printf $b; sleep 0.3; done";
    node.offer("drip", command("/bin/sh", "-c", drip.replace("d r 1", "x d r 1")));
    long job = node.run("drip");
    String stream =
        node.sandbox.anonymous().send(node.call("GET /jobs/" + job + "/stream")).orThrow().text();
    assertThat(stream).contains("[redacted]", "event: end", "\"state\":\"succeeded\"");
    assertThat(node.stdout(job)).isEqualTo("x[redacted]!\uFFFD\uFFFD");
  }

  @Test
  void theTimeLimitAndACancelEndTheWholeGroup() throws IOException {
    ObjectNode family = command("/bin/sh", "-c", "(trap '' TERM; exec sleep 100) & echo $!; wait");
    node.define("family", family);
    node.allow("family", family.deepCopy().put("time_limit", 1));
    long limited = node.run("family");
    await().until(() -> !node.stdout(limited).isEmpty());
    node.allow("family", family);
    long cancelled = node.run("family");
    await().until(() -> !node.stdout(cancelled).isEmpty());
    node.api("POST /jobs/" + cancelled + "/cancel", Map.of());

    assertThat(node.outcome(limited)).startsWith("timeout");
    assertThat(node.outcome(cancelled)).startsWith("cancelled");
    for (long job : List.of(limited, cancelled)) {
      long pid = Long.parseLong(node.stdout(job).strip());
      await().until(() -> ProcessHandle.of(pid).flatMap(it -> it.info().command()).isEmpty());
    }
  }

  @Test
  void aRunOutlivesItsAgentAndIsNotRepeated() throws IOException {
    Path count = node.home.resolve("count");
    node.offer(
        "count",
        command(
            "/bin/sh",
            "-c",
            "echo ran >> \"$0\"; seq 1 20000; sleep 2; echo last",
            count.toString()));
    long job = node.run("count");
    await().until(() -> !node.stdout(job).isEmpty());
    node.close();
    node.start();
    assertThat(node.outcome(job)).isEqualTo("succeeded");
    assertThat(node.stdout(job).lines()).hasSize(20_001).doesNotHaveDuplicates().endsWith("last");
    assertThat(count).hasContent("ran");
  }

  @Test
  void aPuppetRunTakesNoopTagsAndAnEnvironment() throws IOException {
    Path made = node.home.resolve("made");
    node.sandbox.writeCode(
        "jobs",
        "manifests/site.pp",
        "file { '%s': content => '', tag => mine } notify { 'other': }".formatted(made));
    ObjectNode puppet =
        Json.MAPPER.createObjectNode().put("kind", "puppet").put("user", JobNode.USER);
    node.offer(
        "puppet",
        taking(
            taking(taking(puppet, "noop", "boolean"), "tags", "array"), "environment", "string"));
    long job = node.run("puppet", "noop=true", "tags=mine", "environment=jobs");
    assertThat(node.outcome(job)).isEqualTo("succeeded");
    assertThat(node.stdout(job)).contains(made + "]/ensure", "(noop)").doesNotContain("other");
    assertThat(made).doesNotExist();
    assertThat(node.outcome(node.run("puppet", "noop=true", "tags=x", "environment=--x y")))
        .startsWith("refused");
  }

  @Test
  void aTaskOfTheModuleArrivesWithItsLibraries() throws IOException {
    Path modules = node.sandbox.writeCode("ownmodule", "modules/.keep", "").getParent();
    Outcome.run("cp", "-RL", "module", modules.resolve("flyloft").toString()).orThrow();
    ObjectNode task = Json.MAPPER.createObjectNode().put("kind", "task").put("user", JobNode.USER);
    task.put("task", "flyloft::scanner_lifecycle").put("task_environment", "ownmodule");
    node.offer("inspect", taking(task, "scanner", "string"));
    long job = node.run("inspect", "scanner=openscap");
    assertThat(node.outcome(job)).isEqualTo("succeeded");
    assertThat(node.stdout(job)).startsWith("{\"scanner\":\"openscap\",\"action\":\"inspect\"");
  }

  @Test
  void aTaskGetsItsParametersAndFilesAndCanBePinned() throws IOException {
    Sandbox sandbox = node.sandbox;
    sandbox.writeCode("jobtasks", "modules/greet/files/word.txt", "hello");
    sandbox.writeCode("jobtasks", "modules/greet/tasks/say.ps1", "exit 1");
    sandbox.writeCode(
        "jobtasks",
        "modules/greet/tasks/say.json",
        """
        {"files": ["greet/files/word.txt"], "implementations": [
          {"name": "say.ps1", "requirements": ["powershell"]}, {"name": "say.rb"}]}
        """);
    sandbox.writeCode(
        "jobtasks",
        "modules/greet/tasks/say.rb",
        """
        require 'json'
        input = JSON.parse($stdin.read)
        puts [File.read("#{input['_installdir']}/greet/files/word.txt"), input['who'], ENV['PT_who']].join(' ')
        """);
    ObjectNode task = Json.MAPPER.createObjectNode().put("kind", "task").put("user", JobNode.USER);
    taking(task.put("task", "greet::say").put("task_environment", "jobtasks"), "who", "string");
    node.define("greet", task);
    node.allow("greet", task.deepCopy().put("sha256", "0"));
    String refusal = node.outcome(node.run("greet", "who=you"));
    assertThat(refusal).matches("refused .* checksum \\w{64}, which this node has not pinned");

    node.allow(
        "greet", task.deepCopy().put("sha256", refusal.replaceAll(".*checksum (\\w+).*", "$1")));
    long job = node.run("greet", "who=you");
    assertThat(node.outcome(job)).isEqualTo("succeeded");
    assertThat(node.stdout(job)).isEqualTo("hello you you\n");
    sandbox.writeCode("jobtasks", "modules/greet/files/word.txt", "changed");
    assertThat(node.outcome(node.run("greet", "who=you"))).contains("has not pinned");
  }
}
