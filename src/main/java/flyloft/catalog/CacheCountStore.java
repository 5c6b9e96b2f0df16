package flyloft.catalog;

import flyloft.api.Doc;
import java.time.Duration;
import org.jdbi.v3.core.Handle;

/** The statements that count, for all servers, how requests for catalogs were answered. */
public final class CacheCountStore {
  /** What the cache did in a period. */
  public record CacheSummary(
      long hits,
      @Doc("Requests that Puppet compiled, for whatever reason.") long compiles,
      @Doc("An estimate: the hits, times the last week's mean compile.") long secondsSaved) {}

  private CacheCountStore() {}

  static void add(Handle db, long hits, long compiles) {
    db.createUpdate(
            """
            WITH trimmed AS (DELETE FROM cache_count WHERE hour < now() - interval '8 days')
            INSERT INTO cache_count AS old VALUES (date_trunc('hour', now(), 'UTC'), :hits, :compiles)
            ON CONFLICT (hour) DO UPDATE SET
              hits = old.hits + :hits, compiles = old.compiles + :compiles
            """)
        .bind("hits", hits)
        .bind("compiles", compiles)
        .execute();
  }

  /** The period is widened to whole hours. */
  public static CacheSummary summary(Handle db, Duration period) {
    return db.createQuery(
            """
            SELECT sum(hits), sum(compiles),
              round(sum(hits) * (SELECT sum(millis) / sum(compiles) FROM compile_cost) / 1000)
            FROM cache_count WHERE hour > now() - make_interval(secs => :seconds + 3600)
            """)
        .bind("seconds", Math.min(period.toSeconds(), CompileCostStore.KEPT.toSeconds()))
        .map((row, unused) -> new CacheSummary(row.getLong(1), row.getLong(2), row.getLong(3)))
        .one();
  }
}
