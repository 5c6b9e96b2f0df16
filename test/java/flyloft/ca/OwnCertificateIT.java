package flyloft.ca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import flyloft.ca.cadir.Cadir;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Pem;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("full")
class OwnCertificateIT {
  @Test
  void aServerOutlivesItsFirstCertificateWithoutHelp() {
    Sandbox sandbox = Sandboxes.named("ca-short-lived", "--puppet-setting", "ca_ttl=40s");
    Path file = sandbox.directory().resolve("server1/ssl/certs/server1.sandbox.test.pem");
    Instant end = Certificates.expiry(Pem.certificates(Cadir.read(file), "the certificate").get(0));

    // The client refuses an expired certificate.
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreException(UncheckedIOException.class)
        .until(
            () ->
                Instant.now().isAfter(end.plusSeconds(1))
                    && sandbox.anonymous().send(CaCalls.crl()).status() == 200);

    assertThat(sandbox.log("server1")).contains("restarting TK apps");
  }
}
