package flyloft.ca;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import flyloft.ca.authority.Space;
import flyloft.ca.cadir.Cadir;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Pem;
import flyloft.config.Settings;
import flyloft.secrets.Keyring;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommandsTest extends CommandFixture {

  @Test
  void initGenerateRevokePruneAndDelete() {
    assertThat(run("ca list")).startsWith("1 Error: There is no CA yet");
    assertThat(run("ca init --key-type ec --ca-name Ours")).startsWith("0 puppet-ca: CN=Ours");
    assertThat(run("ca init --key-type ec")).startsWith("1 Error: The database already has a CA");
    TestServer server = server(settings).start();

    assertThat(run("ca generate --key-type ec --certname rescue --ca-client --ttl 1d --out", dir))
        .startsWith("0");
    assertThat(dir.resolve("rescue.pem")).hasContent(Pem.text(server.certificate("rescue")));
    assertThat(server.send(CaCalls.status("rescue")).text()).contains("\"pp_cli_auth\":\"true\"");
    assertThat(run("ca generate --key-type ec --certname rescue --out", dir.resolve("again")))
        .contains("clean it first");
    assertThat(run("ca expiring --within 2d")).contains("rescue").doesNotContain("server1");
    assertThat(run("ca expiring --within 20y --json"))
        .contains("\"authority\"", "\"crl\"", "server1");

    assertThat(run("ca revoke --certname rescue,nobody"))
        .startsWith("1 Revoked rescue")
        .contains("issued to nobody");
    assertThat(
            run("ca prune --serial", server.certificate("rescue").getSerialNumber().toString(16)))
        .startsWith("0 Dropped 1 named");
    assertThat(run("ca list")).containsPattern("rescue +signed");
    run("ca revoke --certname rescue");
    assertThat(run("ca delete")).startsWith("2");
    assertThat(run("ca delete --requested")).startsWith("0 Deleted 0 requests");
    assertThat(run("ca delete --expired --revoked")).startsWith("0 Deleted 1 ");
    assertThat(List.of(server.state("rescue"), server.state("server1")))
        .containsExactly("404", "signed");
  }

  @Test
  void importTokensRegistrationsInfraAndSpaces() {
    TestCadir cadir = new TestCadir(new KeyType("ec", 256));
    cadir.issue(dir.resolve("stock"), "old.test");
    assertThat(run("ca import", cadir.writeTo(dir.resolve("stock"))))
        .startsWith("0 Imported 1 certificates");
    assertThat(run("ca import", dir.resolve("stock"))).startsWith("0 Imported 0 certificates");
    TestServer server = server(settings).start();

    String token =
        run("ca token create --certname *.test --uses 2 --extension pp_role=web")
            .substring(2)
            .strip();
    server.enrol(Csrs.of("a.test").password(token));
    assertThat(run("ca token list"))
        .containsPattern("\\*\\.test +1 .*pp_role.+web")
        .doesNotContain(token);
    assertThat(run("ca token delete", token.split("-")[1])).isEqualTo("0 ");
    assertThat(run("ca token create --certname * --extension pp_cli_auth=true"))
        .startsWith("1 Error: pp_cli_auth");
    assertThat(run("ca token create --certname * --ttl soon"))
        .startsWith("2")
        .contains("'soon' is no duration");

    run("ca registration add b.test c.test");
    server.enrol("b.test");
    assertThat(run("ca registration list")).contains("c.test").doesNotContain("b.test");
    run("ca infra add a.test b.test");
    run("ca infra delete a.test");
    assertThat(run("ca infra list")).isEqualTo("0 b.test\n");

    run("ca init --space vpn --key-type ec");
    run("ca space move vpn --key-type ec --parent vpn-root");
    run("ca authority revoke vpn");
    assertThat(run("ca space list")).containsPattern("vpn +vpn-2 +vpn-2, vpn-root, vpn");
    assertThat(run("ca authority list"))
        .containsPattern("vpn +vpn-root +held +revoked")
        .containsPattern("puppet-ca-root +elsewhere");
  }

  @Test
  void theKeyRotatesUnderRunningServersAndAllStaysReadable() {
    TestServer server = server(settings).startQuickly();
    Path otherFile =
        TestCadir.write(dir.resolve("other.key"), Cadir.read(server.ca.keyring().file()));
    String oldKey = Cadir.read(otherFile);
    Settings otherSettings = Settings.parse(hocon("encryption.key-file: \"" + otherFile + "\""));
    TestServer other = server(otherSettings).start();
    Keyring keyring = other.ca.keyring();
    byte[] plain = "a catalog".getBytes(UTF_8);
    byte[] sealedBefore = keyring.seal(plain, "test");
    byte[] digest = keyring.digest(plain);
    server.send(CaCalls.submit(Csrs.of("waiting.test"))).orThrow();
    String caKeyBefore = encryptedCaKey(server);

    assertThat(run("key rotate")).startsWith("0");
    assertThat(run("key retire"))
        .startsWith("1 Error: These servers have another key: server1, server2");
    TestCadir.write(otherFile, Cadir.read(server.ca.keyring().file()));
    // In place of waiting for their heartbeats.
    server.database.run(db -> db.execute("UPDATE server SET file_key_id = ?", keyring.fileKeyId()));
    assertThat(run("key retire")).startsWith("0 Only " + keyring.fileKeyId());

    assertThat(keyIdOf(encryptedCaKey(server))).isNotEqualTo(keyIdOf(caKeyBefore));
    other.send(CaCalls.sign("waiting.test")).orThrow();
    await()
        .until(
            () ->
                keyIdOf(new String(keyring.seal(plain, "test"), ISO_8859_1))
                    .equals(keyIdOf(encryptedCaKey(server))));
    Keyring restarted = Keyring.open(otherSettings, other.database);
    assertThat(restarted.unseal(sealedBefore, "test")).isEqualTo(plain);
    assertThat(restarted.digest(plain)).isEqualTo(digest);
    byte[] caKey =
        server
            .ca
            .authorities()
            .current()
            .space(Space.AGENTS)
            .issuer()
            .requireSigner()
            .key()
            .getEncoded();
    assertThat(encryptedCaKey(server))
        .doesNotContain(new String(caKey, ISO_8859_1).substring(caKey.length - 16));
    TestCadir.write(otherFile, oldKey);
    assertThatThrownBy(() -> Keyring.open(otherSettings, other.database))
        .hasMessageContaining("is not the key of");
  }

  private static String encryptedCaKey(TestServer server) {
    String sql = "SELECT sealed_key FROM ca_authority WHERE name = 'puppet-ca'";
    return new String(
        server.database.query(db -> db.select(sql).mapTo(byte[].class).one()), ISO_8859_1);
  }

  private static String keyIdOf(String encrypted) {
    return encrypted.substring(0, 5);
  }
}
