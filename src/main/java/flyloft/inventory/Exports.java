package flyloft.inventory;

import flyloft.db.ChangeStore;
import flyloft.db.Database;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.inventory.NodeStore.Node;
import flyloft.secrets.Keyring;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jdbi.v3.core.Handle;

/**
 * The exported resources of active nodes. A type's version rises in the transaction that changes
 * them, so rows read after a version are at least as new as it.
 */
public final class Exports {
  private final Database database;
  private final Keyring keyring;

  Exports(Database database, Keyring keyring) {
    this.database = database;
    this.keyring = keyring;
  }

  /** 0 for a type that was never exported. */
  public long version(String type) {
    return database.query(db -> ChangeStore.version(db, topic(type)));
  }

  /** In the order of certname and title, whatever the database's collation. */
  public List<Export> ofType(String type) {
    return database.query(
        db ->
            db
                .createQuery(
                    "SELECT certname, original FROM export JOIN node ON id = node_id"
                        + " WHERE type = :type AND"
                        + NodeStore.IS_ACTIVE
                        + "ORDER BY certname COLLATE \"C\"")
                .bind("type", type)
                .map((row, unused) -> unseal(row.getString(1), type, row.getBytes(2)))
                .list()
                .stream()
                .flatMap(List::stream)
                .toList());
  }

  private List<Export> unseal(String certname, String type, byte[] original) {
    return Json.read(Gzip.expand(keyring.unseal(original, context(certname, type))))
        .valueStream()
        .map(resource -> new Export(certname, resource))
        .toList();
  }

  /** Returns the types whose exports changed, for {@link #publish}. */
  Set<String> replace(Handle tx, Node node, String certname, CatalogContent content) {
    Map<String, byte[]> stored = new HashMap<>();
    tx.createQuery("SELECT type, digest FROM export WHERE node_id = :node")
        .bind("node", node.id())
        .map((row, unused) -> Map.entry(row.getString(1), row.getBytes(2)))
        .forEach(row -> stored.put(row.getKey(), row.getValue()));
    Set<String> changed = new HashSet<>();
    for (var exported : content.exportsByType().entrySet()) {
      String type = exported.getKey();
      byte[] json = Json.write(exported.getValue());
      byte[] digest = keyring.digest(json);
      if (!Arrays.equals(stored.remove(type), digest)) {
        changed.add(type);
        tx.execute(
            """
            INSERT INTO export VALUES (?, ?, ?, ?) ON CONFLICT (type, node_id)
            DO UPDATE SET digest = excluded.digest, original = excluded.original
            """,
            type,
            node.id(),
            digest,
            keyring.seal(Gzip.compress(json), context(certname, type)));
      }
    }
    for (String type : stored.keySet()) {
      changed.add(type);
      tx.execute("DELETE FROM export WHERE type = ? AND node_id = ?", type, node.id());
    }
    return changed;
  }

  static List<String> typesOf(Handle tx, Node node) {
    return tx.createQuery("SELECT type FROM export WHERE node_id = :node")
        .bind("node", node.id())
        .mapTo(String.class)
        .list();
  }

  /**
   * Once in a transaction and at its end, as other exporters of a type then wait for the commit.
   */
  static void publish(Handle tx, Collection<String> types) {
    new TreeSet<>(types).forEach(type -> ChangeStore.publish(tx, topic(type)));
  }

  /** Its version rises when the exports of this type change. */
  public static String topic(String type) {
    return "exports of " + type;
  }

  private static String context(String certname, String type) {
    return topic(type) + " by " + certname;
  }
}
