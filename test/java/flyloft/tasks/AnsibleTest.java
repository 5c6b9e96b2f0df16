package flyloft.tasks;

import static flyloft.tasks.TaskResult.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AnsibleTest extends OnScratchNode {
  private static final String PLAY = "- hosts: localhost\n  connection: local\n";

  @Test
  void thePlaybookAndItsVariablesArriveInPrivateFilesThatGo() throws IOException {
    node.program(
        "ansible-playbook",
        "cp -p *.yml \"$HOME\"; echo 'localhost    : ok=2    changed=1    failed=1'; exit 2");
    String playbook =
        (PLAY + "  vars: {when: 2026-01-01, key: !vault é, a: &a [1], b: *a}\n")
            .replace("\n", "\r\n");
    TaskResult result =
        node.run(
            "run_playbook",
            Map.of(
                "playbook",
                "\uFEFF" + playbook,
                "extra_vars",
                Map.of("word", "s3cret"),
                "tags",
                List.of("a", "-b"),
                "skip_tags",
                "c,d",
                "check_mode",
                true));
    assertThat(result.error()).isEqualTo("ansible-playbook exited with 2");
    assertThat(row(result.json(), "install/changed", "play/status", "play/recap/changed"))
        .isEqualTo("false failed 1");
    assertThat(node.calls())
        .containsExactly(
            "ansible-playbook --connection=local --inventory=localhost, --extra-vars=@vars.yml --check --tags=a,-b --skip-tags=c,d playbook.yml");
    assertThat(node.read("playbook.yml")).isEqualTo(playbook);
    assertThat(node.read("vars.yml")).contains("s3cret");
    assertThat(List.of(mode("playbook.yml"), mode("vars.yml"))).containsOnly("rw-------");
    assertThat(node.temporaryFiles()).isEmpty();
  }

  @Test
  void everyPlayMustBeLocalBeforeAnythingIsInstalled() throws IOException {
    Map<String, String> reasons =
        Map.of(
            "# hosts: localhost\n- hosts: all\n  connection: local\n",
            "Play 1 must",
            PLAY + "- hosts: localhost\n",
            "Play 2 must",
            PLAY + "  import_playbook: other.yml\n",
            "Play 1 must",
            "hosts: localhost\nconnection: local\n",
            "a list of plays",
            PLAY + "  vars: [\n",
            "cannot be read as YAML",
            "[".repeat(500_000),
            "nested more than 100");
    for (var each : reasons.entrySet()) {
      assertThat(refusal("run_playbook", Map.of("playbook", each.getKey())))
          .contains(each.getValue());
    }
    assertThat(refusal("run_playbook", Map.of("playbook", PLAY, "extra_vars", "a=b")))
        .contains("must be an object");
  }

  @Test
  void onlyAutoFallsBack() throws IOException {
    node.program("apt-get", "echo 'no such package' >&2; exit 100");
    node.program("pip3", "mkdir -p ~/.local/bin; cp /bin/true ~/.local/bin/ansible-playbook");
    assertThat(refusal("install_ansible", Map.of("install_method", "package")))
        .contains("no such package");
    assertThat(refusal("install_ansible", Map.of("install_method", "pipx")))
        .contains("Cannot run pipx");
    TaskResult skipped =
        node.run("run_playbook", Map.of("playbook", PLAY, "install_method", "skip"));
    assertThat(skipped.error()).contains("not installed");
    assertThat(row(skipped.json(), "install/status", "play/status")).isEqualTo("failed skipped");
    assertThat(node.calls()).hasSize(1);

    assertThat(row(node.run("install_ansible", Map.of()).ok(), "method", "changed"))
        .isEqualTo("pip true");
    assertThat(node.calls()).hasSize(2).endsWith("pip3 install --user --no-input ansible-core");
  }

  @Test
  void withWslEverythingRunsInsideIt() throws IOException {
    node.program(
        "wsl.exe", "case $* in *install*) touch ~/there ;; *playbook*) test -e ~/there ;; esac");
    JsonNode result =
        node.run("run_playbook", Map.of("playbook", PLAY, "install_method", "wsl")).ok();
    assertThat(row(result, "install/changed", "play/status")).isEqualTo("true ok");
    assertThat(node.calls())
        .last()
        .asString()
        .startsWith("wsl.exe --user root --exec ansible-playbook --conn");
  }
}
