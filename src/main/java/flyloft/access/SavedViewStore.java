package flyloft.access;

import flyloft.api.Doc;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Every statement that touches {@code saved_view}. */
public final class SavedViewStore {
  private static final String OWNER = "(SELECT id FROM account WHERE name = :user)";

  /** A user's name for an address in the console. */
  public record SavedView(String name, @Doc("Below /flyloft.") String address) {}

  private SavedViewStore() {}

  static List<SavedView> of(Handle db, String user) {
    return db.createQuery(
            "SELECT name, address FROM saved_view WHERE account_id = " + OWNER + " ORDER BY name")
        .bind("user", user)
        .map((row, unused) -> new SavedView(row.getString(1), row.getString(2)))
        .list();
  }

  static void put(Handle tx, String user, SavedView view) {
    tx.createUpdate(
            """
            INSERT INTO saved_view SELECT id, :name, :address FROM account WHERE name = :user
            ON CONFLICT (account_id, name) DO UPDATE SET address = :address
            """)
        .bind("user", user)
        .bindMethods(view)
        .execute();
  }

  static boolean delete(Handle tx, String user, String name) {
    return tx.createUpdate("DELETE FROM saved_view WHERE name = :name AND account_id = " + OWNER)
            .bind("user", user)
            .bind("name", name)
            .execute()
        == 1;
  }
}
