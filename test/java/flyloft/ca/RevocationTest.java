package flyloft.ca;

import static flyloft.ca.CaCalls.revoke;
import static flyloft.ca.TestServer.client;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import flyloft.audit.Actor;
import flyloft.ca.authority.Space;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Revocation;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import java.math.BigInteger;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;
import org.junit.jupiter.api.Test;

class RevocationTest extends CaFixture {
  private static List<BigInteger> listed(TestServer server) {
    return Revocation.in(server.crls().get(0)).stream().map(Revocation::serial).toList();
  }

  private static X509CertificateHolder renewed(TestServer server, X509CertificateHolder old) {
    return Pem.certificates(server.send(client(old), CaCalls.renew()).orThrow().text(), "").get(0);
  }

  @Test
  void revokingANameTakesEverySerialOnEveryServer() {
    TestServer one = server("").caConf("allow-auto-renewal", true).startQuickly();
    TestServer two = beside(one).start();
    X509CertificateHolder first = one.enrol("a.example.test");
    X509CertificateHolder second = renewed(one, first);
    X509CertificateHolder bystander = one.enrol("b.example.test");

    one.send(revoke("a.example.test")).orThrow();

    assertThat(one.refuses(first) && one.refuses(second)).isTrue();
    assertThat(listed(two)).containsExactly(first.getSerialNumber(), second.getSerialNumber());
    assertThat(one.crls()).isEqualTo(two.crls());
    await().until(() -> two.refuses(first) && two.refuses(second));
    assertThat(two.refuses(bystander)).isFalse();
    assertThat(beside(one).start().refuses(first)).isTrue();
    assertThat(openssl(two).verify(Pem.text(second), two.send(CaCalls.crl()).text()))
        .contains("certificate revoked");
    await()
        .untilAsserted(
            () -> assertThat(two.file("hostcrl")).hasContent(two.send(CaCalls.crl()).text()));
  }

