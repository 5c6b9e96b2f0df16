package flyloft.access;

import java.time.Duration;
import org.jdbi.v3.core.Handle;

/** Counts that the whole cluster shares. Each starts again when its window ends. */
public final class TallyStore {
  /** A count, and how long its window has left. */
  public record Tally(long count, Duration left) {}

  private TallyStore() {}

  /** Adds one. Others who add to this key wait until the transaction ends. */
  public static Tally add(Handle tx, String key, Duration window) {
    return tx.createQuery(
            """
            INSERT INTO tally AS old VALUES (:key, 1, now() + :millis * interval '1 millisecond')
            ON CONFLICT (key) DO UPDATE SET
              count = CASE WHEN old.ends_at > now() THEN old.count + 1 ELSE 1 END,
              ends_at = CASE WHEN old.ends_at > now() THEN old.ends_at ELSE excluded.ends_at END
            RETURNING count, ceil(extract(epoch FROM ends_at - clock_timestamp())) AS seconds
            """)
        .bind("key", key)
        .bind("millis", window.toMillis())
        .map(
            (row, unused) ->
                new Tally(row.getLong("count"), Duration.ofSeconds(row.getLong("seconds"))))
        .one();
  }

  public static void takeBack(Handle db, String key) {
    db.execute("UPDATE tally SET count = count - 1 WHERE key = ? AND count > 0", key);
  }

  static long count(Handle db, String key) {
    return db.select("SELECT count FROM tally WHERE key = ? AND ends_at > now()", key)
        .mapTo(long.class)
        .findOne()
        .orElse(0L);
  }

  /** Removes the key, and those that go on from it after a space. Gives the sum of their counts. */
  public static long clear(Handle tx, String key) {
    return tx.createQuery(
            """
            WITH gone AS (
              DELETE FROM tally WHERE key = :key OR starts_with(key, :key || ' ') RETURNING count)
            SELECT coalesce(sum(count), 0) FROM gone
            """)
        .bind("key", key)
        .mapTo(long.class)
        .one();
  }

  public static void deleteEnded(Handle db) {
    db.execute(
        """
        DELETE FROM tally
        WHERE key IN (SELECT key FROM tally WHERE ends_at <= now() FOR UPDATE SKIP LOCKED)
        """);
  }
}
