package flyloft.jobs;

import flyloft.query.NodeScope;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The statements that change runs. But for those that only find work, all need the job's lock. */
final class RunStore {
  /** One node's run. {@code reported} once its agent has said how it ended. */
  record Row(
      int nodeId,
      RunState state,
      @Nullable UUID claim,
      boolean cancel,
      byte @Nullable [] output,
      boolean reported) {}

  /** An active node. */
  record Target(int id, String certname) {}

  private RunStore() {}

  static List<Target> targets(Handle db, NodeScope scope, int limit) {
    return scope
        .applyTo(
            db.createQuery(
                """
                SELECT id, certname FROM node
                WHERE deactivated IS NULL AND expired IS NULL AND id IN (<scope>)
                ORDER BY certname LIMIT :limit
                """))
        .bind("limit", limit)
        .map((row, unused) -> new Target(row.getInt("id"), row.getString("certname")))
        .list();
  }

  static void add(Handle tx, long job, List<Target> nodes) {
    tx.createUpdate(
            """
            INSERT INTO job_run (job_id, node_id, certname)
            SELECT :job, * FROM unnest(:ids, :names)
            """)
        .bind("job", job)
        .bindArray("ids", Integer.class, nodes.stream().map(Target::id).toList())
        .bindArray("names", String.class, nodes.stream().map(Target::certname).toList())
        .execute();
  }

  /** A new node that has the name of a deleted one does not inherit its runs. */
  static List<UUID> openFor(Handle db, String certname) {
    return db.select(
            """
            SELECT token FROM job
            JOIN job_run run ON run.job_id = job.id AND run.state IN ('waiting', 'running')
            WHERE job.state = 'running' AND run.certname = ? AND (run.state = 'running' OR EXISTS (
              SELECT FROM node WHERE node.id = run.node_id AND deactivated IS NULL))
            ORDER BY job.id
            """,
            certname)
        .mapTo(UUID.class)
        .list();
  }

  static Optional<Row> find(Handle tx, long job, String certname) {
    return tx.select(
            """
            SELECT node_id, state, claim, cancel, output, reported FROM job_run
            WHERE job_id = ? AND certname = ?
            """,
            job,
            certname)
        .map(
            (row, unused) ->
                new Row(
                    row.getInt("node_id"),
                    RunState.of(row.getString("state")),
                    row.getObject("claim", UUID.class),
                    row.getBoolean("cancel"),
                    row.getBytes("output"),
                    row.getBoolean("reported")))
        .findOne();
  }

  static void setClaim(Handle tx, long job, String certname, UUID claim) {
    tx.execute(
        "UPDATE job_run SET claim = ? WHERE job_id = ? AND certname = ?", claim, job, certname);
  }

  static void setOutput(Handle tx, long job, String certname, byte[] output) {
    tx.execute(
        "UPDATE job_run SET output = ? WHERE job_id = ? AND certname = ?", output, job, certname);
  }

  static void setReported(Handle tx, long job, String certname, @Nullable Integer exitCode) {
    tx.createUpdate(
            """
            UPDATE job_run SET reported = true, output = NULL, exit_code = :code
            WHERE job_id = :job AND certname = :certname
            """)
        .bind("code", exitCode)
        .bind("job", job)
        .bind("certname", certname)
        .execute();
  }

  static List<String> inState(Handle tx, long job, RunState state, NodeScope scope) {
    return scope
        .applyTo(
            tx.createQuery(
                """
                SELECT certname FROM job_run
                WHERE job_id = :job AND state = :state AND (:all OR node_id IN (<scope>))
                """))
        .bind("job", job)
        .bind("state", state.word())
        .bind("all", scope.isAll())
        .mapTo(String.class)
        .list();
  }

  static void askToCancel(Handle tx, long job, List<String> certnames) {
    tx.createUpdate(
            "UPDATE job_run SET cancel = true WHERE job_id = :job AND certname = ANY(:names)")
        .bind("job", job)
        .bindArray("names", String.class, certnames)
        .execute();
  }

  /**
   * Past the deadline, a node waits on only while it is connected and others are taking their turn.
   */
  static List<String> pastTheDeadline(Handle tx, long job) {
    return tx.select(
            """
            SELECT certname FROM job JOIN job_run run ON run.job_id = job.id
            WHERE job.id = ? AND run.state = 'waiting' AND job.started_at + deadline < now()
              AND (certname NOT IN (SELECT certname FROM job_agent_lately)
                OR (running = 0 AND last_move + batch_pause + greatest(deadline, '1 minute') < now()))
            """,
            job)
        .mapTo(String.class)
        .list();
  }

  static List<String> overdue(Handle tx, long job, Duration grace) {
    return tx.select(
            """
            SELECT certname FROM job JOIN job_run run ON run.job_id = job.id
            WHERE job.id = ? AND run.state = 'running'
              AND run.started_at + time_limit + make_interval(secs => ?) < now()
            """,
            job,
            grace.toSeconds())
        .mapTo(String.class)
        .list();
  }

  /** Moves runs, and keeps the job's counts and events in step. */
  static void move(
      Handle tx, long job, List<String> certnames, RunState from, RunState to, String message) {
    if (certnames.isEmpty()) {
      return;
    }
    tx.createUpdate(
            """
            WITH moved AS (
              UPDATE job_run SET state = :to, message = :message,
                started_at = CASE WHEN :begun = 1 THEN clock_timestamp() ELSE started_at END,
                ended_at = CASE WHEN :begun = 0 THEN clock_timestamp() END
              WHERE job_id = :job AND certname = ANY(:names) AND state = :from
              RETURNING node_id, certname),
            counted AS (
              UPDATE job SET begun = begun + :begun * n, running = running + :running * n,
                failures = failures + :failures * n, last_event = last_event + n,
                last_move = CASE WHEN :running = 0 THEN last_move ELSE clock_timestamp() END
              FROM (SELECT count(*) AS n FROM moved) AS moves WHERE id = :job
              RETURNING last_event - n AS earlier)
            INSERT INTO job_event (job_id, number, node_id, certname, kind, text)
            SELECT :job, earlier + row_number() OVER (ORDER BY certname), node_id, certname, :to, :message
            FROM moved, counted
            """)
        .bind("job", job)
        .bindArray("names", String.class, certnames)
        .bind("from", from.word())
        .bind("to", to.word())
        .bind("message", message)
        .bind("begun", one(to == RunState.RUNNING))
        .bind("running", one(to == RunState.RUNNING) - one(from == RunState.RUNNING))
        .bind("failures", one(to.isFailure()) - one(from.isFailure()))
        .execute();
  }

  private static int one(boolean holds) {
    return holds ? 1 : 0;
  }

  static String stdout(Handle tx, long job, Target node) {
    return tx.select(
            """
            SELECT coalesce(string_agg(text, '' ORDER BY number), '') FROM job_event
            WHERE job_id = ? AND node_id = ? AND kind = 'stdout'
            """,
            job,
            node.id())
        .mapTo(String.class)
        .one();
  }

  static void addOutput(Handle tx, long job, Target node, String stream, String text) {
    tx.createUpdate(
            """
            WITH counted AS (
              UPDATE job SET last_event = last_event + 1 WHERE id = :job RETURNING last_event)
            INSERT INTO job_event (job_id, number, node_id, certname, kind, text)
            SELECT :job, last_event, :id, :certname, :stream, :text FROM counted
            """)
        .bind("job", job)
        .bind("id", node.id())
        .bind("certname", node.certname())
        .bind("stream", stream)
        .bind("text", text)
        .execute();
  }
}
