package flyloft.secrets;

import org.jdbi.v3.core.Handle;

/** Every statement that touches {@code keyring}. */
final class KeyringStore {
  private KeyringStore() {}

  static boolean isEmpty(Handle db) {
    return db.createQuery("SELECT count(*) FROM keyring").mapTo(int.class).one() == 0;
  }

  /** Of two servers that start together, both get the key that was stored first. */
  static byte[] findOrAdd(Handle db, String name, byte[] fresh) {
    db.createUpdate("INSERT INTO keyring VALUES (:name, :sealed) ON CONFLICT DO NOTHING")
        .bind("name", name)
        .bind("sealed", fresh)
        .execute();
    return db.createQuery("SELECT sealed FROM keyring WHERE name = :name")
        .bind("name", name)
        .mapTo(byte[].class)
        .one();
  }
}
