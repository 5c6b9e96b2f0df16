package flyloft.deploy;

import static flyloft.db.Columns.optionalTime;
import static flyloft.db.Columns.time;

import flyloft.audit.Actor;
import flyloft.db.Columns;
import flyloft.secrets.Redactor;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The statements that queue deploys, and read and trim their history. */
final class DeployStore {
  static final String TOPIC = "deploys";

  private static final String HEADERS =
      """
      SELECT id, replace(CAST(token AS text), '-', '') AS token, started_by, via, created_at, steps.*
      FROM deploy, LATERAL (
        SELECT array_agg(environment ORDER BY id) AS environments,
          bool_and(action = 'remove') AS removal, min(started_at) AS started_at,
          CASE WHEN bool_and(finished_at IS NOT NULL) THEN max(finished_at) END AS finished_at,
          CASE WHEN bool_and(state = 'queued') THEN 'QUEUED'
            WHEN bool_or(finished_at IS NULL) THEN 'DEPLOYING'
            WHEN bool_or(state = 'failed') THEN 'FAILED' ELSE 'DEPLOYED' END AS state
        FROM deploy_step WHERE deploy_id = deploy.id) steps
      """;

  private DeployStore() {}

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static <E extends Enum<E>> E constant(Class<E> type, String word) {
    return Enum.valueOf(type, word.toUpperCase(Locale.ROOT));
  }

  static long add(Handle tx, Actor actor, List<Change> changes, @Nullable String delivery) {
    long id =
        tx.select(
                "INSERT INTO deploy (token, started_by, via, delivery) VALUES (?, ?, ?, ?) RETURNING id",
                UUID.randomUUID(),
                actor.name(),
                actor.via(),
                delivery)
            .mapTo(long.class)
            .one();
    addSteps(tx, id, changes);
    return id;
  }

  static void addSteps(Handle tx, long deploy, List<Change> changes) {
    for (Change change : changes) {
      tx.execute(
          "INSERT INTO deploy_step (deploy_id, environment, action, asked_commit) VALUES (?, ?, ?, ?)",
          deploy,
          change.environment(),
          word(change.action()),
          change.commit());
    }
  }

  static int waiting(Handle db) {
    return db.select("SELECT count(DISTINCT deploy_id) FROM deploy_step WHERE finished_at IS NULL")
        .mapTo(int.class)
        .one();
  }

  /** The deploy that this very delivery started, unless it has failed. */
  static Optional<Long> startedBy(Handle db, String delivery) {
    return db.select(
            """
            SELECT deploy.id FROM deploy JOIN deploy_step ON deploy_id = deploy.id
            WHERE delivery = ? AND state <> 'failed' LIMIT 1
            """,
            delivery)
        .mapTo(long.class)
        .findOne();
  }

  /**
   * A deploy whose step will do what this change would: it is the last for its environment, and
   * stands behind another, so that no server has fetched for it yet.
   */
  static Optional<Long> willDo(Handle db, Change change) {
    return db.createQuery(
            """
            WITH open AS (SELECT *, row_number() OVER (ORDER BY deploy_id, id) AS place
              FROM deploy_step WHERE finished_at IS NULL)
            SELECT deploy_id FROM open
            WHERE place = (SELECT max(place) FROM open WHERE environment = :environment)
              AND place > 1 AND action = :action AND asked_commit IS NULL
            """)
        .bind("environment", change.environment())
        .bind("action", word(change.action()))
        .mapTo(long.class)
        .findOne();
  }

  static Optional<Long> withToken(Handle db, String token) {
    return db.select("SELECT id FROM deploy WHERE token = CAST(? AS uuid)", token)
        .mapTo(long.class)
        .findOne();
  }

