package flyloft.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.ca.TestCadir;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Names;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Signer.Draft;
import flyloft.puppet.PuppetSettings;
import flyloft.puppet.SavedSettings;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class CertificateChecksTest {
  private static final KeyType QUICK = new KeyType("ec", 256);

  private final TestCadir ca = new TestCadir(QUICK);
  private Machine machine;
  private Path ssl;

  @BeforeEach
  void enrol(@TempDir Path root) throws IOException {
    machine = new Machine(root);
    ssl = ca.writeTo(root.resolve("ssl"));
    Draft draft =
        new Draft(
            Names.subject("puppet"),
            Keys.publicOf(QUICK.generate()),
            List.of(),
            Duration.ofDays(60));
    machine.write("ssl/own.pem", Pem.text(ca.signer.sign(BigInteger.TEN, draft)));
    Map<String, String> files =
        Map.of(
            "hostcert", ssl + "/own.pem",
            "localcacert", ssl + "/ca_crt.pem",
            "hostcrl", ssl + "/ca_crl.pem");
    SavedSettings.write(
        machine.loaded(), new PuppetSettings(files, Set.of(), Map.of(), Map.of(), ""));
  }

  @Test
  void whatEndsSoonWarnsAndWhatHasEndedFails() {
    assertThat(machine.examine()).contains("ok certificate:", "ok ca:", "ok crl:");

    machine.clockAhead = Duration.ofDays(50);
    assertThat(machine.examine()).contains("warning certificate:", "ok ca:", "ok crl:");

    machine.clockAhead = Duration.ofDays(3600);
    assertThat(machine.examine())
        .contains("failure certificate:", "warning ca: The CA \"Test Root CA\"", "warning crl:");

    machine.clockAhead = Duration.ofDays(3651);
    assertThat(machine.examine()).contains("failure ca:", "flyloft ca extend", "failure crl:");

    machine.clockAhead = Duration.ofDays(-2);
    assertThat(machine.examine("certificate")).contains("is not valid before");
  }

  @Test
  void aRevokedServerFails() {
    ca.revoke(BigInteger.TEN);
    ca.writeTo(ssl);
    assertThat(machine.examine("crl")).startsWith("failure").contains("revokes puppet");
  }

  @Test
  void anotherCasFilesFail() throws IOException {
    new TestCadir(QUICK).writeTo(ssl);
    assertThat(machine.examine()).contains("failure ca: No CA in", "skipped crl");

    ca.writeTo(ssl);
    machine.write("ssl/ca_crl.pem", "");
    assertThat(machine.examine("crl")).startsWith("failure").contains("is not in");

    machine.write("ssl/own.pem", "nonsense");
    assertThat(machine.examine("certificate")).contains("own.pem holds no PEM certificate");
  }
}
