package flyloft.adapters.pe;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real clients of the classifier API. */
@Tag("full")
class ClassifierClientsIT {
  /** PUPPET_CLASSIFY names a checkout of puppetlabs/puppet-classify. */
  @ParameterizedTest
  @ValueSource(strings = {"token", "certificate"})
  @EnabledIfEnvironmentVariable(named = "PUPPET_CLASSIFY", matches = ".+")
  void puppetClassifyMakesChangesPinsAndDeletesGroups(String credential) {
    Sandbox sandbox = Sandboxes.flyloft();
    sandbox.writeCode(
        "classified", "manifests/site.pp", "class ntp($servers = [], $burst = false) {}");
    Map<String, String> variables = new HashMap<>();
    Stream.of("CLASSIFIER_URL", "CA_CERT", "ADMIN_CERT", "ADMIN_KEY", "ADMIN_TOKEN")
        .forEach(name -> variables.put(name, sandbox.env(name)));

    Outcome run =
        Outcome.run(
            List.of(
                "ruby",
                "--disable-gems",
                "-I",
                System.getenv("PUPPET_CLASSIFY") + "/lib",
                "test/resources/pe/classify.rb",
                credential),
            variables);

    // The client prints a refusal and goes on.
    assertThat(run.output()).isEqualTo("done\n");
  }

  @Test
  void theImportCommandReadsASiteOverHttps(@TempDir Path scratch) throws IOException {
    Sandbox sandbox = Sandboxes.flyloft();
    Path token = scratch.resolve("token");
    String[] line = {
      "flyloft",
      "group",
      "import",
      "--replace",
      "--dry-run",
      "--unchecked",
      "--from",
      sandbox.env("CLASSIFIER_URL"),
      "--cacert",
      sandbox.env("CA_CERT"),
      "--token-file",
      token.toString()
    };

    Files.writeString(token, "wrong\n");
    assertThat(sandbox.cli(line).output()).contains("answered with status 401");
    Files.writeString(token, sandbox.env("ADMIN_TOKEN") + "\r\n");
    assertThat(sandbox.cli(line).orThrow().output())
        .contains("PE Console: left out", "Would import");
  }
}
