package flyloft.ca;

import static flyloft.ca.CaCalls.submit;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.audit.Actor;
import flyloft.audit.AuditEntry;
import flyloft.ca.authority.Space;
import flyloft.ca.cadir.Cadir;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Keys;
import flyloft.config.Settings;
import flyloft.sandbox.Call;
import java.nio.file.Path;
import java.util.List;
import org.bouncycastle.cert.X509CertificateHolder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AuditTest extends CommandFixture {
  private static final Actor STRANGER = new Actor("", "anonymous", "192.0.2.1");
  private static final Actor ADMIN = new Actor("admin", "certificate", "192.0.2.2");
  private static final Actor TERMINAL = Actor.atTerminal();

  private final TestCadir stock = new TestCadir(new KeyType("rsa", 2048));
  private TestServer server;

  @BeforeEach
  void makeServer() {
    server = server(settings);
  }

  private void start() {
    newEntries(server.startQuickly().database);
  }

  private List<JsonNode> audited(Actor actor, String... wanted) {
    return assertAudited(server.database, actor, wanted);
  }

  private List<JsonNode> command(String line, String... wanted) {
    assertThat(run(line)).startsWith("0");
    return audited(TERMINAL, wanted);
  }

  private int ask(Csrs csr) {
    return server.send(TestServer.ANONYMOUS, submit(csr)).status();
  }

  @Test
  void aStartIsAuditedAndThePolicyOnlyWhenItHasChanged() {
    server.start();
    audited(Actor.SYSTEM, "ca.init puppet-ca", "ca.policy server1", "certificate.generate server1");
    new TestServer(settings, server.home).start().close();
    audited(Actor.SYSTEM);

    String policy = "ca.policy.checks: [{url: \"https://cmdb.example.test/?key=hunter2\"}]";
    new TestServer(Settings.parse(hocon(policy)), server.home).start().close();
    assertThat(audited(Actor.SYSTEM, "ca.policy server1").toString()).doesNotContain("hunter2");
  }

  @Test
  void eachStepOfACertificateNamesItsActor() {
    server.caConf("allow-auto-renewal", true);
    start();

    ask(Csrs.of("a.test").password("hunter2").extension("1.3.6.1.4.1.34380.1.1.4", "hunter3"));
    JsonNode request = audited(STRANGER, "certificate.request a.test").get(0);
    server.send(CaCalls.sign("a.test")).orThrow();
    JsonNode signed = audited(ADMIN, "certificate.sign a.test").get(0);
    X509CertificateHolder first = server.certificate("a.test");
    assertThat(signed.get("request")).isEqualTo(request.get("request"));
    assertThat(signed.get("by").asText()).isEqualTo("hand");
    assertThat(signed.get("serial").asText()).isEqualTo(Certificates.hex(first.getSerialNumber()));
    assertThat("" + request + signed).contains("pp_preshared_key").doesNotContain("hunter");

    server.send(TestServer.client(first), CaCalls.renew()).orThrow();
    audited(new Actor("a.test", "certificate", "192.0.2.3"), "certificate.renew a.test");
    server.send(CaCalls.revoke("a.test")).orThrow();
    assertThat(audited(ADMIN, "certificate.revoke a.test").get(0).get("serials")).hasSize(2);
    server.send(CaCalls.revoke("a.test")).orThrow();
    server.send(CaCalls.delete("a.test")).orThrow();
    audited(ADMIN, "certificate.delete a.test");

    server.send(submit(Csrs.of("b.test"))).orThrow();
    server.send(Call.of("DELETE", CaCalls.V1 + "certificate_request/b.test")).orThrow();
    audited(ADMIN, "certificate.request b.test", "certificate.delete-request b.test");
  }

  @Test
  void eachMeansOfSigningAtOnceIsNamed() {
    start();
    ask(Csrs.of("a.example.test"));
    assertThat(audited(STRANGER, "certificate.sign a.example.test").get(0).get("by").asText())
        .isEqualTo("autosign");

    command(
        "ca registration add b.test c.test",
        "registration.create b.test",
        "registration.create c.test");
    command("ca registration delete c.test", "registration.delete c.test");
    ask(Csrs.of("b.test"));
    assertThat(
            audited(STRANGER, "registration.spend b.test", "certificate.sign b.test")
                .get(1)
                .get("by")
                .asText())
        .isEqualTo("registration");

    String token = run("ca token create --certname *.test --uses 2").substring(2).strip();
    String id = token.split("-")[1];
    audited(TERMINAL, "enrolment-token.create " + id);
    ask(Csrs.of("d.test").password(token));
    assertThat(
            audited(STRANGER, "certificate.sign d.test", "enrolment-token.spend " + id)
                .get(0)
                .get("by")
                .asText())
        .isEqualTo("token " + id);
    command("ca token delete " + id, "enrolment-token.delete " + id);
    assertThat(server.dump()).doesNotContain(token.split("-")[2]);
  }

  @Test
  void whoLosesTheRaceForATokenLeavesNoSignature() {
    start();
    String token = run("ca token create --certname *.test").substring(2).strip();
    atOnce(8, index -> ask(Csrs.of("n" + index + ".test").password(token)));

    assertThat(newEntries(server.database))
        .map(AuditEntry::action)
        .filteredOn(action -> !action.equals("certificate.request"))
        .containsExactly("enrolment-token.create", "certificate.sign", "enrolment-token.spend");
  }

  @Test
  void aStrangerWritesNoMoreEntriesThanRequestsAreKept() {
    server = server("ca.limits.pending-requests: 2").puppetConf("allow_duplicate_certs", "true");
    start();

    for (int round = 0; round < 3; round++) {
      assertThat(
              List.of(
                  ask(Csrs.of("a.test")),
                  ask(Csrs.of("b.example.test").altNames("DNS:" + "x".repeat(5000))),
                  ask(Csrs.of("c.test")),
                  ask(Csrs.of("d.test").signedWith(Csrs.newEcKey()))))
          .containsExactly(200, 400, 429, 400);
    }

    JsonNode refused =
        audited(STRANGER, "certificate.request a.test", "certificate.request b.example.test")
            .get(1);
    assertThat(refused.get("refused").asText()).contains("alternative names").hasSize(300);
  }

  @Test
  void upkeepIsTheSystems() {
    start();
    server.enrol("a.example.test");
    server.send(CaCalls.revoke("a.example.test")).orThrow();
    run("ca registration add b.test");
    String id = run("ca token create --certname *").split("-")[1];
    server.database.run(
        db -> {
          db.execute("UPDATE ca_token SET expires_at = now()");
          db.execute("UPDATE ca_registration SET expires_at = now()");
          db.execute("UPDATE ca_certificate SET not_after = now() WHERE name = 'a.example.test'");
        });
    newEntries(server.database);

    server.ca.sweep();
    server.ca.sweep();

    audited(
        Actor.SYSTEM,
        "crl.prune puppet-ca",
        "enrolment-token.expire " + id,
        "registration.expire b.test");
  }

  @Test
  void anImportIsOneEntryAndAnExportIsOneToo() {
    Path cadir = dir.resolve("stock");
    List.of("a.test", "b.test", "c.test").forEach(name -> stock.issue(cadir, name));
    stock.writeTo(cadir);

    assertThat(
            command("ca import " + cadir, "ca.import puppet-ca").get(0).get("certificates").asInt())
        .isEqualTo(3);
    assertThat(command("ca export " + dir.resolve("out"), "ca.export puppet-ca").toString())
        .contains(dir.resolve("out").toString())
        .doesNotContain("PRIVATE");
    Path rootKey = TestCadir.write(dir.resolve("root.key"), Keys.pem(stock.root.key()));
    command("ca extend --ttl 30y --root-key " + rootKey, "ca.extend puppet-ca");

    start();
    Call upload =
        Call.put(CaCalls.V1 + "certificate_revocation_list", "text/plain", stock.rootCrl(7));
    server.send(upload).orThrow();
    server.send(upload).orThrow();
    audited(ADMIN, "crl.upload puppet-ca-root");
  }

  @Test
  void aCaFromElsewhereIsAudited() {
    Cadir cadir = Cadir.in(stock.writeTo(dir.resolve("stock")));
    String files = " --cert-bundle " + cadir.bundle() + " --crl-chain " + cadir.crls();

    command("ca import --private-key " + cadir.key() + files, "ca.import puppet-ca");
    command("ca csr", "ca.csr puppet-ca");
    command("ca install" + files, "ca.install puppet-ca");
  }

  @Test
  void commandsOnCertificatesAreTheTerminals() {
    start();
    command(
        "ca generate --key-type ec --certname a.test --out " + dir, "certificate.generate a.test");
    command("ca revoke --certname a.test", "certificate.revoke a.test");
    command("ca prune --certname a.test", "certificate.reinstate a.test");
    command("ca delete --certname a.test", "certificate.delete a.test");
    command("ca infra add a.test a.test", "infra.add a.test");
    command("ca infra delete a.test", "infra.delete a.test");

    ask(Csrs.of("b.test"));
    server.enrol("c.example.test");
    run("ca registration add c.example.test");
    newEntries(server.database);
    command("ca delete --requested", "space.delete-requests puppet-ca");
    assertThat(run("node decommission c.example.test")).startsWith("0");
    assertThat(newEntries(server.database))
        .map(AuditEntry::action)
        .startsWith("certificate.revoke", "certificate.delete", "registration.delete");
  }

  @Test
  void spacesAuthoritiesSecretsAndKeysAreAudited() {
    command("ca init --space vpn --key-type ec", "ca.init vpn");
    command("ca space move vpn --key-type ec --parent vpn-root", "space.move vpn");
    command("ca authority revoke vpn", "authority.revoke vpn");
    command("team add net", "team.create net");
    command("team grant net enrolment:write --object vpn", "team.grant net");
    command("ca space delete vpn", "team.revoke net", "space.delete vpn");
    command("ca authority delete vpn", "authority.delete vpn");
    assertThat(run("team grant net enrolment:write --object vpn"))
        .contains("There is no CA space 'vpn'");

    server.database.inTransaction(db -> server.ca.secrets().set(db, TERMINAL, "cmdb", "hunter2"));
    assertThat(audited(TERMINAL, "ca-secret.set cmdb").get(0)).isEmpty();
    command("ca secret delete cmdb", "ca-secret.delete cmdb");

    String old = server.ca.keyring().fileKeyId();
    run("key rotate");
    String id = server.ca.keyring().fileKeyId();
    audited(TERMINAL, "key.rotate " + id);
    server.database.run(db -> db.execute("UPDATE server SET stopped = true, file_key_id = ?", id));
    assertThat(
            command("key retire", "key.retire " + id, "key.reseal " + id)
                .get(0)
                .get("retired")
                .get(0)
                .asText())
        .isEqualTo(old);
    assertThat(server.dump()).doesNotContain(Cadir.read(server.ca.keyring().file()).strip());
  }

  @Test
  void aFailedChangeLeavesNoEntry() {
    start();
    Cadir broken = Cadir.in(stock.writeTo(dir.resolve("stock")));
    TestCadir.write(broken.serial(), "none");

    for (String line :
        List.of(
            "ca import --space vpn " + broken.directory(),
            "ca init --key-type ec",
            "ca export " + dir.resolve("out"),
            "ca infra add good.test Bad",
            "ca registration add good.test Bad",
            "ca generate --key-type ec --certname server1 --out " + dir,
            "ca revoke --certname nobody",
            "ca authority delete puppet-ca",
            "ca secret delete none",
            "ca token delete none")) {
      assertThat(run(line)).as(line).startsWith("1 Error");
    }
    audited(TERMINAL);
  }

  @Test
  void aChangeThatCannotBeAuditedIsNotMade() {
    start();
    server.enrol("a.example.test");
    server.database.run(db -> db.execute("ALTER TABLE audit ADD CHECK (false) NOT VALID"));

    assertThat(
            List.of(
                ask(Csrs.of("b.example.test")),
                ask(Csrs.of("c.test")),
                server.send(CaCalls.revoke("a.example.test")).status()))
        .containsOnly(500);
    assertThat(run("key rotate")).startsWith("1");
    assertThat(run("ca init --space vpn --key-type ec")).startsWith("1");

    assertThat(List.of("a.example.test", "b.example.test", "c.test"))
        .map(server::state)
        .containsExactly("signed", "404", "404");
    assertThat(server.ca.keyring().acceptedKeyIds()).hasSize(1);
    assertThat(server.ca.authorities().refresh().spaces()).containsOnlyKeys(Space.AGENTS);
  }
}
