package flyloft.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.config.PrivateFiles;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.TestPostgres;
import flyloft.db.TestStandby;
import flyloft.secrets.Keyring;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseChecksTest {
  private final Settings shared = TestPostgres.settings("");
  private Machine machine;

  @BeforeEach
  void install(@TempDir Path root) throws IOException {
    machine = new Machine(root);
    machine.database(shared, "");
  }

  @Test
  void aNewDatabaseIsLeftEmpty() {
    machine.examine();
    assertThat(machine.examine())
        .doesNotContainPattern(Machine.TROUBLE)
        .contains("warning database: fsync is off", "ok pooler", "ok clock")
        .containsPattern("ok schema: .* is made at the first start")
        .containsPattern("ok key: .* is made at the first start");
    assertThat(machine.data).doesNotExist();
  }

  @Test
  void aWrongPasswordIsNamedAndNotShown() throws IOException {
    machine.database(shared, "database.password: sesame");
    assertThat(machine.examine())
        .contains("failure database: Cannot connect", "Correct the user and the password")
        .contains("skipped schema", "skipped clock", "ok spool")
        .doesNotContain("sesame");
  }

  @Test
  void aWrongClockWarnsAndThenFails() {
    machine.clockAhead = Duration.ofSeconds(-20);
    assertThat(machine.examine("clock")).startsWith("warning").contains("seconds behind");
    machine.clockAhead = Duration.ofMinutes(5);
    assertThat(machine.examine("clock")).startsWith("failure").contains("seconds ahead");
  }

  @Test
  @Tag("full")
  void aDatabaseThatNeverAnswersIsGivenUp() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      machine.settings(
          "database { url: \"postgresql://u:sesame@127.0.0.1:%d/d\", connect-timeout: 1s }"
              .formatted(silent.getLocalPort()));
      assertThat(machine.examine())
          .contains("failure database: Cannot connect", "See that Postgres runs", "ok spool")
          .doesNotContain("sesame");
    }
  }

  @Test
  @Tag("full")
  void theKeyMustBeThereAndPrivateAndTheDatabasesOwn() throws IOException {
    Path key;
    try (Database database = Database.open(machine.loaded())) {
      key = Keyring.open(machine.loaded(), database).file();
    }
    assertThat(machine.examine())
        .doesNotContainPattern(Machine.TROUBLE)
        .doesNotContain(Files.readString(key).strip())
        .contains("is up to date", "which opens the database");

    Files.writeString(key, PrivateFiles.randomSecret());
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-r--r--"));
    assertThat(machine.examine("key")).contains("open to other users", "but the database's is");

    Files.writeString(key, "short");
    assertThat(machine.examine("key")).contains("does not hold 32 bytes");

    Files.delete(key);
    assertThat(machine.examine("key")).startsWith("failure").contains("is missing");
    assertThat(key).doesNotExist();
  }

  @Test
  @Tag("full")
  void aSchemaOfAnotherVersionIsNamedAndNotMigrated() throws IOException {
    try (Database database = Database.open(machine.loaded())) {
      String newest =
          " WHERE installed_rank = (SELECT max(installed_rank) FROM flyway_schema_history)";
      database.run(db -> db.execute("UPDATE flyway_schema_history SET version = '999'" + newest));
      assertThat(machine.examine("schema")).contains("is newer than this jar");

      database.run(db -> db.execute("DELETE FROM flyway_schema_history" + newest));
      machine.examine();
      assertThat(machine.examine("schema")).startsWith("warning").contains("older than this jar");

      database.run(db -> db.execute("UPDATE flyway_schema_history SET checksum = 1"));
      assertThat(machine.examine("schema")).startsWith("failure").contains("on migration 001");

      database.run(db -> db.execute("DROP TABLE flyway_schema_history"));
      assertThat(machine.examine("schema")).contains("tables that Flyloft did not make");
    }
  }

  @Test
  @Tag("full")
  void serversThatDifferAreNamed() throws IOException {
    try (Database database = Database.open(machine.loaded())) {
      database.run(
          db ->
              db.execute(
                  """
                  INSERT INTO server SELECT name, '1.0', 'k', now(), now() + '1h', name = 'down'
                  FROM unnest(ARRAY['a', 'b', 'c', 'down']) AS name
                  """));
      assertThat(machine.examine("code")).startsWith("skipped").contains("deploys are off");

      database.run(
          db ->
              db.execute(
                  """
                  INSERT INTO deploy_server SELECT name FROM server;
                  INSERT INTO code_environment VALUES ('production', 2, 2, 'production', 'new');
                  INSERT INTO code_served SELECT name, 'production', 2, true, 'new', ''
                  FROM server WHERE NOT stopped
                  """));
      assertThat(machine.examine("code")).startsWith("ok");

      database.run(
          db ->
              db.execute(
                  """
                  UPDATE code_served SET step_id = 1 WHERE server = 'a';
                  UPDATE code_served SET reached = false, error = 'sesame' WHERE server = 'b';
                  DELETE FROM deploy_server WHERE name = 'c';
                  UPDATE server SET version = '1.1' WHERE name = 'c'
                  """));
      assertThat(machine.examine("code"))
          .contains("warning code: a has yet to update production", "c has 1.1")
          .contains("failure code: b has failed to update production", "c takes no part")
          .doesNotContain("down", "sesame");
    }
  }

  @Test
  @Tag("full")
  void aManagedPostgresIsNeverStartedAndAStandbyFails() throws IOException {
    machine.settings("database.managed.bin-dir: \"" + machine.root + "\"");
    assertThat(machine.examine("database")).startsWith("failure").contains("no initdb");

    machine.database(TestPostgres.managedIn(machine.data), "");
    try (Database database = Database.open(machine.loaded())) {
      Keyring.open(machine.loaded(), database);
      assertThat(machine.examine()).doesNotContain("failure ").contains("(managed) is the primary");
    }
    assertThat(machine.examine())
        .doesNotContain("failure ")
        .contains("skipped database: The managed Postgres runs only", "not tried on the database");
    assertThat(machine.data.resolve("postgres/postmaster.pid")).doesNotExist();

    try (var unused = new TestStandby(machine.loaded())) {
      assertThat(machine.examine("database")).startsWith("failure").contains("to a standby");
    }
  }
}
