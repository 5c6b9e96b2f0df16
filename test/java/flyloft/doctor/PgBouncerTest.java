package flyloft.doctor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.Inspection;
import flyloft.db.TestPostgres;
import flyloft.sandbox.Outcome;
import flyloft.secrets.Keyring;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Through Debian's PgBouncer. */
@Tag("full")
class PgBouncerTest {
  private static final String SHELL =
      "set -e; shopt -s inherit_errexit; source bin/lib/sandbox.sh; source bin/lib/pgbouncer.sh; ";
  private static final String IGNORING =
      "ignore_startup_parameters = search_path,extra_float_digits\n";

  private final Settings direct = TestPostgres.settings("");
  private final String user = direct.text("database.schema") + "_user";
  private final List<Process> bouncers = new ArrayList<>();
  @TempDir Path scratch;
  private Machine machine;

  @BeforeEach
  void makeAUser(@TempDir Path root) throws IOException, SQLException {
    machine = new Machine(root);
    administer("CREATE ROLE " + user + " LOGIN PASSWORD 'sesame'");
    administer("GRANT CREATE ON DATABASE flyloft TO " + user);
  }

  @AfterEach
  void stop() {
    bouncers.forEach(Process::destroyForcibly);
    bouncers.forEach(bouncer -> bouncer.onExit().join());
  }

  @Test
  void asInstalledItRefusesTheServerAndTheDoctorSaysWhy() throws IOException {
    bounce("pool_mode = transaction");
    assertThatThrownBy(() -> Database.open(machine.loaded()))
        .hasMessageContaining("unsupported startup parameter");
    assertThat(machine.examine("database"))
        .startsWith("failure")
        .contains("That is PgBouncer", "pool_mode = session", "ALTER ROLE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"transaction", "transaction\nserver_round_robin = 1", "statement"})
  void sharedSessionsFail(String mode) throws IOException, SQLException {
    setSearchPath();
    bounce(IGNORING + "min_pool_size = 2\npool_mode = " + mode);
    assertThat(machine.examine())
        .doesNotContain("failure database", "skipped database")
        .contains("failure pooler: A pooler in transaction or statement mode")
        .contains("skipped schema", "ok clock");
  }

  @Test
  void inTransactionModeTwoClientsGetOneLock() throws IOException, SQLException {
    bounce(IGNORING + "pool_mode = transaction");
    Inspection inspection = Inspection.of(machine.loaded());
    try (Connection one = inspection.connect();
        Connection other = inspection.connect()) {
      assertThat(List.of(locks(one), locks(other))).containsExactly(true, true);
    }
  }

  @Test
  void sessionModeWorksOnceTheAdviceIsFollowed() throws IOException, SQLException {
    bounce(IGNORING + "pool_mode = session");
    assertThat(machine.examine("pooler")).startsWith("failure").contains("SET search_path");

    setSearchPath();
    bounce(IGNORING + "pool_mode = session");
    try (Database database = Database.open(machine.loaded())) {
      Keyring.open(machine.loaded(), database);
      assertThat(machine.examine())
          .doesNotContainPattern(Machine.TROUBLE)
          .contains("ok pooler", "is up to date", "which opens the database");
    }
  }

  private static boolean locks(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT pg_try_advisory_lock(7)")) {
      return row.next() && row.getBoolean(1);
    }
  }

  private void setSearchPath() throws IOException, SQLException {
    administer("ALTER ROLE " + user + " SET search_path = " + direct.text("database.schema"));
  }

  private void administer(String sql) throws IOException, SQLException {
    try (Connection connection = Inspection.of(direct).connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Starts one with these settings, and points the machine at it. */
  private void bounce(String settings) throws IOException {
    Outcome.run("bash", "-c", SHELL + "pgbouncer_home").orThrow();
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    int postgres = URI.create(direct.text("database.url").substring("jdbc:".length())).getPort();
    Files.writeString(scratch.resolve("users"), "\"" + user + "\" \"sesame\"\n");
    Files.writeString(
        scratch.resolve("pgbouncer.ini"),
        """
        [databases]
        flyloft = host=127.0.0.1 port=%d
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = scram-sha-256
        auth_file = %s/users
        %s
        """
            .formatted(postgres, port, scratch, settings));
    Path log = scratch.resolve(port + ".log");
    bouncers.add(
        new ProcessBuilder("bash", "-c", SHELL + "run_pgbouncer \"$0\"", scratch.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start());
    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(() -> assertThat(log).content().contains("process up"));
    machine.database(
        direct,
        "database { url: \"postgresql://127.0.0.1:%d/flyloft\", user: %s, password: sesame }"
            .formatted(port, user));
  }
}
