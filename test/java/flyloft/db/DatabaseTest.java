package flyloft.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.config.Settings;
import flyloft.http.Problem;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  @Test
  void managedPostgresKeepsItsDataAndOutlivesAVisit(@TempDir Path closedToOthers) {
    Settings settings = TestPostgres.managedIn(closedToOthers.resolve("with space"));
    try (Database first = Database.open(settings)) {
      first.run(db -> db.execute("CREATE TABLE kept AS SELECT 7 AS n"));
    }
    try (Database server = Database.open(settings)) {
      Database.visit(settings).close();

      assertThat(one(server, "SELECT n FROM kept")).isEqualTo("7");
      assertThat(one(server, "SHOW listen_addresses")).isEqualTo("127.0.0.1");
      assertThat(one(server, "SHOW max_locks_per_transaction")).isEqualTo("512");
    }
    assertThat(closedToOthers.resolve("with space/postgres/postmaster.pid")).doesNotExist();
  }

  @Test
  void aLostConnectionAsksTheClientToComeBack() {
    try (Database database = Database.open(TestPostgres.settings(""))) {
      assertThatThrownBy(() -> one(database, "SELECT pg_terminate_backend(pg_backend_pid())"))
          .isInstanceOfSatisfying(
              Problem.class,
              problem -> {
                assertThat(problem.status()).isEqualTo(503);
                assertThat(problem.retryAfter()).isPresent();
              });
      assertThat(one(database, "SELECT 1")).isEqualTo("1");
    }
  }

  @Test
  void aRefusedPasswordNamesTheSettingAndNotThePassword() {
    assertThatThrownBy(() -> Database.open(TestPostgres.settings("database.password: hunter2")))
        .hasMessageContaining("flyloft.database.url")
        .hasMessageContaining("password authentication failed")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aUrlMayBeWrittenAsForPsql() {
    Address address =
        Address.parse(
            "postgres://ops:a+b%40c@one:5432,two:5433/fly?sslmode=require",
            Optional.empty(), Optional.empty());

    assertThat(address.jdbcUrl())
        .isEqualTo("jdbc:postgresql://one:5432,two:5433/fly?sslmode=require");
    assertThat(address.password()).contains("a+b@c");
    assertThat(address).hasToString("postgresql://one:5432,two:5433/fly");
  }

  private static String one(Database database, String sql) {
    return database.query(db -> db.createQuery(sql).mapTo(String.class).one());
  }
}
