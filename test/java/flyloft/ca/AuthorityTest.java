package flyloft.ca;

import static flyloft.ca.CaCalls.in;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import flyloft.audit.Actor;
import flyloft.ca.authority.Space;
import flyloft.ca.cadir.Cadir;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Pem;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.cert.X509CertificateHolder;
import org.junit.jupiter.api.Test;

class AuthorityTest extends CaFixture {
  private static final Duration THIRTY_YEARS = Duration.ofDays(30 * 365);

  private final TestCadir outside = new TestCadir(new KeyType("ec", 256));

  /** The bundle that results when OpenSSL, as the outside root, signs the request. */
  private String signedOutside(String request, int days) {
    Path root = TestCadir.write(dir.resolve("root.pem"), Pem.text(outside.rootCertificate));
    OpenSsl.run(
            "x509",
            "-req",
            "-copy_extensions",
            "copy",
            "-days",
            days,
            "-set_serial",
            days,
            "-in",
            TestCadir.write(dir.resolve("ca.csr"), request),
            "-CA",
            root,
            "-CAkey",
            TestCadir.write(dir.resolve("root.key"), Keys.pem(outside.root.key())),
            "-out",
            dir.resolve("ca.pem"))
        .orThrow();
    return Cadir.read(dir.resolve("ca.pem")) + Cadir.read(root);
  }

  private String verdict(TestServer server, X509CertificateHolder certificate) {
    return openssl(server).verify(Pem.text(certificate), server.send(CaCalls.crl()).text());
  }

  @Test
  void anOutsideRootSignsTheCaAndLaterExtendsIt() {
    TestServer server = server("");
    var founding = server.ca.founding();
    String bundle =
        signedOutside(
            founding.request(Actor.SYSTEM, Space.AGENTS, "Our CA", new KeyType("ec", 384)), 100);
    assertThatThrownBy(server::start).hasMessageContaining("ca install");
    assertThatThrownBy(
            () -> founding.installSigned(Actor.SYSTEM, Space.AGENTS, bundle, "it", List.of()))
        .hasMessageContaining("lacks the CRL of CN=Test Root CA");

    founding.installSigned(
        Actor.SYSTEM, Space.AGENTS, bundle, "it", Pem.crls(outside.rootCrl(1), ""));
    X509CertificateHolder node = server.start().enrol("a.example.test");

    assertThat(verdict(server, node)).endsWith("OK\n");
    assertThatThrownBy(
            () ->
                server
                    .ca
                    .upkeep()
                    .extend(Actor.SYSTEM, Space.AGENTS, THIRTY_YEARS, Optional.empty()))
        .hasMessageContaining("ca csr");
    String longer =
        signedOutside(
            founding.request(Actor.SYSTEM, Space.AGENTS, "unused", new KeyType("ec", 256)), 900);
    founding.installSigned(Actor.SYSTEM, Space.AGENTS, longer, "it", List.of());
    assertThat(openssl(server).bundle()).isEqualTo(longer);
    assertThat(verdict(server, node)).endsWith("OK\n");
  }

  @Test
  void extendingKeepsEveryCertificateGoodUnderBothBundles() {
    TestServer server = server("");
    outside.writeTo(server.cadir());
    X509CertificateHolder before = server.start().enrol("before.example.test");
    OpenSsl withOldBundle = openssl(server);
    TestServer other = beside(server).start();

    Space space =
        server
            .ca
            .upkeep()
            .extend(Actor.SYSTEM, Space.AGENTS, THIRTY_YEARS, Optional.of(outside.root.key()));

    assertThat(space.chain())
        .allMatch(
            it ->
                Certificates.expiry(it.certificate())
                    .isAfter(Instant.now().plus(THIRTY_YEARS.minusDays(1))));
    assertThat(space.chain().get(1).signer()).as("the lent key").isEmpty();
    assertThat(Certificates.number(server.crls().get(1))).isEqualTo(BigInteger.ONE);
    assertThat(verdict(server, before)).endsWith("OK\n");
    assertThat(
            withOldBundle.verify(
                Pem.text(server.enrol("after.example.test")), server.send(CaCalls.crl()).text()))
        .endsWith("OK\n");
    await().untilAsserted(() -> assertThat(other.file("localcacert")).hasContent(space.bundle()));
  }

