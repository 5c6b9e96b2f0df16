package flyloft.impact;

import flyloft.db.ChangeStore;
import flyloft.db.Columns;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.impact.ImpactRun.Stage;
import flyloft.query.NodeScope;
import flyloft.secrets.Keyring;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The statements that take an analysis from the queue to its end. */
record RunStore(Keyring keyring) {
  static final String TOPIC = "impact runs";

  private static final String CONTEXT = "change to analyse";
  private static final int MOST_KEPT = 200;

  @SuppressWarnings("ArrayRecordComponent")
  record Claimed(long id, byte[] sealed) {}

  /** Holds off other additions until the commit. */
  static long countUnended(Handle tx) {
    ChangeStore.publish(tx, TOPIC);
    return tx.select("SELECT count(*) FROM impact_run WHERE finished_at IS NULL")
        .mapTo(long.class)
        .one();
  }

  long add(Handle tx, String startedBy, Proposal proposal) {
    return tx.select(
            """
            INSERT INTO impact_run (state, started_by, title, change)
            VALUES ('QUEUED', ?, ?, ?) RETURNING id
            """,
            startedBy,
            proposal.title(),
            keyring.seal(Gzip.compress(Json.write(proposal)), CONTEXT))
        .mapTo(long.class)
        .one();
  }

  /** The oldest that waits. */
  static Optional<Claimed> claim(Handle db, String server) {
    return db.select(
            """
            UPDATE impact_run SET state = 'RUNNING', server = ?, seen_at = now()
            WHERE id = (SELECT id FROM impact_run WHERE state = 'QUEUED'
              ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
            RETURNING id, change
            """,
            server)
        .map((row, unused) -> new Claimed(row.getLong(1), row.getBytes(2)))
        .findOne();
  }

  Proposal open(Claimed run) {
    return Json.read(Gzip.expand(keyring.unseal(run.sealed, CONTEXT)), Proposal.class);
  }

  /** A sign of life. False once the run was cancelled or given up. */
  static boolean keepAlive(Handle db, long id) {
    return db.execute(
            "UPDATE impact_run SET seen_at = now() WHERE id = ? AND state = 'RUNNING'", id)
        == 1;
  }

  /** False if it had ended already. */
  static boolean end(Handle db, long id, Stage state, @Nullable String error) {
    return db.createUpdate(
                """
                UPDATE impact_run SET state = :state, error = :error, change = NULL, finished_at = now()
                WHERE id = :id AND finished_at IS NULL
                """)
            .bind("state", state.name())
            .bind("error", error)
            .bind("id", id)
            .execute()
        == 1;
  }

  /** Gives up runs that no server looks after, and deletes old ones. */
  static void sweep(Handle db, Duration longestWait) {
    db.execute(
        """
        UPDATE impact_run SET state = 'FAILED', change = NULL, finished_at = now(),
          error = CASE state WHEN 'QUEUED' THEN 'No server took it up' ELSE 'Its server went away' END
        WHERE finished_at IS NULL
          AND seen_at < now() - make_interval(secs => CASE state WHEN 'QUEUED' THEN ? ELSE 120 END)
        """,
        longestWait.toSeconds());
    db.execute(
        """
        DELETE FROM impact_run WHERE finished_at < now() - interval '7 days'
          OR id IN (SELECT id FROM impact_run WHERE finished_at IS NOT NULL ORDER BY id DESC OFFSET ?)
        """,
        MOST_KEPT);
  }

  /** The newest first, from {@code latest} down. Counts cover the scope's nodes. */
  static List<ImpactRun> list(
      Handle db, NodeScope scope, @Nullable String startedBy, long latest, int limit) {
    return scope
        .applyTo(
            db.createQuery(
                """
                WITH visible AS MATERIALIZED (<scope>)
                SELECT id, title, state, started_by, server, error, created_at, finished_at, counts.*
                FROM (SELECT * FROM impact_run
                  WHERE id <= :latest AND (CAST(:by AS text) IS NULL OR started_by = :by)
                  ORDER BY id DESC LIMIT :limit) AS run,
                LATERAL (SELECT count(*) AS nodes, coalesce(sum(compiles), 0) AS compiles,
                    count(*) FILTER (WHERE outcome = 'WAITING') AS waiting,
                    count(*) FILTER (WHERE outcome = 'FAILED') AS failed,
                    count(*) FILTER (WHERE outcome = 'CHANGED') AS changed,
                    count(*) FILTER (WHERE outcome = 'FILES') AS files,
                    count(*) FILTER (WHERE outcome = 'UNKNOWN') AS unknown,
                    count(*) FILTER (WHERE outcome = 'SAME') AS same,
                    count(*) FILTER (WHERE outcome = 'UNAFFECTED') AS unaffected
                  FROM impact_node
                  WHERE run_id = run.id AND node_id IN (SELECT * FROM visible)) AS counts
                ORDER BY id DESC
                """))
        .bind("latest", latest)
        .bind("by", startedBy)
        .bind("limit", limit)
        .map((row, unused) -> run(row))
        .list();
  }

  private static ImpactRun run(ResultSet row) throws SQLException {
    return new ImpactRun(
        row.getLong("id"),
        row.getString("title"),
        Stage.valueOf(row.getString("state")),
        row.getString("started_by"),
        row.getString("server"),
        row.getString("error"),
        Columns.time(row, "created_at"),
        Columns.optionalTime(row, "finished_at"),
        row.getLong("nodes"),
        row.getLong("waiting"),
        row.getLong("failed"),
        row.getLong("changed"),
        row.getLong("files"),
        row.getLong("unknown"),
        row.getLong("same"),
        row.getLong("unaffected"),
        row.getLong("compiles"));
  }
}