  static List<DeploySummary> list(Handle db, Deploys.Filter filter, long before, int limit) {
    return db.createQuery(
            HEADERS
                + """
                WHERE id < :before AND removal = coalesce(:removal, removal)
                  AND (CAST(:environment AS text) IS NULL OR :environment = ANY(environments))
                ORDER BY id DESC LIMIT :limit
                """)
        .bind("before", before)
        .bindByType("removal", filter.removal(), Boolean.class)
        .bind("environment", filter.environment())
        .bind("limit", limit)
        .map(
            (row, unused) ->
                new DeploySummary(
                    row.getLong("id"),
                    Deploy.State.valueOf(row.getString("state")),
                    row.getBoolean("removal"),
                    Columns.texts(row, "environments"),
                    row.getString("started_by"),
                    row.getString("via"),
                    time(row, "created_at"),
                    optionalTime(row, "finished_at")))
        .list();
  }

  /** Each part is read after the one that sums it up, so what has finished is whole. */
  static Optional<Deploy> find(Handle db, long id, boolean withOutput, Redactor redactor) {
    return db.select(HEADERS + "WHERE id = ?", id)
        .map(
            (row, unused) ->
                new Deploy(
                    id,
                    row.getString("token"),
                    Deploy.State.valueOf(row.getString("state")),
                    row.getBoolean("removal"),
                    row.getString("started_by"),
                    row.getString("via"),
                    time(row, "created_at"),
                    optionalTime(row, "started_at"),
                    optionalTime(row, "finished_at"),
                    steps(db, id, withOutput, redactor)))
        .findOne();
  }

  private static List<DeployStep> steps(Handle db, long id, boolean output, Redactor redactor) {
    Map<Long, List<DeployBuild>> builds = new HashMap<>();
    List<DeployStep> steps =
        db.select("SELECT * FROM deploy_step WHERE deploy_id = ? ORDER BY id", id)
            .map(
                (row, unused) ->
                    new DeployStep(
                        row.getString("environment"),
                        constant(DeployStep.State.class, row.getString("state")),
                        row.getString("asked_commit"),
                        row.getString("branch"),
                        row.getString("commit"),
                        redactor.text(row.getString("error")),
                        optionalTime(row, "started_at"),
                        optionalTime(row, "finished_at"),
                        builds.computeIfAbsent(row.getLong("id"), step -> new ArrayList<>())))
            .list();
    db.select(
            """
            SELECT step_id, server, exit_code, build.error, build.started_at, build.finished_at,
              CASE WHEN ? THEN output END AS output, output_truncated
            FROM deploy_build build JOIN deploy_step ON id = step_id
            WHERE deploy_id = ? ORDER BY build.finished_at
            """,
            output,
            id)
        .map((row, unused) -> Map.entry(row.getLong("step_id"), build(row, redactor)))
        .forEach(
            build ->
                builds
                    .computeIfAbsent(build.getKey(), step -> new ArrayList<>())
                    .add(build.getValue()));
    return steps;
  }

  private static DeployBuild build(ResultSet row, Redactor redactor) throws SQLException {
    String output = row.getString("output");
    return new DeployBuild(
        row.getString("server"),
        row.getObject("exit_code", Integer.class),
        redactor.text(row.getString("error")),
        time(row, "started_at"),
        time(row, "finished_at"),
        output == null ? null : redactor.text(output),
        row.getBoolean("output_truncated"));
  }

  static void forgetOlderThan(Handle db, Duration age) {
    db.execute(
        """
        DELETE FROM deploy WHERE created_at < now() - make_interval(secs => ?)
          AND id NOT IN (SELECT deploy_id FROM deploy_step WHERE finished_at IS NULL)
        """,
        age.toSeconds());
    // Every server looks at each of these every few seconds.
    db.execute(
        """
        DELETE FROM code_environment
        WHERE commit IS NULL AND changed_at < now() - make_interval(secs => ?)
          AND name NOT IN (SELECT environment FROM code_served WHERE NOT reached OR commit IS NOT NULL)
        """,
        age.toSeconds());
  }
}
