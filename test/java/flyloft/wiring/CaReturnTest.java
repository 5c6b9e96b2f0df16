package flyloft.wiring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import flyloft.ca.TestCadir;
import flyloft.ca.TestServer;
import flyloft.ca.cadir.Cadir;
import flyloft.ca.x509.KeyType;
import flyloft.config.Ownership;
import flyloft.config.PrivateFiles;
import flyloft.config.Settings;
import flyloft.db.Postgres;
import flyloft.db.TestPostgres;
import flyloft.secrets.KeyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CaReturnTest {
  private final Settings settings = TestPostgres.settings("");
  @TempDir Path root;

  private StockServer enabled(String caList) throws IOException {
    StockServer server = StockServer.debian(root);
    server.write(server.conf() + "services.d/ca.cfg", caList);
    assertThat(server.run("enable --ca flyloft")).startsWith("0 ");
    server.write(
        server.conf() + "conf.d/flyloft.conf",
        Stream.of(
                "data-dir", "database.url", "database.user", "database.password", "database.schema")
            .map(name -> "flyloft." + name + ": \"" + settings.text(name) + "\"\n")
            .collect(Collectors.joining()));
    return server;
  }

  private Cadir cadir() {
    return Cadir.in(root.resolve("etc/puppet/puppetserver/ca"));
  }

  /** A server that has imported the cadir, and retired it. */
  private TestServer start(StockServer server, KeyType type) {
    Path directory = new TestCadir(type).writeTo(cadir().directory());
    assertThat(server.run("ca import " + directory)).startsWith("0 ");
    return new TestServer(settings, directory.getParent()).startQuickly();
  }

  private static void assertRefused(StockServer server, String cause) throws IOException {
    Map<String, String> before = server.files();
    assertThat(server.run("disable")).startsWith("1 Error: Nothing was changed").contains(cause);
    assertThat(server.files()).isEqualTo(before);
  }

  @Test
  void theCaIsExportedOnceItsServersHaveStopped() throws IOException {
    StockServer server = enabled(StockServer.CA);
    try (TestServer unused = start(server, new KeyType("rsa", 2048))) {
      assertRefused(server, "First stop Puppet Server on puppetserver");
    }
    String bundle = Cadir.read(cadir().bundle());
    assertThat(server.run("disable --dry-run")).contains("Would export the CA");
    assertThat(cadir().missing()).containsExactly(cadir().serial());

    assertThat(server.run("disable")).startsWith("0 Exported the CA");

    assertThat(cadir().missing()).isEmpty();
    assertThat(cadir().bundle()).hasContent(bundle);
    assertThat(server.files().keySet()).anyMatch(name -> name.endsWith(".bak/serial.imported"));
    assertThat(server.read(server.conf() + "services.d/ca.cfg")).isEqualTo(StockServer.CA);
  }

  @Test
  @Tag("full")
  void aCaThatCannotBeExportedStopsEveryEdit() throws IOException {
    StockServer server = enabled(StockServer.CA);
    start(server, new KeyType("ec", 256)).close();
    assertRefused(server, "ECDSA");

    PrivateFiles.write(KeyFile.of(settings).path(), PrivateFiles.randomSecret());
    assertRefused(server, "is not the key of");

    Files.delete(settings.path("data-dir").resolve("encryption.key"));
    assertRefused(server, "encryption.key is missing");
  }

  @Test
  void aCompilerGetsItsOwnLineBackAndNoKey() throws IOException {
    String off = "puppetlabs.services.ca.certificate-authority-disabled-service/off\n";
    StockServer server = enabled(off);

    assertThat(server.run("disable")).startsWith("0 ").contains("not exported here");

    assertThat(server.read(server.conf() + "services.d/ca.cfg")).isEqualTo(off);
    assertThat(cadir().directory()).doesNotExist();
  }

  @Test
  @Tag("full")
  void onlyADirectoryOfTheServersUserIsReplacedOrAddedTo() throws IOException {
    assumeTrue(Ownership.runsAsRoot());
    StockServer server = enabled(StockServer.CA);
    start(server, new KeyType("rsa", 2048)).close();
    UserPrincipal user =
        root.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody");
    Path home = Files.setOwner(root.resolve("var/lib/puppetserver"), user);
    Path roots = root.resolve("etc/default");
    Path link = Files.createSymbolicLink(home.resolve("link"), roots);

    for (Path named : List.of(roots, roots.resolve("new"), link, link.resolve("new"))) {
      TestCadir.announce(settings, named);
      assertRefused(server, roots + " is not a directory of the server's user, nobody");
    }

    TestCadir.announce(settings, root.resolve(server.conf() + "new"));
    assertThat(server.run("disable --dry-run")).contains("Would export the CA");
    TestCadir.announce(settings, home.resolve("new"));
    assertThat(server.run("disable")).startsWith("0 Exported the CA");
    assertThat(Files.getOwner(home.resolve("new/ca_key.pem"))).isEqualTo(user);
  }

  @Test
  void aDryRunMigratesNothing() throws IOException {
    StockServer server = enabled(StockServer.CA);
    PrivateFiles.write(KeyFile.of(settings).path(), PrivateFiles.randomSecret());

    assertThat(server.run("disable --dry-run")).startsWith("0 ");

    try (Postgres postgres = Postgres.visit(settings);
        Handle db = postgres.connect(postgres.schema())) {
      assertThat(db.select("SELECT nspname FROM pg_namespace").mapTo(String.class).list())
          .doesNotContain(postgres.schema());
    }
  }
}
