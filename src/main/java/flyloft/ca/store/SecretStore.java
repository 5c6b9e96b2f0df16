package flyloft.ca.store;

import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Every statement that touches {@code ca_secret}. */
public final class SecretStore {
  private SecretStore() {}

  public static void put(Handle db, String name, byte[] encrypted) {
    db.execute(
        "INSERT INTO ca_secret VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET sealed = excluded.sealed",
        name,
        encrypted);
  }

  public static Optional<byte[]> find(Handle db, String name) {
    return db.select("SELECT sealed FROM ca_secret WHERE name = ?", name)
        .mapTo(byte[].class)
        .findOne();
  }

  public static List<String> names(Handle db) {
    return db.select("SELECT name FROM ca_secret ORDER BY name").mapTo(String.class).list();
  }

  public static boolean delete(Handle db, String name) {
    return db.execute("DELETE FROM ca_secret WHERE name = ?", name) > 0;
  }
}
