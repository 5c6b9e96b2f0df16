package flyloft.tasks;

import static flyloft.tasks.TaskResult.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class R10kDeployTest extends OnScratchNode {
  private static final Map<String, String> KEYS =
      Map.of(
          "git_ssh_config",
          "User git",
          "git_ssh_keys",
          "{\"git.example.test\": \"BEGIN\\r\\nEND\"}");

  @Test
  void keysArePrivateAndLastOnlyForTheRun() throws IOException {
    node.program("r10k", "cd; echo \"$GIT_SSH_COMMAND\" >ssh; cp -p tmp/*/* .");
    assertThat(row(node.run("r10k_deploy", KEYS).ok(), "environment", "status"))
        .isEqualTo("production deployed");
    assertThat(node.calls())
        .containsExactly("r10k deploy environment production --modules --verbose=info");
    assertThat(node.read("ssh")).matches("ssh -F \\S+/config -o BatchMode\\\\ yes\n");
    assertThat(node.read("config"))
        .containsSubsequence("Host git.example.test", "IdentityFile", "Host *", "User git");
    assertThat(node.read("git.example.test.key")).isEqualTo("BEGIN\nEND\n");
    assertThat(mode("git.example.test.key")).isEqualTo("rw-------");
    assertThat(node.temporaryFiles()).isEmpty();
  }

  @Test
  void keysGoAfterAFailureAndAfterASignal() throws IOException {
    node.program("r10k", "echo 'no such branch' >&2; exit 1");
    assertThat(refusal("r10k_deploy", KEYS)).isEqualTo("r10k exited with 1: no such branch");
    assertThat(node.temporaryFiles()).isEmpty();

    node.program("r10k", "cat; echo $$ >\"$HOME/r10k.pid\"; kill $PPID; exec sleep 100");
    assertThat(node.ruby(node.install("r10k_deploy"), ScratchNode.json(KEYS)).status())
        .isEqualTo(143);
    assertThat(node.temporaryFiles()).isEmpty();
    assertThat(ProcessHandle.of(Long.parseLong(node.read("r10k.pid").strip()))).isEmpty();
  }

  @Test
  void namesAreChecked() throws IOException {
    node.program("r10k", "");
    assertThat(refusal("r10k_deploy", Map.of("environment", "--help"))).contains("'environment'");
    assertThat(refusal("r10k_deploy", Map.of("git_ssh_keys", Map.of("../x", "key"))))
        .contains("host names");
    assertThat(node.calls()).isEmpty();
  }
}
