package flyloft.pdb;

import static flyloft.pdb.TestApi.client;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.ca.x509.PuppetOids;
import flyloft.db.TestPostgres;
import flyloft.http.Client;
import flyloft.sandbox.Call;
import flyloft.sandbox.Identity;
import flyloft.sandbox.Reply;
import java.math.BigInteger;
import java.security.KeyPair;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AccessTest {
  private static final List<Call> READS =
      List.of(Call.get("/pdb/query/v4/nodes"), Call.get("/pdb/meta/v1/version"));
  private static final List<Call> WRITES =
      List.of(
          PdbCalls.facts("victim", "{}"),
          PdbCalls.admin("delete", "{\"certname\": \"victim\"}"),
          Call.get("/pdb/admin/v1/archive"),
          Call.get("/pdb/admin/v1/summary-stats"));

  @AutoClose
  private final TestApi pdb =
      new TestApi(TestPostgres.settings("puppetdb { allow: [writer], allow-read: [reader] }"));

  private Stream<Integer> statuses(Entrance entrance, Client client, List<Call> calls) {
    return calls.stream().map(call -> pdb.send(entrance, client, call).status());
  }

  @ParameterizedTest
  @CsvSource({
    "writer, 200, 200",
    "puppet.example.test, 200, 200",
    "reader, 200, 403",
    "web01.example.test, 403, 403",
    "victim, 403, 403",
    "Writer, 403, 403",
    "'', 403, 403"
  })
  void theListsDecideOnBothTlsPorts(String certname, int read, int write) {
    for (Entrance entrance : List.of(Entrance.HOST, Entrance.TLS)) {
      assertThat(statuses(entrance, client(certname), READS)).containsOnly(read);
      assertThat(statuses(entrance, client(certname), WRITES)).containsOnly(write);
    }
  }

  @Test
  void aRefusalNamesTheSettingAndStoresNothing() {
    Reply reply = pdb.send(Entrance.HOST, client("reader"), PdbCalls.facts("new", "{\"a\": 1}"));

    assertThat(reply.text()).isEqualTo("Forbidden: reader is not in flyloft.puppetdb.allow");
    assertThat(pdb.inventory.findFacts("new")).isEmpty();
  }

  @Test
  void aNameThatWasNotVerifiedCountsForNothing() {
    Client claimed = new Client("writer", false, null, "127.0.0.1");

    assertThat(statuses(Entrance.HOST, claimed, READS)).containsOnly(403);
  }

  @ParameterizedTest
  @CsvSource({"true, 200", "false, 403"})
  void theCasAdministratorsAreAllowed(String cliAuth, int status) throws Exception {
    KeyPair keys = Identity.newRsaKeys(1024);
    X500Principal name = new X500Principal("CN=tool");
    var signed =
        new JcaX509v3CertificateBuilder(
                name, BigInteger.ONE, new Date(), new Date(), name, keys.getPublic())
            .addExtension(PuppetOids.extension(PuppetOids.CLI_AUTH, cliAuth))
            .build(new JcaContentSignerBuilder("SHA256withRSA").build(keys.getPrivate()));
    Client tool =
        new Client("tool", true, new JcaX509CertificateConverter().getCertificate(signed), "");

    assertThat(statuses(Entrance.TLS, tool, WRITES)).containsOnly(status);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/pdb/query/v4/../../admin/v1/summary-stats",
        "/pdb/query/v4/%2e%2e/%2E%2E/admin/v1/summary-stats",
        "/pdb/query/v4/..;/..;/admin/v1/summary-stats",
        "/pdb//admin/v1/summary-stats",
        "/pdb/%61dmin/v1/summary-stats",
        "/pdb/admin;x/v1/summary-stats",
        "/status/v1/../../pdb/admin/v1/summary-stats"
      })
  void noOtherSpellingTakesAReaderToAdministration(String path) {
    assertThat(pdb.send(Entrance.TLS, client("reader"), Call.get(path)).status()).isIn(400, 404);
  }

  @Test
  void thePlainPortNeedsNoCertificate() {
    assertThat(statuses(Entrance.PLAIN, client(""), READS)).containsOnly(200);
    assertThat(statuses(Entrance.PLAIN, client(""), WRITES)).containsOnly(200);
  }

  @ParameterizedTest
  @CsvSource({
    "Origin, https://page.example.test, 403",
    "Sec-Fetch-Site, cross-site, 403",
    "Host, page.example.test:8080, 403",
    "Sec-Fetch-Site, none, 200",
    "Host, 127.0.0.1:8080, 200"
  })
  void thePlainPortIsNotForWebPages(String header, String value, int status) {
    Call call = Call.get("/pdb/meta/v1/version").withHeader(header, value);

    assertThat(pdb.send(Entrance.PLAIN, client(""), call).status()).isEqualTo(status);
  }

  @Test
  void anAgentMayReadTheListenersStatusButNotItsMetrics() {
    List<Call> calls = List.of(Call.get("/status/v1/simple"), Call.get("/metrics/v2/list"));

    assertThat(statuses(Entrance.TLS, client("web01"), calls)).containsExactly(200, 403);
  }
}
