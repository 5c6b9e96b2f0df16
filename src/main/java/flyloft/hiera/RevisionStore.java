package flyloft.hiera;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.db.ChangeStore;
import flyloft.secrets.Keyring;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Writes {@code hiera_change} and {@code hiera_revision}, and reads them for snapshots. */
final class RevisionStore {
  /**
   * What leads from one version to the newest.
   *
   * @param followsId the id of the older version's change, or empty if there is none
   */
  record News(String followsId, long version, String id, List<Edit> edits) {}

  private final Keyring keyring;

  RevisionStore(Keyring keyring) {
    this.keyring = keyring;
  }

  /** One statement, so all of it is of one moment. */
  News since(Handle db, long version) {
    return db.createQuery(
            """
            SELECT (SELECT id FROM hiera_change WHERE version = :since) AS follows,
              newest.version, newest.id, kind, key, level, body, sealed
            FROM (SELECT version, id FROM hiera_change ORDER BY version DESC LIMIT 1) newest
            LEFT JOIN hiera_revision r ON r.version > :since AND replaced_in IS NULL
            """)
        .bind("since", version)
        .scanResultSet(
            (rows, context) -> {
              ResultSet row = rows.get();
              row.next();
              String follows = Objects.requireNonNullElse(row.getString("follows"), "");
              News news =
                  new News(follows, row.getLong("version"), row.getString("id"), new ArrayList<>());
              for (boolean more = row.getString("kind") != null; more; more = row.next()) {
                news.edits().add(edit(row));
              }
              return news;
            });
  }

  Edit edit(ResultSet row) throws SQLException {
    Address address = address(row);
    String body = row.getString("body");
    byte[] sealed = row.getBytes("sealed");
    if (sealed != null) {
      return Edit.put(Bodies.read(address, keyring.unseal(sealed, context(address))));
    }
    return new Edit(address, body == null ? null : Bodies.read(address, body.getBytes(UTF_8)));
  }

  static Address address(ResultSet row) throws SQLException {
    Address.Kind kind = Address.Kind.valueOf(row.getString("kind").toUpperCase(Locale.ROOT));
    return new Address(kind, row.getString("key"), row.getString("level"));
  }

  /** Keeps other writers out until the transaction ends. Readers are not held up. */
  static void lock(Handle tx) {
    tx.execute("LOCK TABLE hiera_change IN EXCLUSIVE MODE");
  }

  /** Under {@link #lock}, with at most one edit for an address. Returns the new version. */
  long add(Handle tx, String author, String message, List<Edit> edits, Predicate<String> secret) {
    long version = ChangeStore.publish(tx, Snapshots.TOPIC);
    tx.execute(
        "INSERT INTO hiera_change (version, author, message) VALUES (?, ?, ?)",
        version,
        author,
        message);
    List<String> kinds = edits.stream().map(edit -> name(edit.address().kind())).toList();
    List<String> keys = edits.stream().map(edit -> edit.address().key()).toList();
    List<String> levels = edits.stream().map(edit -> edit.address().level()).toList();
    @Nullable String[] bodies = new String[edits.size()];
    byte[][] sealed = new byte[edits.size()][];
    for (int i = 0; i < edits.size(); i++) {
      Item item = edits.get(i).item();
      if (item instanceof Datum datum && secret.test(datum.key())) {
        sealed[i] = seal(datum);
      } else if (item != null) {
        bodies[i] = Bodies.text(item);
      }
    }
    tx.createUpdate(
            """
            UPDATE hiera_revision r SET replaced_in = :version
            FROM unnest(:kinds, :keys, :levels) AS e (kind, key, level)
            WHERE (r.key, r.level, r.kind) = (e.key, e.level, e.kind) AND replaced_in IS NULL
            """)
        .bind("version", version)
        .bindArray("kinds", String.class, kinds)
        .bindArray("keys", String.class, keys)
        .bindArray("levels", String.class, levels)
        .execute();
    tx.createUpdate(
            """
            INSERT INTO hiera_revision (version, kind, key, level, body, sealed)
            SELECT :version, * FROM unnest(:kinds, :keys, :levels, :bodies, :sealed)
            """)
        .bind("version", version)
        .bindArray("kinds", String.class, kinds)
        .bindArray("keys", String.class, keys)
        .bindArray("levels", String.class, levels)
        .bind("bodies", (at, statement, context) -> statement.setObject(at, bodies))
        .bind("sealed", (at, statement, context) -> statement.setObject(at, sealed))
        .execute();
    return version;
  }

  /** Encrypts all of a key's values that rest in the clear, and returns them. */
  List<Datum> sealHistory(Handle tx, String key) {
    return sealEach(
        tx,
        tx.select(
            "SELECT * FROM hiera_revision WHERE key = ? AND kind = 'value' AND body IS NOT NULL",
            key));
  }

  void reseal(Handle tx) {
    sealEach(tx, tx.select("SELECT * FROM hiera_revision WHERE sealed IS NOT NULL"));
  }

  private List<Datum> sealEach(Handle tx, Query revisions) {
    List<Map.Entry<Long, Datum>> found =
        revisions
            .map(
                (row, context) ->
                    Map.entry(
                        row.getLong("version"), (Datum) Objects.requireNonNull(edit(row).item())))
            .list();
    for (Map.Entry<Long, Datum> each : found) {
      Datum datum = each.getValue();
      tx.execute(
          """
          UPDATE hiera_revision SET body = NULL, sealed = ?
          WHERE key = ? AND level = ? AND kind = 'value' AND version = ?
          """,
          seal(datum),
          datum.key(),
          datum.level(),
          each.getKey());
    }
    return found.stream().map(Map.Entry::getValue).toList();
  }

  private byte[] seal(Item item) {
    return keyring.seal(Bodies.text(item).getBytes(UTF_8), context(item.address()));
  }

  private static String context(Address address) {
    return "hiera\0" + address.level() + "\0" + address.key();
  }

  static String name(Address.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }
}
