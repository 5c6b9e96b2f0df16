package flyloft.secrets;

import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Every statement that touches {@code keyring}. */
final class KeyringStore {
  private KeyringStore() {}

  /** Keeps other writers out until the transaction ends. */
  static void lock(Handle db) {
    db.execute("LOCK TABLE keyring IN EXCLUSIVE MODE");
  }

  static List<String> fileKeyIds(Handle db) {
    return db.createQuery("SELECT DISTINCT file_key_id FROM keyring ORDER BY 1")
        .mapTo(String.class)
        .list();
  }

  static Optional<byte[]> find(Handle db, String fileKeyId, String name) {
    return db.select(
            "SELECT sealed FROM keyring WHERE file_key_id = ? AND name = ?", fileKeyId, name)
        .mapTo(byte[].class)
        .findOne();
  }

  static void put(Handle db, String fileKeyId, String name, byte[] sealed) {
    db.execute(
        """
        INSERT INTO keyring VALUES (?, ?, ?)
        ON CONFLICT (file_key_id, name) DO UPDATE SET sealed = excluded.sealed
        """,
        fileKeyId,
        name,
        sealed);
  }

  static void keepOnly(Handle db, String fileKeyId) {
    db.execute("DELETE FROM keyring WHERE file_key_id <> ?", fileKeyId);
  }
}
