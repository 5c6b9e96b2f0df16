package flyloft.jobs;

import flyloft.db.Columns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** Every statement that touches {@code job_schedule}. */
final class JobScheduleStore {
  private static final String SELECT =
      """
      SELECT name, definition, cron, zone, owner, next_at, last_at, last_job, last_problem
      FROM job_schedule
      """;

  private JobScheduleStore() {}

  static boolean add(Handle tx, JobSchedule schedule, byte[] sealed) {
    return tx.createUpdate(
                """
                INSERT INTO job_schedule (name, definition, cron, zone, owner, sealed, next_at)
                VALUES (:name, :definition, :cron, :zone, :owner, :sealed, :nextAt)
                ON CONFLICT DO NOTHING
                """)
            .bindMethods(schedule)
            .bind("sealed", sealed)
            .execute()
        == 1;
  }

  static Optional<JobSchedule> find(Handle db, String name) {
    return db.select(SELECT + "WHERE name = ?", name).map(JobScheduleStore::schedule).findOne();
  }

  static List<JobSchedule> after(Handle db, String name) {
    return db.select(SELECT + "WHERE name > ? ORDER BY name", name)
        .map(JobScheduleStore::schedule)
        .list();
  }

  static Optional<JobSchedule> lockOneDue(Handle tx, Instant now) {
    return tx.select(
            SELECT + "WHERE next_at <= ? ORDER BY next_at LIMIT 1 FOR UPDATE SKIP LOCKED", now)
        .map(JobScheduleStore::schedule)
        .findOne();
  }

  static byte[] sealed(Handle db, String name) {
    return db.select("SELECT sealed FROM job_schedule WHERE name = ?", name)
        .mapTo(byte[].class)
        .one();
  }

  static void fired(
      Handle tx, String name, @Nullable Instant next, @Nullable Long job, String problem) {
    tx.createUpdate(
            """
            UPDATE job_schedule SET last_at = now(), next_at = :next,
              last_job = coalesce(:job, last_job), last_problem = :problem
            WHERE name = :name
            """)
        .bind("next", next)
        .bind("job", job)
        .bind("problem", problem)
        .bind("name", name)
        .execute();
  }

  static void delete(Handle tx, String name) {
    tx.execute("DELETE FROM job_schedule WHERE name = ?", name);
  }

  private static JobSchedule schedule(ResultSet row, StatementContext unused) throws SQLException {
    return new JobSchedule(
        row.getString("name"),
        row.getString("definition"),
        row.getString("cron"),
        row.getString("zone"),
        row.getString("owner"),
        Columns.optionalTime(row, "next_at"),
        Columns.optionalTime(row, "last_at"),
        row.getObject("last_job", Long.class),
        row.getString("last_problem"));
  }
}
