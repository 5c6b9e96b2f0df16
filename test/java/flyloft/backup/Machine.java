package flyloft.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import flyloft.cli.TestCommands;
import flyloft.config.Settings;
import flyloft.db.Postgres;
import flyloft.db.TestPostgres;
import flyloft.hiera.TestHiera;
import flyloft.secrets.KeyFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** A server's settings, and the commands as its operator runs them. */
record Machine(Settings settings, Path config) {
  /** With an empty schema of the tests' Postgres. */
  static Machine in(Path dir) {
    return in(dir, TestPostgres.settings(""));
  }

  static Machine in(Path dir, Settings settings) {
    String block = settings.read("*", "", all -> all.root().render());
    Path config = dir.resolve(settings.path("data-dir").getFileName() + ".conf");
    return new Machine(settings, TestHiera.write(config, "flyloft " + block));
  }

  /** The exit status, a space, and all that was printed. */
  String run(Object... arguments) {
    return TestCommands.run(
        Stream.concat(Stream.of(arguments), Stream.of("--config", config))
            .map(String::valueOf)
            .toArray(String[]::new));
  }

  String succeed(Object... arguments) {
    String printed = run(arguments);
    assertThat(printed).startsWith("0 ");
    return printed;
  }

  Path key() {
    return KeyFile.of(settings).path();
  }

  String schema() {
    return settings.text("database.schema");
  }

  /** Migrates nothing. */
  List<String> column(String query) {
    try (Postgres postgres = Postgres.visit(settings);
        Handle db = postgres.connect(schema())) {
      return db.select(query).mapTo(String.class).list();
    }
  }

  /** Its own, those that were set aside, and any that a restore has left behind. */
  List<String> schemas() {
    return column(
        "SELECT nspname FROM pg_namespace WHERE nspname ~ '^(%s$|%s_|flyloft_restoring)' ORDER BY 1"
            .formatted(schema(), schema()));
  }

  /** Postgres takes a moment to notice that a connection has closed. */
  void awaitNoConnections() {
    String query = "SELECT pid FROM pg_stat_activity WHERE application_name = 'flyloft %s'";
    await().pollDelay(Duration.ZERO).until(() -> column(query.formatted(schema())).isEmpty());
  }
}
