package flyloft.ca;

import static flyloft.ca.CaCalls.submit;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.audit.Actor;
import flyloft.ca.authority.Space;
import flyloft.ca.store.RegistrationStore;
import flyloft.ca.x509.PuppetOids;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.junit.jupiter.api.Test;

class TokenTest extends CaFixture {
  private static String token(TestServer server, Map<String, String> extensions, int uses) {
    return server
        .ca
        .tokens()
        .create(Actor.SYSTEM, Space.AGENTS, "web*.prod.test", extensions, uses, Duration.ofHours(1))
        .secret();
  }

  @Test
  void twoServersTogetherSpendEachUseOnce() {
    TestServer one = server("").startQuickly();
    List<TestServer> servers = List.of(one, beside(one).start());
    String token = token(one, Map.of(), 3);

    List<String> states =
        atOnce(
            16,
            index -> {
              String name = "web" + index + ".prod.test";
              servers.get(index % 2).send(submit(Csrs.of(name).password(token))).orThrow();
              return one.state(name);
            });

    assertThat(states).containsOnly("signed", "requested").filteredOn("signed"::equals).hasSize(3);
  }

  @Test
  void aTokenCountsOnlyForItsNamesAndExtensionsAndUntilItsEnd() {
    TestServer server = server("").startQuickly();
    String token = token(server, Map.of("pp_role", "web", "pp_auth_role", "edge"), 5);

    for (Csrs csr :
        List.of(
            Csrs.of("db1.prod.test").password(token),
            Csrs.of("web1.prodxtest").password(token),
            Csrs.of("web2.prod.test").password(token + "0"),
            Csrs.of("web3.prod.test").password(token).extension(Csrs.PP_ROLE, "db"))) {
      server.send(submit(csr)).orThrow();
      assertThat(server.state(csr.name)).as(csr.name).isEqualTo("requested");
    }
    var certificate =
        server.enrol(
            Csrs.of("web3.prod.test")
                .password(token)
                .extension(Csrs.PP_ROLE, "web")
                .extension(Csrs.PP_ZONE, "a"));

    assertThat(List.of(Csrs.PP_ROLE, Csrs.PP_AUTH_ROLE, Csrs.PP_ZONE))
        .map(oid -> PuppetOids.text(certificate.getExtension(new ASN1ObjectIdentifier(oid))))
        .containsExactly("web", "edge", "a");
    server.database.run(db -> db.execute("UPDATE ca_token SET expires_at = now()"));
    server.send(submit(Csrs.of("web4.prod.test").password(token))).orThrow();
    assertThat(server.state("web4.prod.test")).isEqualTo("requested");
  }

  @Test
  void whoLosesTheRaceForATokenIsStillAutosigned() {
    TestServer server = server("").startQuickly();
    String token =
        server
            .ca
            .tokens()
            .create(Actor.SYSTEM, Space.AGENTS, "*", Map.of(), 1, Duration.ofHours(1))
            .secret();

    assertThat(atOnce(8, index -> server.enrol(Csrs.of(index + ".example.test").password(token))))
        .doesNotHaveDuplicates();
  }

  @Test
  void aRegistrationGoesHoweverItsNameGetsACertificate() {
    TestServer server = server("").startQuickly();
    String name = "web1.prod.test";
    var registration =
        new RegistrationStore.Registration(Space.AGENTS, name, Instant.now().plusSeconds(600));
    server.database.run(db -> RegistrationStore.put(db, registration));
    server.enrol(Csrs.of(name).password(token(server, Map.of(), 1)));
    server.send(CaCalls.delete(name)).orThrow();

    server.send(submit(Csrs.of(name))).orThrow();

    assertThat(server.state(name)).isEqualTo("requested");
  }

  @Test
  void aRefusedRequestSpendsNothingAndItsTokenIsNeverReadable() throws IOException {
    TestServer server = server("").start();
    String token = token(server, Map.of(), 1);

    assertThat(
            server
                .send(submit(Csrs.of("web1.prod.test").password(token).altNames("DNS:puppet")))
                .status())
        .isEqualTo(400);

    assertThat(server.state("web1.prod.test")).isEqualTo("requested");
    assertThat(server.send(CaCalls.text("certificate_request/web1.prod.test")).status())
        .isEqualTo(403);
    assertThat(server.dump())
        .contains("web1.prod.test")
        .doesNotContain(token.substring(token.lastIndexOf('-')), "BEGIN CERTIFICATE REQUEST");
    assertThat(server.ca.export().run(Actor.SYSTEM, Space.AGENTS, dir.resolve("out")))
        .containsExactly("web1.prod.test");
    assertThat(dir.resolve("out/requests")).isEmptyDirectory();
    server.enrol(Csrs.of("web1.prod.test").password(token));
  }
}
