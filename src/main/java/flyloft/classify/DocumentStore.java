package flyloft.classify;

import flyloft.db.ChangeStore;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Every statement on the rows of one kind in {@code node_document}. The kind is their topic too.
 */
record DocumentStore(String kind) {
  /** That a node's document was written or removed. */
  record Written(String certname, long revision, boolean exists) {}

  /** A version's rows are all visible once it is, as its writer holds the topic to its commit. */
  List<Written> writtenFrom(Handle db, long revision) {
    return db.select(
            """
            SELECT certname, revision, sealed IS NOT NULL AS present FROM node_document
            WHERE kind = ? AND revision >= ?
            """,
            kind,
            revision)
        .map(
            (row, unused) ->
                new Written(
                    row.getString("certname"), row.getLong("revision"), row.getBoolean("present")))
        .list();
  }

  Optional<byte[]> find(Handle db, String certname) {
    return db.select(
            "SELECT sealed FROM node_document WHERE kind = ? AND certname = ? AND sealed IS NOT NULL",
            kind,
            certname)
        .mapTo(byte[].class)
        .findOne();
  }

  List<String> certnames(Handle db, String after, int limit) {
    return db.select(
            """
            SELECT certname FROM node_document WHERE kind = ? AND certname > ? AND sealed IS NOT NULL
            ORDER BY certname LIMIT ?
            """,
            kind,
            after,
            limit)
        .mapTo(String.class)
        .list();
  }

  /** For a change that rests on what the document held. */
  void lock(Handle tx, String certname) {
    tx.execute("SELECT pg_advisory_xact_lock(hashtext(?), hashtext(?))", kind, certname);
  }

  /** Null removes it. */
  void write(Handle tx, String certname, byte @Nullable [] sealed) {
    tx.createUpdate(
            """
            INSERT INTO node_document VALUES (:kind, :certname, :revision, :sealed)
            ON CONFLICT (kind, certname) DO UPDATE
            SET revision = excluded.revision, sealed = excluded.sealed
            """)
        .bind("kind", kind)
        .bind("certname", certname)
        .bind("revision", ChangeStore.publishUnique(tx, kind))
        .bind("sealed", sealed)
        .execute();
  }
}
