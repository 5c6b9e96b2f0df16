package flyloft.ca.store;

import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** The statements that keep pending requests in {@code ca_request}. */
public final class RequestStore {
  /** A request that replaces another gets a new id. */
  public record RequestRow(long id, byte[] encrypted) {}

  private RequestStore() {}

  public static void put(Handle db, String space, String name, byte[] encrypted, String status) {
    db.execute(
        """
        INSERT INTO ca_request (space, name, sealed, status) VALUES (?, ?, ?, ?)
        ON CONFLICT (space, name) DO UPDATE
          SET id = DEFAULT, sealed = excluded.sealed, status = excluded.status
        """,
        space,
        name,
        encrypted,
        status);
  }

  public static Optional<RequestRow> find(Handle db, String space, String name) {
    return db.select("SELECT id, sealed FROM ca_request WHERE space = ? AND name = ?", space, name)
        .map((row, context) -> new RequestRow(row.getLong("id"), row.getBytes("sealed")))
        .findOne();
  }

  public static List<String> names(Handle db, String space) {
    return db.select("SELECT name FROM ca_request WHERE space = ? ORDER BY name", space)
        .mapTo(String.class)
        .list();
  }

  public static int count(Handle db) {
    return db.select("SELECT count(*) FROM ca_request").mapTo(int.class).one();
  }

  public static boolean delete(Handle db, String space, String name) {
    return db.execute("DELETE FROM ca_request WHERE space = ? AND name = ?", space, name) > 0;
  }

  public static int deleteAll(Handle db, String space) {
    return db.execute("DELETE FROM ca_request WHERE space = ?", space);
  }

  /** False when that very request is no longer there. */
  public static boolean take(Handle db, String space, String name, long id) {
    String sql = "DELETE FROM ca_request WHERE space = ? AND name = ? AND id = ?";
    return db.execute(sql, space, name, id) > 0;
  }

  public static void reseal(Handle db, String space, String name, RequestRow request) {
    String sql = "UPDATE ca_request SET sealed = ? WHERE space = ? AND name = ? AND id = ?";
    db.execute(sql, request.encrypted(), space, name, request.id());
  }
}
