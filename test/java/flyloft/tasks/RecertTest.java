package flyloft.tasks;

import static flyloft.tasks.TaskResult.row;
import static flyloft.tasks.TaskResult.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecertTest extends OnScratchNode {
  private static final Map<String, String> ASKED =
      Map.of("challenge", "one-time", "ext_role", "web\"\n  pp_auth_role: x");

  private void givenAgent(String script) throws IOException {
    node.write("ssl/certs/ca.pem", "the CA");
    node.write("ssl/certs/node.pem", "old");
    node.settings(
        Map.of(
            "ssldir",
            node.path("ssl"),
            "cadir",
            node.path("ca"),
            "csr_attributes",
            node.path("csr.yaml"),
            "localcacert",
            node.path("ssl/certs/ca.pem"),
            "hostcert",
            node.path("ssl/certs/node.pem"),
            "agent_disabled_lockfile",
            node.path("disabled"),
            "agent_catalog_run_lockfile",
            node.path("running")),
        "cd; cp csr.yaml seen.yaml; " + script);
  }

  private JsonNode yaml(String name) throws IOException {
    return evaluate("require 'yaml'; YAML.load_file('%s')".formatted(node.path(name)));
  }

  @Test
  void theOldFilesAndTheCaStayAndTheChallengeGoes() throws IOException {
    givenAgent("echo new >ssl/certs/node.pem; exit 2");
    node.write(
        "csr.yaml",
        "\uFEFFcustom_attributes:\r\n  challengePassword: old\r\nextension_requests:\r\n  pp_zone: a\r\n");
    String backup = node.run("recert", ASKED).ok().get("ssl_backup").asText();

    assertThat(Path.of(backup, "certs/node.pem")).hasContent("old");
    assertThat(node.read("ssl/certs/ca.pem")).isEqualTo("the CA");
    JsonNode seen = yaml("seen.yaml");
    assertThat(seen.get("custom_attributes"))
        .hasToString("{\"1.2.840.113549.1.9.7\":\"one-time\"}");
    assertThat(rows(seen.get("extension_requests"))).hasSize(2);
    assertThat(row(seen.get("extension_requests"), "pp_zone", "pp_role"))
        .isEqualTo("a " + ASKED.get("ext_role"));
    assertThat(node.read("csr.yaml")).contains("pp_role").doesNotContain("one-time");
    assertThat(mode("csr.yaml")).isEqualTo("rw-r-----");
    assertThat(node.calls()).noneMatch(call -> call.contains("one-time"));
  }

  @Test
  void aRequestThatIsNotSignedFailsAndNamesTheBackup() throws IOException {
    givenAgent("echo 'not signed' >&2; exit 1");
    TaskResult result = node.run("recert", ASKED);
    assertThat(result.error()).contains("no certificate yet", "not signed");
    assertThat(Path.of(result.json().get("ssl_backup").asText(), "certs/node.pem"))
        .hasContent("old");
    assertThat(node.read("csr.yaml")).contains("one-time");
  }

  @ParameterizedTest
  @CsvSource({
    "ssl/ca/ca_key.pem, is a CA",
    "disabled, disabled",
    "running, under way",
    "csr.yaml, not a file of CSR"
  })
  void aNodeThatCouldNotFinishIsLeftAlone(String file, String reason) throws IOException {
    givenAgent("");
    node.write(file, "text");
    assertThat(refusal("recert", ASKED)).contains(reason);
    assertThat(node.read("ssl/certs/node.pem")).isEqualTo("old");
    assertThat(node.read("csr.yaml")).doesNotContain("one-time");
  }
}
