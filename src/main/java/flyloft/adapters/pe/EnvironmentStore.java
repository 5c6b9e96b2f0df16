package flyloft.adapters.pe;

import java.util.List;
import org.jdbi.v3.core.Handle;

/** The statements on environments that have been announced ahead of their code. */
final class EnvironmentStore {
  private EnvironmentStore() {}

  static List<String> announced(Handle db) {
    return db.select("SELECT name FROM announced_environment").mapTo(String.class).list();
  }

  static boolean announce(Handle tx, String name) {
    return tx.execute("INSERT INTO announced_environment VALUES (?) ON CONFLICT DO NOTHING", name)
        == 1;
  }

  static boolean forget(Handle tx, String name) {
    return tx.execute("DELETE FROM announced_environment WHERE name = ?", name) == 1;
  }
}
