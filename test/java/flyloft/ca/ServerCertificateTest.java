package flyloft.ca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import flyloft.ca.cadir.Cadir;
import flyloft.ca.x509.AltNames;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.PuppetOids;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.bouncycastle.cert.X509CertificateHolder;
import org.junit.jupiter.api.Test;

class ServerCertificateTest extends CaFixture {
  private static X509CertificateHolder onDisk(TestServer server) {
    return Pem.certificates(Cadir.read(server.file("hostcert")), "").get(0);
  }

  @Test
  void serversThatStartTogetherShareOneCaAndEachGetsItsOwnCertificate() throws IOException {
    TestServer one = server("");
    List<TestServer> servers =
        List.of(one, beside(one).puppetConf("dns_alt_names", "lb.test, IP:192.0.2.9"));

    atOnce(2, index -> servers.get(index).start());

    TestServer two = servers.get(1);
    assertThat(two.file("localcacert")).hasSameTextualContentAs(one.file("localcacert"));
    assertThat(openssl(one).verify(Pem.text(onDisk(two)), Cadir.read(two.file("hostcrl"))))
        .endsWith("OK\n");
    assertThat(AltNames.of(Certificates.extensions(onDisk(one))))
        .containsExactly("DNS:puppet", "DNS:server1");
    assertThat(AltNames.of(Certificates.extensions(onDisk(two))))
        .containsExactly("IP:192.0.2.9", "DNS:lb.test", "DNS:server2");
    assertThat(
            PosixFilePermissions.toString(Files.getPosixFilePermissions(two.file("hostprivkey"))))
        .isEqualTo("rw-r-----");
  }

  @Test
  void anAgentThatBecomesAServerKeepsItsKeyAndExtensions() {
    TestServer first = server("").startQuickly();
    X509CertificateHolder asAgent =
        first.enrol(Csrs.of("new.example.test").extension(Csrs.PP_ROLE, "compiler"));
    TestServer joining = beside(first);
    TestCadir.write(joining.file("hostcert"), Pem.text(asAgent));
    assertThatThrownBy(joining::start).hasMessageContaining("The key of");
    joining = beside(first);
    TestCadir.write(joining.file("hostcert"), Pem.text(asAgent));
    TestCadir.write(joining.file("hostprivkey"), Keys.pem(Csrs.RSA_KEY));

    X509CertificateHolder asServer = onDisk(joining.start());

    assertThat(asServer.getSubjectPublicKeyInfo()).isEqualTo(asAgent.getSubjectPublicKeyInfo());
    assertThat(Certificates.extensions(asServer))
        .map(it -> PuppetOids.name(it.getExtnId()))
        .contains("pp_role", "pp_cli_auth");
  }

  @Test
  void aServerRenewsItsCertificateAndReloadsBeforeTheOldOneEnds() {
    TestServer server = server("").caConf("ca-ttl", "4s").startQuickly();
    X509CertificateHolder first = onDisk(server);

    await().until(() -> server.reloads.get() == 1);

    assertThat(onDisk(server).getNotAfter()).isAfter(first.getNotAfter());
    assertThat(onDisk(server).getSubjectPublicKeyInfo()).isEqualTo(first.getSubjectPublicKeyInfo());
  }

  @Test
  void metricsSayWhatEndsWhen() {
    TestServer first = server("").startQuickly();
    first.send(CaCalls.submit(Csrs.of("short.test"))).orThrow();
    first
        .send(CaCalls.change("short.test", "{\"desired_state\": \"signed\", \"cert_ttl\": 3600}"))
        .orThrow();
    TestServer server = beside(first).start();
    server.send(TestServer.client(first.certificate("short.test")), CaCalls.renew());

    String text = PrometheusTextFormatWriter.create().toDebugString(server.metrics.scrape());

    assertThat(text)
        .contains(
            "flyloft_ca_certificates{state=\"expiring\"} 1.0",
            "flyloft_ca_events_total{event=\"renewal_refused\"} 1.0",
            "kind=\"crl\",name=\"Quick CA\",space=\"puppet-ca\"",
            "kind=\"server\",name=\"server2\",space=\"puppet-ca\"} "
                + (double) Certificates.expiry(onDisk(server)).getEpochSecond());
  }
}