  @Test
  void certificatesThatNameTheirCasSerialSurviveAnExtension() {
    TestServer server = server("");
    Path cadir = outside.writeTo(server.cadir());
    TestCadir.write(cadir.resolve("signed/tied.test.pem"), "");
    OpenSsl.run(
            "x509",
            "-req",
            "-days",
            9,
            "-set_serial",
            77,
            "-in",
            TestCadir.write(dir.resolve("csr"), Csrs.of("tied.test").pem()),
            "-extfile",
            TestCadir.write(dir.resolve("ext"), "authorityKeyIdentifier = keyid, issuer:always"),
            "-CA",
            cadir.resolve("ca_crt.pem"),
            "-CAkey",
            cadir.resolve("ca_key.pem"),
            "-out",
            cadir.resolve("signed/tied.test.pem"))
        .orThrow();
    var founding = server.start().ca.founding();
    String renumbered =
        signedOutside(
            founding.request(Actor.SYSTEM, Space.AGENTS, "unused", new KeyType("ec", 256)), 5000);

    assertThatThrownBy(
            () -> founding.installSigned(Actor.SYSTEM, Space.AGENTS, renumbered, "it", List.of()))
        .hasMessageContaining("again with serial 0x2");
    server
        .ca
        .upkeep()
        .extend(Actor.SYSTEM, Space.AGENTS, THIRTY_YEARS, Optional.of(outside.root.key()));
    assertThat(verdict(server, server.certificate("tied.test"))).endsWith("OK\n");
  }

  @Test
  void anotherSpaceHasItsOwnNamesAndPolicyAndIsNeverTrustedAsAnAgent() {
    TestServer server =
        server("ca.spaces.vpn { autosign: true, ttl: 30d, extended-key-usages: [client-auth] }")
            .startQuickly();
    X509CertificateHolder agent = server.enrol("a.example.test");
    server
        .ca
        .founding()
        .create(Actor.SYSTEM, "vpn", TestServer.quickPlan("VPN CA", Optional.of("puppet-ca-root")));

    server.send(in("vpn", CaCalls.submit(Csrs.of("a.example.test")))).orThrow();

    String pem = server.send(in("vpn", CaCalls.certificate("a.example.test"))).text();
    await().until(() -> server.refuses(Pem.certificates(pem, "").get(0)));
    assertThat(verdict(server, Pem.certificates(pem, "").get(0)))
        .contains("unable to get local issuer");
    assertThat(OpenSsl.run("x509", "-text", "-in", dir.resolve("leaf.pem")).output())
        .contains("Web Client")
        .doesNotContain("Web Server");
    server.send(in("vpn", CaCalls.revoke("a.example.test"))).orThrow();
    assertThat(server.refuses(agent)).isFalse();
    assertThat(server.send(in("nowhere", CaCalls.crl())).status()).isEqualTo(404);
    assertThatThrownBy(
            () ->
                server
                    .ca
                    .founding()
                    .create(
                        Actor.SYSTEM,
                        "mail",
                        TestServer.quickPlan("Mail CA", Optional.of("puppet-ca"))))
        .hasMessageContaining("neither's signer");
  }

  @Test
  void aSpaceMovesToANewSignerAndItsOldOneCanBeRevoked() {
    TestServer server = server("ca.spaces.vpn.autosign: true").startQuickly();
    var upkeep = server.ca.upkeep();
    server
        .ca
        .founding()
        .create(Actor.SYSTEM, "vpn", TestServer.quickPlan("VPN CA 1", Optional.empty()));
    server.send(in("vpn", CaCalls.submit(Csrs.of("old")))).orThrow();
    assertThatThrownBy(() -> upkeep.revoke(Actor.SYSTEM, "vpn"))
        .hasMessageContaining("still signs");

    server
        .ca
        .founding()
        .move(Actor.SYSTEM, "vpn", TestServer.quickPlan("VPN CA 2", Optional.of("vpn-root")));
    server.send(in("vpn", CaCalls.submit(Csrs.of("new")))).orThrow();

    assertThat(List.of("old", "new")).allMatch(name -> verdictInVpn(server, name).endsWith("OK\n"));
    upkeep.revoke(Actor.SYSTEM, "vpn");
    assertThat(verdictInVpn(server, "old")).contains("certificate revoked");
    assertThat(verdictInVpn(server, "new")).endsWith("OK\n");
    assertThatThrownBy(() -> upkeep.delete(Actor.SYSTEM, "vpn")).hasMessageContaining("still uses");
    upkeep.deleteSpace(Actor.SYSTEM, "vpn", db -> {});
    assertThatThrownBy(() -> upkeep.delete(Actor.SYSTEM, "vpn-root"))
        .hasMessageContaining("still the parent");
    List.of("vpn", "vpn-2", "vpn-root").forEach(name -> upkeep.delete(Actor.SYSTEM, name));
    assertThat(server.ca.authorities().current().authorities())
        .containsOnlyKeys("puppet-ca", "puppet-ca-root");
  }

  private String verdictInVpn(TestServer server, String name) {
    return new OpenSsl(dir, server.send(in("vpn", CaCalls.certificate("ca"))).text())
        .verify(
            server.send(in("vpn", CaCalls.certificate(name))).text(),
            server.send(in("vpn", CaCalls.crl())).text());
  }
}
