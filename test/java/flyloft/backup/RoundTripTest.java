package flyloft.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import flyloft.ca.CaCalls;
import flyloft.ca.TestServer;
import flyloft.ca.x509.Pem;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi;
import flyloft.hiera.TestHiera;
import flyloft.inventory.Inventory;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.X509CRLHolder;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class RoundTripTest {
  @TempDir private Path dir;

  private Path file() {
    return dir.resolve("a backup's file.zip");
  }

  private Machine filled() {
    Machine machine = Machine.in(dir);
    SampleSite.fill(machine.settings(), dir);
    return machine;
  }

  private static Map<String, List<String>> rows(Machine machine) {
    Map<String, List<String>> rows = new TreeMap<>();
    machine
        .column("SELECT tablename FROM pg_tables WHERE schemaname = current_schema")
        .forEach(
            table ->
                rows.put(
                    table,
                    machine.column("SELECT CAST(t AS text) FROM " + table + " t ORDER BY 1")));
    return rows;
  }

  @Test
  void everyRowComesBackOnAFreshMachineButForCachedCatalogs() throws IOException {
    Machine old = filled();
    old.column(
        """
        INSERT INTO cached_catalog VALUES ('web', 'q', 'g', 'production', now(), 'infinity', 'x')
        RETURNING certname
        """);
    Map<String, List<String>> before = rows(old);
    assertThat(before.keySet()).anyMatch(table -> table.matches("report_\\d{8}"));

    assertThat(old.succeed("backup", file())).contains("holds the key");
    Machine fresh = Machine.in(dir);
    assertThat(fresh.succeed("restore", file()))
        .contains("revoked since are trusted again", "are ended: 1", "Wrote " + fresh.key());

    for (Path secret : List.of(file(), fresh.key())) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)))
          .isEqualTo("rw-------");
    }
    Map<String, List<String>> after = rows(fresh);
    assertThat(after.get("cached_catalog")).isEmpty();
    assertThat(after.keySet())
        .isEqualTo(before.keySet())
        .filteredOn(table -> !after.get(table).equals(before.get(table)))
        .containsExactly("audit", "ca_crl", "cached_catalog", "job", "job_event", "job_run");
    SampleSite.assertRestored(fresh.settings(), dir);
    // The first site shares the database, and lent its schema's name meanwhile.
    assertThat(rows(old))
        .allSatisfy(
            (table, rows) ->
                assertThat(rows.equals(before.get(table))).isEqualTo(!table.equals("audit")));
  }

  @Test
  void aBackupUnderLoadShowsOneMomentAndItsServerAsStopped() {
    Machine old = Machine.in(dir);
    try (TestServer unused = new TestServer(old.settings(), dir.resolve("one"));
        TestApi api = new TestApi(old.settings())) {
      Inventory inventory = api.services.inventory();
      SampleSite.storeFacts(inventory, "first", "web");
      AtomicBoolean done = new AtomicBoolean();
      CompletableFuture<Void> load =
          CompletableFuture.runAsync(
              () -> {
                for (int node = 0; !done.get(); node++) {
                  SampleSite.storeFacts(inventory, "node" + node, "web");
                }
              });
      String printed = old.run("backup", file());
      done.set(true);
      load.join();
      assertThat(printed).startsWith("0 ");
    }
    Machine fresh = Machine.in(dir);
    fresh.succeed("restore", file());

    List<String> nodes = fresh.column("SELECT count(*) FROM node");
    assertThat(nodes)
        .isNotEqualTo(old.column("SELECT count(*) FROM node"))
        .isEqualTo(fresh.column("SELECT count(*) FROM stable_facts"))
        .isEqualTo(fresh.column("SELECT sum(nodes) FROM node_count"));
    assertThat(fresh.column("SELECT name FROM server WHERE stopped")).containsExactly("one");
  }

  @Test
  void serialsAndCrlNumbersNeverComeAgainHoweverOftenItIsRestored() {
    Machine machine = filled();
    machine.succeed("backup", file());
    BigInteger serial = BigInteger.ZERO;
    BigInteger number = BigInteger.ZERO;
    for (int round = 0; round < 3; round++) {
      if (round > 0) {
        machine = Machine.in(dir);
        machine.succeed("restore", file());
      }
      try (TestServer ca = new TestServer(machine.settings(), dir.resolve("puppet"))) {
        ca.startQuickly();
        X509CRLHolder first = crl(ca);
        assertThat(first.toASN1Structure().getRevokedCertificates()).hasSize(1);
        assertThat(number(first)).isGreaterThanOrEqualTo(number);
        assertThat(ca.enrol("a.example.test").getSerialNumber()).isGreaterThan(serial);
        serial = ca.enrol("b.example.test").getSerialNumber();
        ca.send(CaCalls.revoke(SampleSite.WEB)).orThrow();
        number = number(crl(ca)).add(BigInteger.ONE);
      }
    }
  }

  private static X509CRLHolder crl(TestServer ca) {
    return Pem.crls(ca.send(CaCalls.crl()).orThrow().text(), "the CRL").get(0);
  }

  private static BigInteger number(X509CRLHolder crl) {
    return ASN1Integer.getInstance(crl.getExtension(Extension.cRLNumber).getParsedValue())
        .getValue();
  }

  @Test
  void nothingThatMayHaveRunSinceIsStartedAgain() {
    Machine old = filled();
    // It is due, within the quarter of an hour in which a server would still start it.
    old.column("UPDATE job_schedule SET next_at = now() - interval '1 minute' RETURNING name");
    old.column(
        """
        INSERT INTO job_schedule (name, definition, zone, sealed, next_at)
        VALUES ('once', 'hello', 'UTC', '', now()), ('later', 'hello', 'UTC', '', '2999-01-01')
        RETURNING name
        """);
    old.column("INSERT INTO code_environment VALUES ('production', 1, 1) RETURNING name");
    old.succeed("backup", file());

    Machine fresh = Machine.in(dir);
    assertThat(fresh.succeed("restore", file()))
        .contains("passed over: once, yearly\n", "the code they had then: production\n");

    assertThat(fresh.column("SELECT state FROM job")).containsExactly("ended");
    assertThat(fresh.column("SELECT state FROM job_run")).containsExactly("lost");
    assertThat(fresh.column("SELECT name FROM job_schedule WHERE next_at > now() ORDER BY 1"))
        .containsExactly("later", "yearly");
    assertThat(fresh.column("SELECT name FROM job_schedule WHERE next_at IS NULL"))
        .containsExactly("once");
    String step = fresh.column("SELECT nextval('deploy_step_id_seq')").get(0);
    assertThat(Long.parseLong(step)).isGreaterThan(Instant.now().getEpochSecond());
  }

  @Test
  void whatASpoolHoldsIsStoredAfterwards() {
    Machine machine = filled();
    machine.succeed("backup", file());
    TestApi cutOff = new TestApi(machine.settings());
    cutOff.close();
    SampleSite.storeFacts(cutOff.services.inventory(), "spooled", "web");
    machine.awaitNoConnections();

    machine.succeed("restore", file(), "--replace");

    try (TestApi api = new TestApi(machine.settings())) {
      assertThat(api.services.inventory().findFacts("spooled")).isEmpty();
      api.services.inventory().replaySpool();
      assertThat(api.services.inventory().findFacts("spooled")).isPresent();
    }
  }

  @Test
  void withoutItsKeyItNeedsThatKeyInPlace() throws IOException {
    Machine old = filled();
    String key = Files.readString(old.key()).strip();
    assertThat(old.succeed("backup", file(), "--without-key")).contains("takes the key");
    try (BackupFile backup = BackupFile.open(file())) {
      assertThat(backup.key()).isEmpty();
    }
    assertThat(new String(Files.readAllBytes(file()), UTF_8)).doesNotContain(key);

    Machine fresh = Machine.in(dir);
    assertThat(fresh.run("restore", file(), "--replace")).contains("does not hold its key");
    Files.createDirectories(fresh.key().getParent());
    Files.writeString(fresh.key(), "\uFEFF" + key + "\r\n\r\n");
    assertThat(fresh.succeed("restore", file())).doesNotContain("Wrote");
    SampleSite.assertRestored(fresh.settings(), dir);
  }

  @Test
  void aManagedPostgresIsMadeForTheRestoreAndLeftStopped() throws IOException {
    dir.toFile().setExecutable(true, false);
    Machine managed = Machine.in(dir, TestPostgres.managedIn(dir.resolve("data")));
    assertThat(managed.run("backup", file())).contains("nothing to back up");
    assertThat(dir.resolve("data")).doesNotExist();

    managed.succeed("restore", Forgery.GENUINE);
    managed.succeed("backup", file());

    assertThat(dir.resolve("data/postgres/postmaster.pid")).doesNotExist();
    SampleSite.assertRestored(managed.settings(), dir);
    Machine external = Machine.in(dir);
    external.succeed("restore", file());
    assertThat(external.column("SELECT count(*) FROM node")).containsExactly("2");
  }

  @Test
  void whatRootRestoresBelongsToTheServersUser() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"));
    dir.toFile().setExecutable(true, false);
    Path home = Files.createDirectory(dir.resolve("puppetserver"));
    Files.setOwner(
        home, home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));

    Machine.in(dir, TestPostgres.managedIn(home.resolve("flyloft")))
        .succeed("restore", Forgery.GENUINE);

    try (var files = Files.walk(home)) {
      assertThat(files)
          .contains(home.resolve("flyloft/encryption.key"))
          .allSatisfy(file -> assertThat(Files.getOwner(file).getName()).isEqualTo("nobody"));
    }
  }

  @Test
  void anExternalDatabaseNeedsNoSuperuserAndMayUseThePublicSchema() {
    Settings shared = TestPostgres.settings("");
    try (Database database = Database.open(shared)) {
      database.run(
          db -> {
            db.execute("CREATE ROLE \"plain user\" LOGIN PASSWORD 'p@ss w''rd'");
            db.execute("CREATE DATABASE plain OWNER \"plain user\"");
          });
    }
    String url =
        shared
            .text("database.url")
            .replace("jdbc:postgresql://", "postgresql://plain%20user:p%40ss%20w'rd@")
            .replace("/flyloft", "/plain");
    String hocon = "data-dir: \"%s\", database { url: \"%s\", schema: public }";
    Machine machine = Machine.in(dir, Settings.parse(hocon.formatted(dir.resolve("data"), url)));

    machine.succeed("restore", Forgery.GENUINE);
    machine.succeed("backup", file());
    assertThat(machine.succeed("restore", file(), "--replace")).contains("public_before_");

    SampleSite.assertRestored(machine.settings(), dir);
  }

  @Test
  void anOlderServerStartsOnANewerSchemaButCannotRestoreIt() {
    Machine machine = filled();
    machine.column(
        """
        INSERT INTO flyway_schema_history
        VALUES (999, '999', 'later', 'SQL', 'V999__later.sql', 1, 'flyloft', now(), 1, true)
        RETURNING version
        """);
    try (TestApi api = new TestApi(machine.settings())) {
      assertThat(api.services.inventory().findFacts(SampleSite.WEB)).isPresent();
    }
    machine.succeed("backup", file());

    Machine fresh = Machine.in(dir);
    assertThat(fresh.run("restore", file())).startsWith("1 ").contains("schema version 999");
    assertThat(fresh.schemas()).isEmpty();
  }

  @Test
  void aBackupMigratesNothingAndItsRestoreDoes() {
    Machine old = Machine.in(dir);
    Flyway.configure()
        .dataSource(
            old.settings().text("database.url"),
            "flyloft",
            old.settings().text("database.password"))
        .schemas(old.schema())
        .locations("classpath:flyloft/migrations")
        .placeholderReplacement(false)
        .target("18")
        .load()
        .migrate();
    // That of the key below, which is all zeros.
    String id = "66687aadf862bd77";
    old.column("INSERT INTO keyring VALUES ('" + id + "', 'data', '') RETURNING name");
    Machine fresh = Machine.in(dir);
    TestHiera.write(fresh.key(), Base64.getEncoder().encodeToString(new byte[32]));

    old.succeed("backup", file(), "--without-key");
    fresh.succeed("restore", file());

    assertThat(old.column("SELECT FROM pg_class WHERE oid = to_regclass('allow_list')")).isEmpty();
    assertThat(fresh.column("SELECT name FROM allow_list")).contains("ca");
  }
}
