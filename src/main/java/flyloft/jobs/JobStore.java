package flyloft.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.secrets.Keyring;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The statements that make, lock, end and forget jobs. */
record JobStore(Keyring keyring) {
  /** A job whose row this transaction holds. */
  record Locked(long id, UUID token, Work work) {}

  long add(
      Handle tx,
      Work work,
      JsonNode shown,
      Order.Pace pace,
      JobSettings usual,
      String startedBy,
      @Nullable String schedule) {
    UUID token = UUID.randomUUID();
    return tx.createQuery(
            """
            INSERT INTO job (token, definition, sealed, shown, started_by, schedule, concurrency,
              batch_size, batch_pause, max_failures, deadline, time_limit)
            VALUES (:token, :definition, :sealed, :shown, :by, :schedule, :concurrency, :batch,
              make_interval(secs => :pause), :failures, make_interval(secs => :deadline),
              make_interval(secs => :limit))
            RETURNING id
            """)
        .bind("token", token)
        .bind("definition", work.definition().name())
        .bind("sealed", Stored.seal(keyring, work, "job " + token))
        .bind("shown", shown.toString())
        .bind("by", startedBy)
        .bind("schedule", schedule)
        .bind(
            "concurrency",
            Objects.requireNonNullElse(
                pace.concurrency(),
                Objects.requireNonNullElse(pace.batchSize(), usual.concurrency())))
        .bind("batch", pace.batchSize())
        .bind("pause", pace.batchPause())
        .bind("failures", pace.maxFailures())
        .bind("deadline", Objects.requireNonNullElse(pace.deadline(), usual.deadline().toSeconds()))
        .bind("limit", work.definition().timeLimit())
        .mapTo(long.class)
        .one();
  }

  static void lock(Handle tx, long id) {
    tx.execute("SELECT FROM job WHERE id = ? FOR NO KEY UPDATE", id);
  }

  Optional<Locked> lock(Handle tx, UUID token) {
    return tx.select("SELECT id, sealed FROM job WHERE token = ? FOR NO KEY UPDATE", token)
        .map(
            (row, unused) ->
                new Locked(
                    row.getLong("id"),
                    token,
                    Stored.unseal(keyring, row.getBytes("sealed"), "job " + token, Work.class)))
        .findOne();
  }

  static List<Long> running(Handle db) {
    return db.select("SELECT id FROM job WHERE state = 'running'").mapTo(long.class).list();
  }

  static boolean hasRoom(Handle tx, long id) {
    return tx.select("SELECT EXISTS (SELECT FROM job_room WHERE id = ? AND room > 0)", id)
        .mapTo(boolean.class)
        .one();
  }

  static boolean hasFailedEnough(Handle tx, long id) {
    return tx.select("SELECT coalesce(failures >= max_failures, false) FROM job WHERE id = ?", id)
        .mapTo(boolean.class)
        .one();
  }

  static void endIfDone(Handle tx, long id) {
    tx.createUpdate(
            """
            UPDATE job SET state = 'ended', ended_at = clock_timestamp()
            WHERE id = :id AND state = 'running' AND running = 0 AND NOT EXISTS (
              SELECT FROM job_run WHERE job_id = :id AND state IN ('waiting', 'running'))
            """)
        .bind("id", id)
        .execute();
  }

  static void forgetOlderThan(Handle db, Duration age) {
    db.execute(
        "DELETE FROM job WHERE ended_at < now() - make_interval(secs => ?)", age.toSeconds());
  }
}
