package flyloft.catalog;

import flyloft.api.Doc;
import flyloft.secrets.Redactor;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The statements that count, for all servers, what each cause of compiles costs. */
public final class CompileCostStore {
  static final Duration KEPT = Duration.ofDays(7);

  private static final int CAUSES_PER_HOUR = 200;

  /** One cause, and its cost. */
  public record CompileCost(
      long compiles,
      @Doc("The time that those compiles took.") long seconds,
      String environment,
      @Doc("As in X-Flyloft-Cache.") String reason,
      @Doc("The fact, file or key that changed, or the code to blame.") String cause,
      @Doc("The last node that it cost a compile.") String example) {
    public CompileCost redacted(Redactor redactor) {
      return new CompileCost(compiles, seconds, environment, reason, redactor.text(cause), example);
    }
  }

  /** What makes a cause costly. */
  public enum Measure {
    TIME,
    COMPILES
  }

  private CompileCostStore() {}

  /** Rows are locked in the order of their causes, so that two compiles cannot deadlock. */
  static void charge(
      Handle db,
      String certname,
      String environment,
      String reason,
      Collection<String> causes,
      long millis) {
    db.createUpdate(
            """
            INSERT INTO compile_cost AS old
            SELECT DISTINCT date_trunc('hour', now(), 'UTC'), :environment, :reason,
              left(cause, 500) AS cause, 1, :millis, :certname
            FROM unnest(:causes) AS given (cause) ORDER BY 4
            ON CONFLICT (hour, environment, reason, cause) DO UPDATE SET
              compiles = old.compiles + 1, millis = old.millis + :millis, last_node = :certname
            """)
        .bind("certname", certname)
        .bind("environment", environment)
        .bind("reason", reason)
        .bindArray("causes", String.class, causes)
        .bind("millis", millis)
        .execute();
  }

  /** The costliest first. The period is widened to whole hours. */
  public static List<CompileCost> top(
      Handle db, Duration period, @Nullable String environment, Measure measure, int limit) {
    return db.createQuery(
            """
            SELECT sum(compiles), round(sum(millis) / 1000), environment, reason, cause,
              (array_agg(last_node ORDER BY hour DESC))[1]
            FROM compile_cost
            WHERE hour > now() - make_interval(secs => :seconds + 3600)
              AND (CAST(:environment AS text) IS NULL OR environment = :environment)
            GROUP BY environment, reason, cause
            ORDER BY CASE WHEN :byTime THEN sum(millis) ELSE sum(compiles) END DESC, 3, 4, 5
            LIMIT :limit
            """)
        .bind("seconds", Math.min(period.toSeconds(), KEPT.toSeconds()))
        .bind("environment", environment)
        .bind("byTime", measure == Measure.TIME)
        .bind("limit", limit)
        .map(
            (row, unused) ->
                new CompileCost(
                    row.getLong(1),
                    row.getLong(2),
                    row.getString(3),
                    row.getString(4),
                    row.getString(5),
                    row.getString(6)))
        .list();
  }

  /** Of each past hour, the costliest causes stay, and the rest become one row. */
  static void trim(Handle db) {
    db.execute(
        "DELETE FROM compile_cost WHERE hour < now() - make_interval(secs => ?)", KEPT.toSeconds());
    db.execute(
        """
        WITH minor AS (
          DELETE FROM compile_cost WHERE (hour, environment, reason, cause) IN (
            SELECT hour, environment, reason, cause FROM (
              SELECT *, row_number() OVER (PARTITION BY hour ORDER BY millis DESC) AS place
              FROM compile_cost
              WHERE hour < date_trunc('hour', now(), 'UTC') AND reason != 'other') AS ranked
            WHERE place > ?)
          RETURNING *)
        INSERT INTO compile_cost AS old
        SELECT hour, '', 'other', '', sum(compiles), sum(millis), '' FROM minor GROUP BY hour
        ON CONFLICT (hour, environment, reason, cause) DO UPDATE SET
          compiles = old.compiles + excluded.compiles, millis = old.millis + excluded.millis
        """,
        CAUSES_PER_HOUR);
  }
}
