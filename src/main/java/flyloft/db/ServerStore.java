package flyloft.db;

import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Every statement that touches {@code server}. */
public final class ServerStore {
  private ServerStore() {}

  static void announce(Handle db, String name, String version, String fileKeyId, Instant start) {
    db.createUpdate(
            """
            INSERT INTO server VALUES (:name, :version, :key, :start, now(), false)
            ON CONFLICT (name) DO UPDATE SET version = :version, file_key_id = :key,
              started_at = :start, seen_at = now(), stopped = false
            """)
        .bind("name", name)
        .bind("version", version)
        .bind("key", fileKeyId)
        .bind("start", start)
        .execute();
  }

  static void markStopped(Handle db, String name) {
    db.execute("UPDATE server SET stopped = true, seen_at = now() WHERE name = ?", name);
  }

  static void forgetLongGone(Handle db) {
    db.execute("DELETE FROM server WHERE seen_at < now() - interval '7 days'");
  }

  public static List<Server> list(Handle db) {
    return db.createQuery(
            """
            SELECT name, version, file_key_id, started_at, seen_at,
              NOT stopped AND seen_at > now() - interval '30 seconds' AS up
            FROM server ORDER BY name
            """)
        .map(
            (row, context) ->
                new Server(
                    row.getString("name"),
                    row.getString("version"),
                    row.getString("file_key_id"),
                    row.getTimestamp("started_at").toInstant(),
                    row.getTimestamp("seen_at").toInstant(),
                    row.getBoolean("up")))
        .list();
  }
}
