package flyloft.ca;

import static flyloft.ca.CaCalls.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Caller;
import flyloft.archive.Sample;
import flyloft.audit.Actor;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Pem;
import flyloft.certificates.CertificateAccess;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bouncycastle.cert.X509CertificateHolder;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ApiTest extends CommandFixture {
  @AutoClose private final TestApi api = new TestApi(settings);
  private final Sender admin = api.user("admin", "*");
  private TestServer server;

  @BeforeEach
  void start() {
    server =
        server(settings)
            .puppetConf("allow_duplicate_certs", "true")
            .puppetConf("ca_ttl", "864000")
            .startQuickly();
  }

  private void request(Csrs csr) {
    server.send(submit(csr)).orThrow();
  }

  private List<String> walk(String list, String... fields) {
    List<String> all = new ArrayList<>();
    String cursor = "";
    do {
      JsonNode page = admin.send("GET " + list + "?limit=1" + cursor).ok();
      page.get("items")
          .forEach(
              item ->
                  all.add(
                      String.join(
                          " ", Stream.of(fields).map(field -> item.get(field).asText()).toList())));
      cursor = page.get("next").isNull() ? "" : "&cursor=" + page.get("next").asText();
    } while (!cursor.isEmpty() && all.size() < 20);
    return all;
  }

  @Test
  void listsArePagedAndFiltered() {
    List.of("a.test", "b.test", "c.test").forEach(name -> request(Csrs.of(name)));
    admin.send("POST /certificates/a.test/sign", "{'ttl': '1d'}").ok();
    admin.send("POST /certificates/b.test/sign").ok();
    admin.send("POST /certificates/b.test/revoke").ok();
    request(Csrs.of("a.test"));
    Instant soon = Instant.now().plus(Duration.ofDays(2));

    assertThat(walk("/certificates", "name", "state"))
        .containsExactly(
            "a.test signed",
            "a.test requested",
            "b.test revoked",
            "c.test requested",
            "server1 signed");
    assertThat(admin.send("GET /certificates?state=requested").items("name"))
        .containsExactly("a.test", "c.test");
    assertThat(admin.send("GET /certificates?search=.test&state=signed").items("name"))
        .containsExactly("a.test");
    assertThat(admin.send("GET /certificates?search=%25").items("name")).isEmpty();
    assertThat(admin.send("GET /certificates?expires_before=" + soon).items("state"))
        .containsExactly("signed");
    assertThat(admin.send("GET /certificates?expires_after=" + soon).items("name"))
        .containsExactly("b.test", "server1");
    admin.send("GET /certificates?cursor=eA").refused(400, "cursor");
    admin.send("GET /certificates?cursor=").refused(400, "cursor");
    admin.send("GET /certificates?space=none").refused(404, "no space none");
    assertThat(admin.send("GET /certificates/a.test?request=true").ok().get("state").asText())
        .isEqualTo("requested");
    admin.send("DELETE /certificates/a.test/request").ok();
    admin.send("DELETE /certificates/a.test/request").refused(404, "no request");
    assertThat(server.state("a.test")).isEqualTo("signed");
  }

  @Test
  void aRequestIsShownSignedAndCleaned() {
    request(Csrs.of("a.test").password("hunter2").extension(Csrs.PP_ROLE, "web"));
    JsonNode request = admin.send("GET /certificates/a.test").ok();
    assertThat(request.get("pem").isNull()).isTrue();
    assertThat(request.get("fingerprint"))
        .isEqualTo(server.send(CaCalls.status("a.test")).json().get("fingerprint"));
    newEntries(server.database);

    admin
        .send("POST /certificates/a.test/sign", "{'fingerprint': 'AB'}")
        .refused(409, "another fingerprint");
    JsonNode signed =
        admin
            .send(
                "POST /certificates/a.test/sign",
                "{'fingerprint': " + request.get("fingerprint") + "}")
            .ok();

    X509CertificateHolder certificate = server.certificate("a.test");
    assertThat(signed).isEqualTo(admin.send("GET /certificates/a.test").ok());
    assertThat(signed.get("pem").asText()).isEqualTo(Pem.text(certificate));
    assertThat("" + signed.get("alt_names") + signed.get("extensions"))
        .isEqualTo("[\"DNS:a.test\"]{\"pp_role\":\"web\"}");
    assertThat(Certificates.expiry(certificate))
        .isBetween(Instant.now().plus(Duration.ofDays(9)), Instant.now().plus(Duration.ofDays(10)));
    admin.send("POST /certificates/a.test/sign").refused(404, "no request");

    admin.send("DELETE /certificates/a.test?revoke=false").ok();
    assertThat(server.crls().get(0).getRevokedCertificate(certificate.getSerialNumber())).isNull();
    admin.send("DELETE /certificates/a.test").ok();
    assertThat(server.crls().get(0).getRevokedCertificate(certificate.getSerialNumber()))
        .isNotNull();
    admin.send("GET /certificates/a.test").refused(404, "no certificate");
    assertAudited(
        server.database,
        new Actor("admin", "token 1", "192.0.2.7"),
        "certificate.sign a.test",
        "certificate.delete a.test",
        "certificate.revoke a.test");
  }

  @Test
  void commandsSignUnderTheServersPolicyAndPrintJson() {
    request(Csrs.of("a.test"));
    request(Csrs.of("b.test").altNames("DNS:puppet"));

    assertThat(run("ca sign b.test")).startsWith("1").contains("allow-subject-alt-names");
    assertThat(run("ca sign a.test --json")).startsWith("0").contains("\"state\" : \"signed\"");
    assertThat(run("ca show a.test --fields state")).isEqualTo("0 signed\n");
    assertThat(run("ca revoke --certname a.test --json")).contains("\"name\" : \"a.test\"");
    assertThat(run("ca reject b.test") + run("ca clean a.test")).isEqualTo("0 0 ");
    assertThat(run("ca list --json --fields name")).isEqualTo("0 [\n  {\"name\":\"server1\"}\n]\n");
    assertThat(run("ca token create --certname * --json")).contains("\"secret\" : \"flyloft-");
  }

  @Test
  void tokensAndRegistrationsEnrol() {
    JsonNode token =
        admin
            .send(
                "POST /enrolment-tokens",
                "{'certname': '*.test', 'uses': 2, 'extensions': {'pp_role': 'web'}}")
            .ok();
    server.enrol(Csrs.of("a.test").password(token.get("secret").asText()));
    assertThat(walk("/enrolment-tokens", "id", "uses"))
        .containsExactly(token.get("id").asText() + " 1");
    admin.send("DELETE /enrolment-tokens/" + token.get("id").asText()).ok();
    assertThat(walk("/enrolment-tokens")).isEmpty();
    admin
        .send("POST /enrolment-tokens", "{'certname': '*', 'extensions': {'pp_cli_auth': 'true'}}")
        .refused(400, "pp_cli_auth");
    admin.send("POST /enrolment-tokens", "{'certname': '*', 'ttl': '99y'}").refused(400, "50y");

    admin.send("POST /registrations", "{'names': ['b.test', 'c.test', 'd.test', 'e.test']}").ok();
    server.enrol("b.test");
    admin.send("DELETE /registrations/c.test").ok();
    admin.send("DELETE /registrations/c.test").refused(404, "not registered");
    assertThat(walk("/registrations", "name")).containsExactly("d.test", "e.test");
  }

  @Test
  void aGrantOnOneSpaceReachesNoOther() {
    run("ca init --space vpn --key-type ec");
    run("ca generate --space vpn --key-type ec --certname laptop --out", dir);
    Sender net = api.user("net");
    for (String permission :
        List.of("certificates:read", "certificates:write", "enrolment:write")) {
      admin
          .send("POST /teams/net/grants", "{'permission': '" + permission + "', 'object': 'vpn'}")
          .ok();
    }
    String id = admin.send("POST /enrolment-tokens", "{'certname': '*'}").ok().get("id").asText();
    admin.send("POST /registrations", "{'names': ['a.test']}").ok();

    assertThat(net.send("GET /certificates?space=vpn").items("name")).containsExactly("laptop");
    net.send("POST /certificates/laptop/revoke", "{'space': 'vpn'}").ok();
    net.send("POST /registrations", "{'names': ['phone'], 'space': 'vpn'}").ok();
    assertThat(net.send("GET /registrations").items("name")).containsExactly("phone");
    assertThat(net.send("GET /enrolment-tokens").items("id")).isEmpty();
    net.send("DELETE /enrolment-tokens/" + id).refused(404, "No token");
    assertThat(net.send("GET /ca-spaces").items("name")).containsExactly("vpn");
    assertThat(net.send("GET /ca-authorities").items("name")).containsExactly("vpn", "vpn-root");
    assertThat(net.send("GET /ca-spaces/vpn").ok().get("bundle").asText())
        .startsWith("-----BEGIN CERTIFICATE");
    for (String line :
        List.of(
            "GET /certificates",
            "GET /certificates?space=none",
            "GET /certificates/server1",
            "GET /ca-spaces/puppet-ca",
            "DELETE /certificates/server1",
            "POST /certificates/server1/sign",
            "DELETE /registrations/a.test")) {
      net.send(line).refused(403, "for the CA space");
    }
    net.send("POST /enrolment-tokens", "{'certname': '*'}").refused(403, "for the CA space");
    net.send("POST /registrations", "{'names': ['b.test']}").refused(403, "for the CA space");
    assertThat(walk("/registrations", "space", "name"))
        .containsExactly("puppet-ca a.test", "vpn phone");
    assertThat(walk("/ca-authorities", "name")).hasSize(4);
  }

  @Test
  void aRuleDoesNotDecommissionAServerOrAUser() {
    for (String node : List.of("a.test", "ann.test")) {
      request(Csrs.of(node));
      admin.send("POST /certificates/" + node + "/sign").ok();
    }
    admin.send("POST /users", "{'name': 'ann', 'certname': 'ann.test'}").ok();
    for (String node : List.of("a.test", "ann.test", "server1")) {
      api.services.inventory().apply(Sample.facts(node, Instant.now()).command());
    }
    Sender web = api.user("web", "nodes:write", "certificates:write if name ~ .");

    for (String node : List.of("ann.test", "server1")) {
      web.send("POST /nodes/" + node + "/decommission").refused(403, "without a rule");
      assertThat(server.state(node)).isEqualTo("signed");
    }
    assertThat(web.send("POST /nodes/a.test/decommission").ok().get("removed"))
        .hasToString("[\"certificate\",\"data\"]");
    assertThat(admin.send("GET /nodes").items("name")).containsExactly("ann.test", "server1");
  }

  @Test
  void underTheStockCaTheAnswerSaysSo() {
    CertificateAccess stock = new CertificateAccess(settings, Optional.empty());
    Caller caller = Caller.unlimited(Actor.SYSTEM);

    assertThatThrownBy(() -> stock.revoke(caller, null, "server1"))
        .hasMessageContaining("does not run Flyloft's CA")
        .hasFieldOrPropertyWithValue("status", 409);
    assertThat(stock.decommission(caller, "server1")).isEmpty();
    assertThat(server.state("server1")).isEqualTo("signed");
  }
}
