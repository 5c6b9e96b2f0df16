package flyloft.ca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.audit.Actor;
import flyloft.ca.authority.Space;
import flyloft.ca.cadir.Cadir;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Revocation;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.bouncycastle.cert.X509CertificateHolder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CadirTest extends CaFixture {
  private final TestCadir stock = new TestCadir(new KeyType("ec", 256));

  @Test
  void theRecordIsTheUnionOfInventoryCertificatesAndCrl() throws IOException {
    // Or else upkeep, which runs at the start, might sign the imported CRL again.
    TestServer server = server("ca.crl-ttl: 1y");
    Path cadir = server.cadir();
    X509CertificateHolder replaced = stock.issue(cadir, "twice.test");
    // Its serial is 2, as is the intermediate's.
    X509CertificateHolder current = stock.issue(cadir, "twice.test");
    X509CertificateHolder revoked = stock.issue(cadir, "revoked.test");
    stock.revoke(revoked.getSerialNumber());
    stock.revoke(BigInteger.valueOf(500));
    stock.writeTo(cadir);
    stock.issue(cadir, "uninventoried.test");
    TestCadir.write(cadir.resolve("requests/waiting.test.pem"), Csrs.of("waiting.test").pem());
    String bundle = "Our CA\r\n" + Cadir.read(cadir.resolve("ca_crt.pem")).replace("\n", "\r\n");
    TestCadir.write(cadir.resolve("ca_crt.pem"), bundle);

    server.start();

    assertThat(server.send(CaCalls.certificate("ca")).text()).isEqualTo(bundle);
    assertThat(server.send(CaCalls.crl()).text())
        .isEqualTo(Cadir.read(cadir.resolve("ca_crl.pem")));
    assertThat(
            Stream.of("twice", "revoked", "uninventoried", "waiting")
                .map(name -> server.state(name + ".test")))
        .containsExactly("signed", "revoked", "signed", "requested");
    assertThat(server.refuses(revoked)).isTrue();
    assertThat(server.enrol("next.example.test").getSerialNumber())
        .isGreaterThan(BigInteger.valueOf(500));
    server.send(CaCalls.revoke("twice.test")).orThrow();
    assertThat(Revocation.in(server.crls().get(0)))
        .extracting(Revocation::serial)
        .containsExactlyInAnyOrder(
            replaced.getSerialNumber(),
            current.getSerialNumber(),
            revoked.getSerialNumber(),
            BigInteger.valueOf(500));
    assertThat(cadir.resolve("serial")).doesNotExist();
    try (Stream<Path> kept = Files.list(server.ca.settings().dataDir())) {
      Cadir copy =
          Cadir.in(
              kept.filter(it -> it.toString().contains("imported-cadir")).findAny().orElseThrow());
      assertThat(copy.missing()).isEmpty();
      assertThat(copy.signed().resolve("twice.test.pem")).hasContent(Pem.text(current));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          serial           | 12,5                                   | serial must hold the next serial in hex
          inventory.txt    | 0x0001 yesterday tomorrow /CN=a        | Line 1 of
          ca_key.pem       | none                                   | ca_key.pem must hold one PEM private key
          ca_crl.pem       | none                                   | ca_crl.pem holds no CRL of CN=Puppet CA: test
          signed/z.pem     | -----BEGIN CERTIFICATE----- AAAA       | z.pem has a damaged CERTIFICATE
          requests/z.pem   | none                                   | z.pem must hold one PEM certificate request
          serial           |                                        | lacks
          """)
  void oneBadFileStopsTheStartAndNothingIsImported(String file, String content, String message)
      throws IOException {
    TestServer server = server("");
    stock.issue(server.cadir(), "good.test");
    stock.writeTo(server.cadir());
    if (content == null) {
      Files.delete(server.cadir().resolve(file));
    } else {
      TestCadir.write(server.cadir().resolve(file), content);
    }

    assertThatThrownBy(server::start).hasMessageContaining(message);

    assertThat(server.dump()).doesNotContain("good.test", "Puppet CA");
    assertThat(server.cadir().resolve("signed/good.test.pem")).exists();
  }

  @Test
  void aCadirOfAnotherCaIsRefusedAndAnEmptyDatabaseMakesNoSecondCa() {
    TestServer first = server("").startQuickly();
    TestServer stranger = beside(first);
    stock.writeTo(stranger.cadir());
    assertThatThrownBy(stranger::start).hasMessageContaining("already has another CA");

    TestServer compiler = server("");
    TestCadir.write(compiler.file("hostcert"), Cadir.read(first.file("hostcert")));
    assertThatThrownBy(compiler::start).hasMessageContaining("the database has no CA");
  }

  @Test
  void whatAnotherCaDidWithAnExportIsTakenBackIn() throws IOException {
    TestServer home = server("").start();
    home.enrol("before.example.test");
    home.send(CaCalls.submit(Csrs.of("waiting.test"))).orThrow();
    TestServer away = server("");
    home.ca.export().run(Actor.SYSTEM, Space.AGENTS, away.cadir());
    away.start();
    assertThat(away.certificate("before.example.test"))
        .isEqualTo(home.certificate("before.example.test"));
    away.send(CaCalls.sign("waiting.test")).orThrow();
    away.send(CaCalls.revoke("before.example.test")).orThrow();

    TestServer back = beside(home);
    away.ca.export().run(Actor.SYSTEM, Space.AGENTS, back.cadir());
    back.start();

    assertThat(back.certificate("waiting.test")).isEqualTo(away.certificate("waiting.test"));
    assertThat(back.send(CaCalls.statuses("?state=requested")).json()).isEmpty();
    assertThat(back.state("before.example.test")).isEqualTo("revoked");
    back.enrol("after.example.test");
    assertThat(back.send(CaCalls.statuses("")).json().findValuesAsText("serial_number"))
        .doesNotHaveDuplicates();
  }

  @Test
  void aListenerThatReadsTheCadirsCrlStopsTheStartBeforeTheImport() {
    TestServer server = server("");
    stock.writeTo(server.cadir());
    server.webserverConf.put("ssl-crl-path", server.cadir().resolve("ca_crl.pem").toString());
    assertThatThrownBy(server::start).hasMessageContaining("webserver.ssl-crl-path");
    assertThat(server.cadir().resolve("serial")).exists();

    server.webserverConf.put("ssl-crl-path", server.file("hostcrl").toString());
    server.ownExtensions.put("1.3.6.1.4.1.34380.1.3.39", "true");
    assertThat(server.start().state(server.home.getFileName().toString())).isEqualTo("signed");
  }

  @Test
  void aSerialThatWasGivenTwiceStaysRevokedForItsLongerLife() throws IOException {
    TestServer server = server("");
    X509CertificateHolder live = stock.issue(server.cadir(), "cleaned.test");
    stock.revoke(live.getSerialNumber());
    stock.writeTo(server.cadir());
    Files.delete(server.cadir().resolve("signed/cleaned.test.pem"));
    Path inventory = server.cadir().resolve("inventory.txt");
    String earlier = "0x%04X 2001-01-01T00:00:00UTC 2002-01-01T00:00:00UTC /CN=old.test\n";
    TestCadir.write(inventory, earlier.formatted(live.getSerialNumber()) + Cadir.read(inventory));

    server.start().ca.crls().renew(Actor.SYSTEM);

    assertThat(beside(server).start().refuses(live)).isTrue();
  }

  @Test
  void anExportNeedsRsaAndAnEmptyDirectory() {
    TestServer server = server("").startQuickly();

    assertThatThrownBy(() -> server.ca.export().run(Actor.SYSTEM, Space.AGENTS, dir.resolve("new")))
        .hasMessageContaining("RSA only");
    assertThatThrownBy(() -> server.ca.export().run(Actor.SYSTEM, Space.AGENTS, server.home))
        .hasMessageContaining("not empty");
  }

  @Test
  @Tag("full")
  void theStockCaGetsSerialsOfItsOwnThatFitItsCounter() throws IOException {
    TestCadir rsa = new TestCadir(new KeyType("rsa", 2048));
    TestServer server = server("");
    rsa.writeTo(server.cadir());
    server.start();
    int first = exportedSerial(server, "first");
    int meanwhile = server.enrol("meanwhile.example.test").getSerialNumber().intValueExact();
    assertThat(meanwhile).isGreaterThan(first + 1_000_000);

    TestServer back = beside(server);
    rsa.add(back.cadir(), rsa.sign("stock.test", first));
    rsa.writeTo(back.cadir());
    assertThat(back.start().state("stock.test")).isEqualTo("signed");
    int later = back.enrol("later.example.test").getSerialNumber().intValueExact();
    assertThat(later).isGreaterThan(meanwhile);
    assertThat(exportedSerial(server, "second")).isGreaterThan(later);

    // As a restore does.
    server.database.run(db -> db.execute("SELECT setval('ca_serial', 1900000000000)"));
    assertThat(exportedSerial(server, "third")).isGreaterThan(later + 100_000_000);
  }

  private int exportedSerial(TestServer server, String name) throws IOException {
    server.ca.export().run(Actor.SYSTEM, Space.AGENTS, dir.resolve(name));
    return Integer.parseInt(Cadir.read(Cadir.in(dir.resolve(name)).serial()), 16);
  }

  @Test
  void aNameThatTheStockCaCleanedIsFreeAfterTheNextImport() {
    TestServer first = server("");
    X509CertificateHolder cleaned = stock.issue(first.cadir(), "cleaned.test");
    X509CertificateHolder revoked = stock.issue(first.cadir(), "revoked.test");
    stock.issue(first.cadir(), "absent.test");
    stock.writeTo(first.cadir());
    first.start();
    stock.revoke(cleaned.getSerialNumber());
    stock.revoke(revoked.getSerialNumber());

    TestServer withoutSigned = beside(first);
    stock.writeTo(withoutSigned.cadir());
    assertThat(withoutSigned.start().state("cleaned.test")).isEqualTo("revoked");

    TestServer back = beside(first);
    stock.writeTo(back.cadir());
    stock.add(back.cadir(), revoked);
    TestCadir.write(
        back.cadir().resolve("requests/cleaned.test.pem"), Csrs.of("cleaned.test").pem());
    back.start();

    assertThat(Stream.of("cleaned.test", "revoked.test", "absent.test").map(back::state))
        .containsExactly("requested", "revoked", "signed");
    assertThat(back.refuses(cleaned)).isTrue();
  }
}
