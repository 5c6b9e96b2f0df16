package flyloft.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.http.Client;
import flyloft.puppet.PuppetSettings;
import flyloft.sandbox.Identity;
import flyloft.sandbox.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrustedFactsTest {
  private static final String PRIVATE = "1.3.6.1.4.1.34380.1.2.";
  private static final Client PLAIN = new Client("web", true, null, "127.0.0.1");

  @TempDir Path dir;

  @Test
  void extensionsGoByTheSitesOwnNames() {
    Outcome made =
        Outcome.run(
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "ed25519",
            "-nodes",
            "-subj",
            "/CN=web.a.test",
            "-keyout",
            dir.resolve("key").toString(),
            "-addext",
            PRIVATE + "1=ASN1:UTF8String:b7",
            "-addext",
            PRIVATE + "2=ASN1:UTF8String:x");
    Client client =
        new Client(
            "web.a.test",
            true,
            Identity.certificates(made.output().substring(made.output().indexOf("-----BEGIN")))
                .get(0),
            "");

    assertThat(trusted("", "").of(client).orElseThrow().toString().replace('"', '\''))
        .isEqualTo(
            "{'authenticated':'remote','certname':'web.a.test','extensions':{'rack':'b7','"
                + PRIVATE
                + "2':'x'},'hostname':'web','domain':'a.test','external':{}}");
  }

  @Test
  void eachProgramOfADirectoryAnswersUnderItsName() throws IOException {
    Files.createFile(dir.resolve("cmdb.v2.sh")).toFile().setExecutable(true);
    Files.createFile(dir.resolve("README"));

    assertThat(trusted(dir.toString(), "[\"%s\"]").of(PLAIN).orElseThrow().path("external"))
        .hasToString("{\"cmdb.v2\":[\"web\"]}");
  }

  @Test
  void outputThatIsNotJsonIsLeftToPuppet() {
    assertThat(trusted("/bin/true", "oops").of(PLAIN)).isEmpty();
    assertThat(trusted("/bin/true", "").of(PLAIN)).isEmpty();
  }

  private static TrustedFacts trusted(String command, String output) {
    return new TrustedFacts(
        new PuppetSettings(
            Map.of("trusted_external_command", command),
            Set.of(),
            Map.of(),
            Map.of(),
            "",
            Map.of(PRIVATE + "1", "rack")),
        line -> Optional.of(output.formatted(line.get(1))));
  }
}
