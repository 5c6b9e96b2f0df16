package flyloft.deploy;

import static flyloft.deploy.DeployStore.constant;
import static flyloft.deploy.DeployStore.word;

import flyloft.deploy.DeployStep.State;
import flyloft.deploy.Target.Revision;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The statements with which servers move a step on. */
final class StepStore {
  /** A step that has not finished. */
  record Open(long deploy, Change change, State state, Target target) {
    long id() {
      return target.step();
    }
  }

  /**
   * One server's part in a stage.
   *
   * @param error null while it is at work, and empty if it has succeeded
   */
  record Part(String server, @Nullable String error) {}

  private StepStore() {}

  static Optional<Open> first(Handle db) {
    return db.select(
            "SELECT * FROM deploy_step WHERE finished_at IS NULL ORDER BY deploy_id, id LIMIT 1")
        .map(
            (row, unused) ->
                new Open(
                    row.getLong("deploy_id"),
                    new Change(
                        row.getString("environment"),
                        constant(Change.Action.class, row.getString("action")),
                        row.getString("asked_commit")),
                    constant(State.class, row.getString("state")),
                    new Target(
                        row.getLong("id"),
                        row.getString("environment"),
                        Revision.of(row.getString("branch"), row.getString("commit")))))
        .findOne();
  }

  /** False if another server has moved it on. */
  static boolean lock(Handle tx, Open step) {
    return tx.select(
            "SELECT id FROM deploy_step WHERE id = ? AND state = ? FOR NO KEY UPDATE",
            step.id(),
            word(step.state()))
        .mapTo(long.class)
        .findOne()
        .isPresent();
  }

  static void begin(Handle tx, long step, @Nullable Revision revision) {
    tx.execute(
        """
        UPDATE deploy_step SET state = 'building', branch = ?, commit = ?, started_at = now()
        WHERE id = ?
        """,
        revision == null ? null : revision.branch(),
        revision == null ? null : revision.commit(),
        step);
  }

  static void replace(Handle tx, Open step, List<Change> changes) {
    tx.execute("DELETE FROM deploy_step WHERE id = ?", step.id());
    DeployStore.addSteps(tx, step.deploy(), changes);
  }

  static void beginSwitch(Handle tx, long step) {
    tx.execute("UPDATE deploy_step SET state = 'switching' WHERE id = ?", step);
  }

  static void finish(Handle tx, long step, State state, String error) {
    tx.execute(
        """
        UPDATE deploy_step SET state = ?, error = ?, started_at = coalesce(started_at, now()),
          finished_at = now()
        WHERE id = ?
        """,
        word(state),
        error,
        step);
  }

  /** The modules' commits of the first build of this step, which may be the caller's. */
  static String agreeOnModules(Handle db, long step, String found) {
    return db.createQuery(
            """
            WITH step AS (
              UPDATE deploy_step SET modules = coalesce(modules, CAST(:found AS jsonb))
              WHERE id = :step RETURNING modules)
            SELECT coalesce((SELECT modules FROM step),
              (SELECT modules FROM code_environment WHERE step_id = :step), CAST(:found AS jsonb))
            """)
        .bind("step", step)
        .bind("found", found)
        .mapTo(String.class)
        .one();
  }

  /** Does nothing for a step that the history has forgotten. */
  static void record(Handle db, long step, DeployBuild build) {
    db.createUpdate(
            """
            INSERT INTO deploy_build
            SELECT id, :server, :exitCode, :error, :output, :outputTruncated, :startedAt, :finishedAt
            FROM deploy_step WHERE id = :step
            ON CONFLICT (step_id, server) DO UPDATE SET exit_code = excluded.exit_code,
              error = excluded.error, output = excluded.output,
              output_truncated = excluded.output_truncated, started_at = excluded.started_at,
              finished_at = excluded.finished_at
            """)
        .bind("step", step)
        .bindMethods(build)
        .execute();
  }

  /** Of the servers that have built it, and of those that are up and have not. */
  static List<Part> builds(Handle db, long step) {
    return parts(
        db,
        """
        SELECT coalesce(server, name) AS server, error
        FROM (SELECT server, error FROM deploy_build WHERE step_id = :step) build
        FULL JOIN deploy_server_up ON name = server ORDER BY 1
        """,
        step);
  }

  /** Of the servers that have built it and are still up. */
  static List<Part> switches(Handle db, long step) {
    return parts(
        db,
        """
        SELECT name AS server, CASE WHEN reached OR served.error <> '' THEN served.error END AS error
        FROM deploy_build build JOIN deploy_server_up ON name = build.server
        LEFT JOIN code_served served ON served.server = name AND served.step_id = :step
        WHERE build.step_id = :step ORDER BY 1
        """,
        step);
  }

  private static List<Part> parts(Handle db, String query, long step) {
    return db.createQuery(query)
        .bind("step", step)
        .map((row, unused) -> new Part(row.getString("server"), row.getString("error")))
        .list();
  }
}
