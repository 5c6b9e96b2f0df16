package flyloft.ca.store;

import java.util.List;
import org.jdbi.v3.core.Handle;

/** The statements on {@code ca_infra_node}, which stands for {@code infra_inventory.txt}. */
public final class InfraStore {
  private InfraStore() {}

  public static List<String> names(Handle db) {
    return db.select("SELECT name FROM ca_infra_node ORDER BY name").mapTo(String.class).list();
  }

  /** False if it was there. */
  public static boolean add(Handle db, String name) {
    return db.execute("INSERT INTO ca_infra_node VALUES (?) ON CONFLICT DO NOTHING", name) > 0;
  }

  public static boolean remove(Handle db, String name) {
    return db.execute("DELETE FROM ca_infra_node WHERE name = ?", name) > 0;
  }
}
