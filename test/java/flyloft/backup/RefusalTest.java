package flyloft.backup;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.ca.TestCadir;
import flyloft.ca.TestServer;
import flyloft.ca.x509.KeyType;
import flyloft.config.Ownership;
import flyloft.config.PrivateFiles;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.Postgres;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi;
import flyloft.hiera.TestHiera;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever stops a backup or a restore, what was there stays. */
@Tag("full")
class RefusalTest {
  @TempDir private Path dir;

  private Machine withAUser(Settings settings) {
    Machine machine = Machine.in(dir, settings);
    try (TestApi api = new TestApi(settings)) {
      api.user("kept");
    }
    machine.awaitNoConnections();
    return machine;
  }

  private Machine withAUser() {
    return withAUser(TestPostgres.settings(""));
  }

  private static void assertRestoreFails(Machine machine, Path file, String cause)
      throws IOException {
    String key = Files.readString(machine.key());
    assertThat(machine.run("restore", file, "--replace")).startsWith("1 Error: ").contains(cause);
    assertThat(machine.schemas()).containsExactly(machine.schema());
    assertThat(machine.column("SELECT name FROM account")).containsExactly("kept");
    assertThat(machine.key()).hasContent(key);
  }

  @Test
  void dataAndAnotherKeyAreReplacedOnlyWhenAskedAndThenKept() throws IOException {
    Machine machine = withAUser();
    String key = Files.readString(machine.key());
    assertThat(machine.run("restore", Forgery.GENUINE)).contains("is not the backup's key");
    Path away = Files.move(machine.key(), dir.resolve("away"));
    assertThat(machine.run("restore", Forgery.GENUINE)).contains("holds data");
    assertThat(machine.key()).doesNotExist();
    Files.move(away, machine.key());

    String printed = machine.succeed("restore", Forgery.GENUINE, "--replace");

    assertThat(machine.column("SELECT name FROM account")).containsOnly("ann", "bob");
    String schema = machine.schemas().get(1);
    Path keptKey = Path.of(machine.key() + "." + schema.substring(schema.indexOf("before_")));
    assertThat(printed).contains("in the schema " + schema, "kept as " + keptKey);
    assertThat(keptKey).hasContent(key);
    Settings wayBack =
        TestPostgres.settings(
            "database.schema: %s, encryption.key-file: \"%s\"".formatted(schema, keptKey));
    try (TestApi api = new TestApi(wayBack)) {
      SampleSite.storeFacts(api.services.inventory(), "one", "web");
      assertThat(api.column("SELECT name FROM account")).containsExactly("kept");
      assertThat(api.column("SELECT sum(nodes) FROM node_count")).containsExactly("1");
    }
  }

  @Test
  void aReplacedKeyKeepsItsOwnerGroupAndMode() throws IOException {
    Machine machine = withAUser();
    Ownership before = Ownership.of(machine.key()).withMode("rw-r-----");
    if (Ownership.runsAsRoot()) {
      var names = dir.getFileSystem().getUserPrincipalLookupService();
      before =
          new Ownership(before.owner(), names.lookupPrincipalByGroupName("daemon"), before.mode());
    }
    before.giveTo(machine.key());

    machine.succeed("restore", Forgery.GENUINE, "--replace");

    try (var files = Files.list(machine.key().getParent())) {
      assertThat(files.filter(file -> file.toString().contains("encryption.key")))
          .map(Ownership::of)
          .containsExactly(before, before);
    }
  }

  @Test
  void aBackupFromBeforeTheCaNeedsAWholeCadir() throws IOException {
    Machine machine = withAUser();
    Path file = dir.resolve("before.zip");
    machine.succeed("backup", file);
    new TestServer(machine.settings(), dir.resolve("puppet1")).startQuickly().close();
    machine.awaitNoConnections();
    TestCadir.announce(machine.settings(), dir.resolve("ca"));

    assertRestoreFails(machine, file, "enable --ca stock");

    new TestCadir(new KeyType("ec", 256)).writeTo(dir.resolve("ca"));
    machine.succeed("restore", file, "--replace");
    assertThat(machine.column("SELECT name FROM ca_space")).isEmpty();
  }

