package flyloft.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.api.Binder;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;

/** Every statement that touches {@code job_definition}. */
final class DefinitionStore {
  private DefinitionStore() {}

  /** Changes to definitions wait for each other, and for jobs that are being started. */
  static void takeTurn(Handle tx) {
    tx.execute("LOCK TABLE job_definition IN EXCLUSIVE MODE");
  }

  static Optional<JobDefinition> find(Handle db, String name) {
    return db.select("SELECT body FROM job_definition WHERE name = ? FOR SHARE", name)
        .map(DefinitionStore::definition)
        .findOne();
  }

  static JobDefinition get(Handle db, String name) {
    return find(db, name)
        .orElseThrow(() -> Problem.notFound("There is no job definition '%.100s'".formatted(name)));
  }

  static List<JobDefinition> after(Handle db, String name) {
    return db.select("SELECT body FROM job_definition WHERE name > ? ORDER BY name", name)
        .map(DefinitionStore::definition)
        .list();
  }

  static void put(Handle tx, JobDefinition definition) {
    tx.execute(
        """
        INSERT INTO job_definition VALUES (?, ?, ?)
        ON CONFLICT (name) DO UPDATE SET version = excluded.version, body = excluded.body
        """,
        definition.name(),
        definition.version(),
        Stored.tree(definition).toString());
  }

  /** The running jobs and the schedules that use it. */
  static List<String> users(Handle db, String name) {
    return db.createQuery(
            """
            SELECT 'job ' || id FROM job WHERE state = 'running' AND definition = :name
            UNION ALL SELECT 'schedule ' || name FROM job_schedule WHERE definition = :name
            LIMIT 20
            """)
        .bind("name", name)
        .mapTo(String.class)
        .list();
  }

  static void delete(Handle tx, String name) {
    tx.execute("DELETE FROM job_definition WHERE name = ?", name);
  }

  private static JobDefinition definition(ResultSet row, StatementContext unused)
      throws SQLException {
    return Binder.bind(JobDefinition.class, Json.read(row.getString("body").getBytes(UTF_8)));
  }
}
