package flyloft.hiera;

import flyloft.db.Columns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads the revisions that snapshots no longer hold. */
record HistoryStore(RevisionStore revisions) {
  /** Each item that has changed since, once. */
  static List<Address> changedAfter(Handle db, long version) {
    return db.select(
            "SELECT kind, key, level FROM hiera_revision WHERE version > ? AND replaced_in IS NULL",
            version)
        .map((row, context) -> RevisionStore.address(row))
        .list();
  }

  static List<Address> changedIn(Handle db, long version) {
    return db.select("SELECT kind, key, level FROM hiera_revision WHERE version = ?", version)
        .map((row, context) -> RevisionStore.address(row))
        .list();
  }

  /** The revisions that held at this version, and have been replaced since. */
  List<Revision> replacedSince(Handle db, long version, @Nullable String key) {
    return db.createQuery(
            """
            SELECT * FROM hiera_revision JOIN hiera_change USING (version)
            WHERE version <= :version AND replaced_in > :version
              AND (CAST(:key AS text) IS NULL OR key = :key)
            """)
        .bind("version", version)
        .bind("key", key)
        .map((row, context) -> revision(row))
        .list();
  }

  /** The newest first. {@code version} and {@code after} are those of the last one seen. */
  List<Revision> list(Handle db, History.Filter filter, long version, Address after, int limit) {
    return db.createQuery(
            """
            SELECT * FROM hiera_revision JOIN hiera_change USING (version)
            WHERE (CAST(:key AS text) IS NULL OR key = :key)
              AND (CAST(:level AS text) IS NULL OR level = :level)
              AND (CAST(:version AS bigint) IS NULL OR version = :version)
              AND version <= :last
              AND (version < :last OR (key, level, kind) > (:lastKey, :lastLevel, :lastKind))
            ORDER BY version DESC, key, level, kind LIMIT :limit
            """)
        .bindMethods(filter)
        .bind("last", version)
        .bind("lastKey", after.key())
        .bind("lastLevel", after.level())
        .bind("lastKind", RevisionStore.name(after.kind()))
        .bind("limit", limit)
        .map((row, context) -> revision(row))
        .list();
  }

  private Revision revision(ResultSet row) throws SQLException {
    return new Revision(
        row.getLong("version"),
        Columns.time(row, "made_at"),
        row.getString("author"),
        row.getString("message"),
        revisions.edit(row),
        row.getBytes("sealed") != null);
  }
}