  @Test
  void aRunningServerStopsIt() throws IOException {
    Machine machine = withAUser();
    try (TestServer unused = new TestServer(machine.settings(), dir.resolve("puppet1"))) {
      assertRestoreFails(machine, Forgery.GENUINE, "Stop these servers first: puppet1");
    }
  }

  @Test
  void soDoesOneThatHasOutlivedItsSchema() {
    Machine machine = Machine.in(dir);
    try (Database database = Database.open(machine.settings())) {
      database.run(db -> SchemaStore.dropWithContents(db, machine.schema()));
      assertThat(machine.run("restore", Forgery.GENUINE)).contains("connections", "127.0.0.1");
    }
    assertThat(machine.schemas()).isEmpty();
  }

  @Test
  void soDoesAnotherRestore() throws IOException {
    Machine machine = withAUser();
    try (Postgres postgres = Postgres.visit(machine.settings());
        Handle other = postgres.connect(machine.schema())) {
      assertThat(SchemaStore.tryToLock(other, machine.schema())).isTrue();
      assertRestoreFails(machine, Forgery.GENUINE, "Another restore");
    }
  }

  @Test
  void aDumpThatFailsHalfwayLeavesNoTrace() throws IOException {
    Machine machine = withAUser();
    Forgery forgery = new Forgery();
    forgery.manifest.put("postgres", 99);
    assertRestoreFails(machine, forgery.writeIn(dir), "from Postgres 99");

    forgery.manifest.put("postgres", 15);
    byte[] dump = forgery.entries.get(BackupFile.DUMP);
    for (int length : new int[] {dump.length - 2000, 100}) {
      forgery.replaceDump(Arrays.copyOf(dump, length));
      assertRestoreFails(machine, forgery.writeIn(dir), "pg_restore: error");
    }
  }

  @Test
  void aKeyThatCannotBeWrittenUndoesTheLastStep() throws IOException {
    // The name of the copy to keep would be too long.
    Path key = dir.resolve("k".repeat(250));
    Machine machine = withAUser(TestPostgres.settings("encryption.key-file: \"" + key + "\""));
    assertRestoreFails(machine, Forgery.GENUINE, "FileSystemException");
  }

  @Test
  void whatAKilledRestoreLeftIsCleared() {
    Machine machine = Machine.in(dir);
    try (Postgres postgres = Postgres.visit(machine.settings());
        Handle db = postgres.connect(machine.schema())) {
      postgres.migrate(new Staging(postgres, db).name());
    }
    assertThat(machine.schemas()).hasSize(1).doesNotContain(machine.schema());

    machine.succeed("restore", Forgery.GENUINE);

    assertThat(machine.schemas()).containsExactly(machine.schema());
  }

  @Test
  void aDumpThatBreaksOffIsNoBackup() throws IOException {
    Path bin = dir.resolve("bin");
    Machine machine = withAUser(TestPostgres.settings("database.managed.bin-dir: \"" + bin + "\""));
    String script =
        """
        #!/bin/sh
        echo 'pg_dump (PostgreSQL) %s'
        [ "$1" = --version ] || { echo 'the server went away' >&2; exit 1; }
        """
            .formatted(machine.column("SHOW server_version").get(0));
    TestHiera.write(bin.resolve("pg_dump"), script).toFile().setExecutable(true);
    Path out = Files.createDirectory(dir.resolve("out"));

    assertThat(machine.run("backup", out.resolve("backup.zip")))
        .startsWith("1 Error: The backup failed: the server went away");
    assertThat(out).isEmptyDirectory();
  }

  @Test
  void aBackupThatCannotBeWholeLeavesNoFile() throws IOException {
    Path out = Files.createDirectory(dir.resolve("out"));
    Path file = out.resolve("backup.zip");
    Machine unused = Machine.in(dir);
    assertThat(unused.run("backup", file)).startsWith("1 ").contains("nothing to back up");
    assertThat(unused.schemas()).isEmpty();

    Machine machine = withAUser();
    assertThat(machine.run("backup", out.resolve("no/file"))).contains("is not a directory");
    assertThat(machine.run("backup", machine.key())).contains("exists already");
    PrivateFiles.write(machine.key(), PrivateFiles.randomSecret());
    assertThat(machine.run("backup", file)).startsWith("1 ").contains("not the database's key");
    assertThat(out).isEmptyDirectory();
  }
}
