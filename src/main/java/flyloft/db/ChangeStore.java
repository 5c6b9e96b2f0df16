package flyloft.db;

import java.util.HashMap;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Every statement that touches {@code change_version}. */
public final class ChangeStore {
  private ChangeStore() {}

  /**
   * Raises a topic's version, in the transaction that makes the change. The row stays locked until
   * the commit, so versions become visible in their order.
   */
  public static long publish(Handle db, String topic) {
    return db.createQuery(
            """
            INSERT INTO change_version VALUES (:topic, 1)
            ON CONFLICT (topic) DO UPDATE SET version = change_version.version + 1
            RETURNING version, pg_notify('flyloft', '')
            """)
        .bind("topic", topic)
        .mapTo(long.class)
        .one();
  }

  /**
   * As {@link #publish}, but the version leaps to the clock's microseconds. So even after a restore
   * or a failover has lost it, it never comes again with other data.
   */
  public static long publishUnique(Handle db, String topic) {
    return db.createQuery(
            """
            INSERT INTO change_version VALUES (:topic, extract(epoch FROM clock_timestamp()) * 1000000)
            ON CONFLICT (topic) DO UPDATE
            SET version = greatest(change_version.version + 1, excluded.version)
            RETURNING version, pg_notify('flyloft', '')
            """)
        .bind("topic", topic)
        .mapTo(long.class)
        .one();
  }

  /** 0 for a topic that was never published. */
  public static long version(Handle db, String topic) {
    return db.createQuery("SELECT version FROM change_version WHERE topic = :topic")
        .bind("topic", topic)
        .mapTo(long.class)
        .findOne()
        .orElse(0L);
  }

  /** A topic that was never published is missing. */
  public static Map<String, Long> versions(Handle db) {
    Map<String, Long> versions = new HashMap<>();
    db.createQuery("SELECT topic, version FROM change_version")
        .map((row, context) -> Map.entry(row.getString("topic"), row.getLong("version")))
        .forEach(entry -> versions.put(entry.getKey(), entry.getValue()));
    return versions;
  }

  static void listen(Handle db) {
    db.execute("LISTEN flyloft");
  }
}
