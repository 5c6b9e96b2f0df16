package flyloft.ca.store;

import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The statements on {@code ca_registration}: names whose next request is signed at once. */
public final class RegistrationStore {
  public record Registration(String space, String name, Instant expiresAt) {}

  private RegistrationStore() {}

  public static void put(Handle db, Registration registration) {
    db.execute(
        """
        INSERT INTO ca_registration VALUES (?, ?, ?)
        ON CONFLICT (space, name) DO UPDATE SET expires_at = excluded.expires_at
        """,
        registration.space(),
        registration.name(),
        registration.expiresAt());
  }

  public static List<Registration> list(Handle db) {
    return db.select(
            "SELECT space, name, expires_at FROM ca_registration WHERE expires_at > now() ORDER BY 1, 2")
        .map(
            (row, context) ->
                new Registration(
                    row.getString("space"), row.getString("name"), Rows.time(row, "expires_at")))
        .list();
  }

  public static boolean delete(Handle db, String space, String name) {
    return db.execute("DELETE FROM ca_registration WHERE space = ? AND name = ?", space, name) > 0;
  }

  public static void sweep(Handle db) {
    db.execute("DELETE FROM ca_registration WHERE expires_at < now()");
  }
}
