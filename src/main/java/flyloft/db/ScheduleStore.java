package flyloft.db;

import java.time.Duration;
import org.jdbi.v3.core.Handle;

/** Every statement that touches {@code scheduled_work}. Postgres's clock decides what is due. */
final class ScheduleStore {
  private ScheduleStore() {}

  static void add(Handle db, String name) {
    db.execute("INSERT INTO scheduled_work VALUES (?, NULL) ON CONFLICT DO NOTHING", name);
  }

  /** The claim ends with the transaction, so a server that dies gives it up. */
  static boolean claimIfDue(Handle db, String name, Duration period) {
    return db.createQuery(
            """
            SELECT name FROM scheduled_work
            WHERE name = :name
              AND (finished_at IS NULL OR finished_at + :millis * interval '1 ms' <= now())
            FOR UPDATE SKIP LOCKED
            """)
        .bind("name", name)
        .bind("millis", period.toMillis())
        .mapTo(String.class)
        .findOne()
        .isPresent();
  }

  static void finish(Handle db, String name) {
    db.execute("UPDATE scheduled_work SET finished_at = clock_timestamp() WHERE name = ?", name);
  }
}
