package flyloft.catalog;

import flyloft.db.ChangeStore;
import flyloft.db.Columns;
import flyloft.db.Versions;
import flyloft.query.NodeScope;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Drops cached catalogs, and counts the drops. A server trusts a copy in its memory only at the
 * count that it was made at, and keeps a compile only at the count that it began at.
 */
public final class CacheDropStore {
  static final String TOPIC = "cache drops";
  private static final String LOCK = "hashtext(current_schema || ' " + TOPIC + "')";

  private static final String UNWANTED =
      """
      FROM cached_catalog
      WHERE (:all OR certname IN (SELECT certname FROM node WHERE id IN (<scope>)))
        AND (CAST(:certname AS text) IS NULL OR certname = :certname)
        AND (CAST(:environment AS text) IS NULL OR environment = :environment)
      """;

  /** How much went, or in a dry run would go. {@code names} are the first 1,000 nodes. */
  public record Dropped(long nodes, long catalogs, List<String> names, boolean dryRun) {}

  private CacheDropStore() {}

  static long count(Versions versions) {
    return versions.of(TOPIC);
  }

  private static long count(Handle db) {
    return ChangeStore.version(db, TOPIC);
  }

  /** Holds drops off until the commit, so that the next one sees what this transaction stores. */
  static boolean isStill(Handle tx, long count) {
    tx.execute("SELECT pg_advisory_xact_lock_shared(" + LOCK + ")");
    return count(tx) == count;
  }

  /** Those of the scope's nodes, or of one of them; for all environments, or for one. */
  public static Dropped drop(
      Handle tx, NodeScope scope, @Nullable String certname, @Nullable String environment) {
    tx.execute("SELECT pg_advisory_xact_lock(" + LOCK + ")");
    ChangeStore.publish(tx, TOPIC);
    return sumUp(tx, scope, certname, environment, false);
  }

  /** What {@link #drop} would do. */
  public static Dropped rehearse(
      Handle db, NodeScope scope, @Nullable String certname, @Nullable String environment) {
    return sumUp(db, scope, certname, environment, true);
  }

  private static Dropped sumUp(
      Handle db,
      NodeScope scope,
      @Nullable String certname,
      @Nullable String environment,
      boolean dryRun) {
    String rows =
        dryRun ? "SELECT certname " + UNWANTED : "DELETE " + UNWANTED + "RETURNING certname";
    return scope
        .applyTo(
            db.createQuery(
                """
                WITH dropped AS (%s)
                SELECT count(DISTINCT certname), count(*),
                  ARRAY(SELECT DISTINCT certname FROM dropped ORDER BY 1 LIMIT 1000) AS names
                FROM dropped
                """
                    .formatted(rows)))
        .bind("all", scope.isAll())
        .bind("certname", certname)
        .bind("environment", environment)
        .map(
            (row, unused) ->
                new Dropped(row.getLong(1), row.getLong(2), Columns.texts(row, "names"), dryRun))
        .one();
  }
}
