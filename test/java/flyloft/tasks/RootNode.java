package flyloft.tasks;

import static flyloft.tasks.TaskResult.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.ThrowawayRoot;
import java.util.List;
import java.util.Map;

/** A throwaway root in which the tasks, the fact and the lock meet the real programs. */
final class RootNode implements AutoCloseable {
  static final String MANIFESTS = "/var/lib/flyloft-platform-lock/";

  final ThrowawayRoot root;

  RootNode(String... packages) {
    root = new ThrowawayRoot(packages);
    root.copy(ScratchNode.RESOURCES, "/srv/test");
  }

  String shell(String script) {
    return root.shell(script).orThrow().output();
  }

  TaskResult run(String task, Map<String, ?> parameters) {
    String program = ThrowawayRoot.MODULE + "/tasks/" + task + ".rb";
    return json(
        root.shell("ruby \"$1\" <<<\"$2\" 2>/tmp/log", program, ScratchNode.json(parameters)));
  }

  JsonNode fact() {
    return json(root.shell("puppet facts show flyloft_patching 2>/tmp/log"))
        .ok()
        .path("flyloft_patching");
  }

  JsonNode readJson(String path) {
    return Json.read(root.read(path).getBytes(UTF_8));
  }

  /** Expects status 0 for no change, 2 for changes, or 6 for changes and failures. */
  String apply(int status, String manifest, String... options) {
    Outcome outcome = root.apply(manifest, options);
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(status);
    return outcome.output();
  }

  static String agentLock(String version, boolean locked) {
    return """
        class { 'flyloft::platform_lock': release_set_id => made, locked => %s,
          roles => [{role => agent, packages => [{name => 'openvox-agent', evr => '%s'}]}] }
        """
        .formatted(locked, version);
  }

  /** Takes the made-up agent through its lock's life. The lock must keep it from the patch task. */
  void assertLocks(String one, String two, String missing) {
    apply(2, agentLock(one, true));
    apply(0, agentLock(one, true));
    assertThat(observed()).isEqualTo(one + " true -");
    assertThat(patchAgent()).isEqualTo(one + " unchanged");

    assertThat(apply(6, agentLock(missing, true))).contains("exited with");
    assertThat(observed())
        .isEqualTo("%s true openvox-agent is %<s, not %s".formatted(one, missing));

    apply(2, agentLock(two, true));
    assertThat(observed()).isEqualTo(two + " true -");
    apply(2, agentLock(one, true));
    apply(2, agentLock(one, false));
    assertThat(observed()).isEqualTo(one + " false -");
    assertThat(patchAgent()).isEqualTo(two + " updated");
    apply(2, agentLock(two, true));
    assertThat(observed()).isEqualTo(two + " true -");
  }

  private String patchAgent() {
    return row(
        run("patch", Map.of("patch_ids", List.of("openvox-agent"))).ok(),
        "packages/0/after",
        "packages/0/status");
  }

  private String observed() {
    return row(
        readJson(MANIFESTS + "observed.json").get("observed"),
        "packages/0/evr",
        "packages/0/locked",
        "drift/0");
  }

  private TaskResult json(Outcome outcome) {
    return TaskResult.of(outcome, root.read("/tmp/log"));
  }

  @Override
  public void close() {
    root.close();
  }
}