  @Test
  void revocationsStillHoldAfterTheDatabaseHasGoneBackInTime() {
    TestServer server = server("").startQuickly();
    X509CertificateHolder later = server.enrol("later.example.test");
    for (String name : List.of("a.example.test", "b.example.test")) {
      server.enrol(name);
      server.send(revoke(name)).orThrow();
    }
    server.database.run(
        db -> {
          db.execute("UPDATE ca_certificate SET revoked_at = NULL, listed_in = NULL");
          db.execute("DELETE FROM change_version WHERE topic = 'ca-revocations'");
          db.execute(
              "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                  + " WHERE query LIKE 'SELECT topic, version%'");
        });

    server.send(revoke("later.example.test")).orThrow();

    await().until(() -> server.refuses(later));
  }

  @Test
  void noRenewalSlipsPastARevocation() {
    TestServer server = server("").caConf("allow-auto-renewal", true).startQuickly();
    X509CertificateHolder first = server.enrol("a.example.test");

    List<Reply> replies =
        atOnce(
            12,
            index ->
                index == 4
                    ? server.send(revoke("a.example.test"))
                    : server.send(client(first), CaCalls.renew()));

    assertThat(replies).extracting(Reply::status).isSubsetOf(200, 204, 400);
    assertThat(listed(server))
        .hasSize(1 + (int) replies.stream().filter(reply -> reply.status() == 200).count());
    assertThat(server.state("a.example.test")).isEqualTo("revoked");
  }

  @Test
  void onlyAnInfraNodeRenewsForAnotherAndOnlyWhatThisCaSigned() {
    TestServer server = server("").caConf("allow-auto-renewal", true).startQuickly();
    var proxy = client(server.enrol("proxy.example.test"));
    Function<X509CertificateHolder, Reply> forward =
        certificate ->
            server.send(
                proxy,
                CaCalls.renew()
                    .withHeader("X-Client-Cert", URLEncoder.encode(Pem.text(certificate), UTF_8)));
    X509CertificateHolder node = server.enrol("node.example.test");
    assertThat(forward.apply(node).status()).isEqualTo(400);

    server.ca.crls().addInfraNodes(Actor.SYSTEM, List.of("proxy.example.test"));

    assertThat(Pem.certificates(forward.apply(node).text(), "").get(0).getSubject())
        .isEqualTo(node.getSubject());
    assertThat(
            forward
                .apply(new TestCadir(new KeyType("ec", 256)).issue(dir, "node.example.test"))
                .status())
        .isEqualTo(403);
    assertThat(beside(server).start().send(client(node), CaCalls.renew()).status())
        .as("switched off")
        .isEqualTo(404);
  }

  @Test
  void theInfraCrlListsOnlyInfraNodesWhileTheServerRefusesAll() {
    TestServer server = server("").caConf("enable-infra-crl", true).startQuickly();
    X509CertificateHolder compiler = server.enrol("compiler.example.test");
    X509CertificateHolder node = server.enrol("node.example.test");
    server.send(revoke("compiler.example.test")).orThrow();
    assertThat(listed(server)).isEmpty();

    server.ca.crls().addInfraNodes(Actor.SYSTEM, List.of("compiler.example.test"));
    List<X509CRLHolder> before = server.crls();
    server.send(revoke("node.example.test")).orThrow();

    assertThat(listed(server)).containsExactly(compiler.getSerialNumber());
    assertThat(server.crls()).hasSize(2).isEqualTo(before);
    assertThat(server.refuses(node)).isTrue();
  }

  @Test
  void everyCrlRenewsItselfAndDropsWhatHasExpired() {
    TestServer server = server("ca.crl-ttl: 3s").startQuickly();
    X509CertificateHolder stays = server.enrol("stays.example.test");
    server.enrol("goes.example.test");
    List.of("stays.example.test", "goes.example.test")
        .forEach(name -> server.send(revoke(name)).orThrow());
    List<X509CRLHolder> before = server.crls();

    server.database.run(
        db -> db.execute("UPDATE ca_certificate SET not_after = now() WHERE name LIKE 'goes%'"));

    await().until(() -> server.crls().get(1).getNextUpdate().after(before.get(1).getNextUpdate()));
    await()
        .untilAsserted(() -> assertThat(listed(server)).containsExactly(stays.getSerialNumber()));
    assertThat(Certificates.number(server.crls().get(0)))
        .isGreaterThan(Certificates.number(before.get(0)));
    assertThat(server.state("goes.example.test")).isEqualTo("revoked");
  }

  @Test
  void aPrunedNameIsTrustedAgain() {
    TestServer server = server("").startQuickly();
    X509CertificateHolder certificate = server.enrol("a.example.test");
    server.send(revoke("a.example.test")).orThrow();
    assertThat(listed(server)).hasSize(1);

    server.ca.crls().reinstate(Actor.SYSTEM, Space.AGENTS, List.of("a.example.test"), List.of());

    assertThat(listed(server)).isEmpty();
    await().until(() -> !server.refuses(certificate));
  }

  @Test
  void openSslVerifiesEachKindOfOcspAnswer() {
    TestServer server = server("").startQuickly();
    OpenSsl openssl = openssl(server);
    String certificate = Pem.text(server.enrol("a.example.test"));
    Function<byte[], Reply> post =
        der ->
            server.send(
                Call.of("POST", CaCalls.V1 + "ocsp").withBody("application/ocsp-request", der));
    Function<byte[], Reply> get =
        der ->
            server.send(Call.get(CaCalls.V1 + "ocsp/" + Base64.getEncoder().encodeToString(der)));

    assertThat(openssl.ocsp(certificate, post))
        .contains("Response verify OK", "Cert Status: good")
        .doesNotContainIgnoringCase("warning");
    server.send(revoke("a.example.test")).orThrow();
    assertThat(openssl.ocsp(certificate, get))
        .contains("Response verify OK", "Cert Status: revoked", "keyCompromise");
    server.database.run(
        db -> db.execute("DELETE FROM ca_certificate WHERE name = 'a.example.test'"));
    assertThat(openssl.ocsp(certificate, post))
        .contains("Response verify OK", "Cert Status: unknown");
    assertThat(openssl.ocsp(certificate, der -> post.apply(new byte[3])))
        .contains("malformedrequest");
    TestCadir stranger = new TestCadir(new KeyType("ec", 256));
    assertThat(
            new OpenSsl(dir, Pem.text(stranger.intermediate))
                .ocsp(Pem.text(stranger.issue(dir, "x")), post))
        .contains("unauthorized");
  }
}
