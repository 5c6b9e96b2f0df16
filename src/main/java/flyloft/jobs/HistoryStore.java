package flyloft.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.db.Columns;
import flyloft.http.Json;
import flyloft.query.NodeScope;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** The statements that read jobs, runs and events, each within a scope. */
final class HistoryStore {
  /** Enough of a job to know which scope applies to it. */
  record Heading(long id, String definition) {}

  private HistoryStore() {}

  static Optional<String> definitionOf(Handle db, long id) {
    return db.select("SELECT definition FROM job WHERE id = ?", id).mapTo(String.class).findOne();
  }

  /** Newest first. */
  static List<Heading> before(
      Handle db, long id, @Nullable String definition, @Nullable String node, int limit) {
    return db.createQuery(
            """
            SELECT id, definition FROM job
            WHERE id < :id AND (CAST(:definition AS text) IS NULL OR definition = :definition)
              AND (CAST(:node AS text) IS NULL
                OR id IN (SELECT job_id FROM job_run WHERE certname = :node))
            ORDER BY id DESC LIMIT :limit
            """)
        .bind("id", id)
        .bind("definition", definition)
        .bind("node", node)
        .bind("limit", limit)
        .map((row, unused) -> new Heading(row.getLong("id"), row.getString("definition")))
        .list();
  }

  /** Empty if none of its nodes is in the scope. Its state is that of the runs that are. */
  static Optional<Job> find(Handle db, long id, NodeScope scope) {
    Map<String, Long> runs = new LinkedHashMap<>();
    within(db, id, scope, "SELECT state, count(*) FROM job_run WHERE %s GROUP BY 1 ORDER BY 1")
        .map((row, unused) -> Map.entry(row.getString(1), row.getLong(2)))
        .forEach(count -> runs.put(count.getKey(), count.getValue()));
    return db.select(
            "SELECT definition, shown, started_by, schedule, started_at, ended_at FROM job WHERE id = ?",
            id)
        .map(
            (row, unused) ->
                new Job(
                    id,
                    row.getString("definition"),
                    Job.State.of(runs.keySet()),
                    runs,
                    Json.read(row.getString("shown").getBytes(UTF_8)),
                    row.getString("started_by"),
                    row.getString("schedule"),
                    Columns.time(row, "started_at"),
                    Columns.optionalTime(row, "ended_at")))
        .findOne()
        .filter(job -> !runs.isEmpty());
  }

  static boolean isOpen(Handle db, long id, NodeScope scope) {
    return within(
            db,
            id,
            scope,
            "SELECT EXISTS (SELECT FROM job_run WHERE %s AND state IN ('waiting', 'running'))")
        .mapTo(boolean.class)
        .one();
  }

  static List<JobRun> runs(
      Handle db, long id, NodeScope scope, @Nullable RunState state, String after, int limit) {
    return within(
            db,
            id,
            scope,
            """
            SELECT certname, state, exit_code, message, started_at, ended_at FROM job_run
            WHERE %s AND certname > :after AND (:state = '' OR state = :state)
            ORDER BY certname LIMIT :limit
            """)
        .bind("after", after)
        .bind("state", state == null ? "" : state.word())
        .bind("limit", limit)
        .map(
            (row, unused) ->
                new JobRun(
                    row.getString("certname"),
                    RunState.of(row.getString("state")),
                    row.getObject("exit_code", Integer.class),
                    row.getString("message"),
                    Columns.optionalTime(row, "started_at"),
                    Columns.optionalTime(row, "ended_at")))
        .list();
  }

  static List<JobEvent> events(Handle db, long id, NodeScope scope, long after, int limit) {
    return within(
            db,
            id,
            scope,
            """
            SELECT number, certname, at, kind, text FROM job_event WHERE %s AND number > :after
            ORDER BY number LIMIT :limit
            """)
        .bind("after", after)
        .bind("limit", limit)
        .map(
            (row, unused) ->
                new JobEvent(
                    row.getLong("number"),
                    row.getString("certname"),
                    Columns.time(row, "at"),
                    row.getString("kind"),
                    row.getString("text")))
        .list();
  }

  // Only an unlimited reader sees the runs of nodes that were deleted.
  private static Query within(Handle db, long id, NodeScope scope, String statement) {
    Query query =
        db.createQuery(statement.formatted("job_id = :job AND (:all OR node_id IN (<scope>))"));
    return scope.applyTo(query).bind("job", id).bind("all", scope.isAll());
  }
}
