package flyloft.forwarding;

import flyloft.db.Columns;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Every statement that touches {@code forwarding_queue}. */
public final class QueueStore {
  /** Begins the key of a receiver of reports or events. Any other key is a PuppetDB's URL. */
  public static final String RECEIVER = "receiver:";

  private static final String LOCK_KEY =
      "hashtextextended(current_schema() || ' forwarding ' || ?, 0)";

  /**
   * For a sender's connection. A removal that is lost only means a command sent twice, and a server
   * that has gone silent must not keep its lock.
   */
  static final String SENDER_SESSION =
      "SET jit = off; SET synchronous_commit = off; SET idle_session_timeout = '2min'";

  /** {@code command} is its name with underscores. */
  public record Waiting(long id, String certname, String command, Instant producedAt) {}

  private QueueStore() {}

  /** Without a payload, it takes the place of one that waits, and goes to the back. */
  public static void add(
      Handle tx,
      List<String> destinations,
      String certname,
      String command,
      Instant producedAt,
      byte @Nullable [] payload) {
    tx.createUpdate(
            """
            INSERT INTO forwarding_queue (destination, certname, command, produced_at, payload)
            SELECT unnest(:destinations), :certname, :command, :producedAt, CAST(:payload AS bytea)
            ON CONFLICT (destination, certname, command) WHERE payload IS NULL
            DO UPDATE SET id = excluded.id, queued_at = now(), produced_at = excluded.produced_at
            """)
        .bindArray("destinations", String.class, destinations)
        .bind("certname", certname)
        .bind("command", command)
        .bind("producedAt", producedAt)
        .bind("payload", payload)
        .execute();
  }

  /** The lock is the connection's, so that no transaction stays open while a destination thinks. */
  static boolean tryLock(Handle db, String destination) {
    return db.select("SELECT pg_try_advisory_lock(" + LOCK_KEY + ")", destination)
        .mapTo(boolean.class)
        .one();
  }

  static void unlock(Handle db, String destination) {
    db.select("SELECT pg_advisory_unlock(" + LOCK_KEY + ")", destination)
        .mapTo(boolean.class)
        .one();
  }

  static List<Waiting> oldest(Handle db, String destination, Collection<String> but, int limit) {
    return db.createQuery(
            """
            SELECT id, certname, command, produced_at FROM forwarding_queue
            WHERE destination = :destination AND certname <> ALL (:but)
              AND (retry_at IS NULL OR retry_at <= now())
            ORDER BY attempts, id LIMIT :limit
            """)
        .bind("destination", destination)
        .bindArray("but", String.class, but)
        .bind("limit", limit)
        .map(
            (row, context) ->
                new Waiting(
                    row.getLong("id"),
                    row.getString("certname"),
                    row.getString("command"),
                    Columns.time(row, "produced_at")))
        .list();
  }

  public static Optional<byte[]> payload(Handle db, String destination, long id) {
    return db.select(
            "SELECT payload FROM forwarding_queue WHERE destination = ? AND id = ?",
            destination,
            id)
        .mapTo(byte[].class)
        .findOne();
  }

  static List<Long> withPayloads(Handle db, String destination) {
    return db.select(
            "SELECT id FROM forwarding_queue WHERE destination = ? AND payload IS NOT NULL",
            destination)
        .mapTo(long.class)
        .list();
  }

  static void replacePayload(Handle db, String destination, long id, byte[] payload) {
    db.execute(
        "UPDATE forwarding_queue SET payload = ? WHERE destination = ? AND id = ?",
        payload,
        destination,
        id);
  }

  /** False once it was dropped, or a newer one took its place. */
  static boolean isWaiting(Handle db, String destination, long id) {
    return db.select(
            "SELECT EXISTS (SELECT FROM forwarding_queue WHERE destination = ? AND id = ?)",
            destination,
            id)
        .mapTo(boolean.class)
        .one();
  }

  static void remove(Handle db, String destination, long id) {
    db.execute("DELETE FROM forwarding_queue WHERE destination = ? AND id = ?", destination, id);
  }

  /** Lets others go first. The wait doubles each time, from a second up to ten minutes. */
  public static void postpone(Handle db, String destination, long id) {
    db.execute(
        """
        UPDATE forwarding_queue SET attempts = attempts + 1,
          retry_at = now() + least(2 ^ least(attempts, 10), 600) * interval '1 second'
        WHERE destination = ? AND id = ?
        """,
        destination,
        id);
  }

  static Map<String, Long> counts(Handle db) {
    return db
        .select("SELECT destination, count(*) AS waiting FROM forwarding_queue GROUP BY 1")
        .map((row, context) -> Map.entry(row.getString("destination"), row.getLong("waiting")))
        .list()
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Reports go first: they are history, and the others say how a node is now. */
  static int dropOldest(Handle db, String destination, long count) {
    return db.createUpdate(
            """
            DELETE FROM forwarding_queue WHERE destination = :destination AND id IN (
              SELECT id FROM forwarding_queue WHERE destination = :destination
              ORDER BY command <> 'store_report', id LIMIT :count FOR UPDATE SKIP LOCKED)
            """)
        .bind("destination", destination)
        .bind("count", count)
        .execute();
  }

  /** Keeps the newest entries that fit all three limits. */
  public static int dropBeyond(Handle db, String destination, int count, long bytes, Duration age) {
    return db.createUpdate(
            """
            DELETE FROM forwarding_queue WHERE destination = :destination AND id IN (
              SELECT id FROM (
                SELECT id, queued_at, row_number() OVER newest AS place,
                  sum(octet_length(payload)) OVER newest AS bytes
                FROM forwarding_queue WHERE destination = :destination
                WINDOW newest AS (ORDER BY id DESC)) AS ranked
              WHERE place > :count OR bytes > :bytes
                OR queued_at < now() - make_interval(secs => :age))
            """)
        .bind("destination", destination)
        .bind("count", count)
        .bind("bytes", bytes)
        .bind("age", age.toSeconds())
        .execute();
  }

  public static int dropAll(Handle db, String destination) {
    return db.execute("DELETE FROM forwarding_queue WHERE destination = ?", destination);
  }

  /** For a destination that this server no longer names, though another may. */
  static int dropAbandoned(Handle db, String destination) {
    return db.execute(
        "DELETE FROM forwarding_queue WHERE destination = ? AND queued_at < now() - interval '7 days'",
        destination);
  }
}
