package flyloft.signin;

import flyloft.db.Columns;
import java.time.Instant;
import org.jdbi.v3.core.Handle;

/** The statements on familiar networks and used states. All go by Postgres's clock. */
final class AttemptStore {
  private AttemptStore() {}

  static boolean isFamiliar(Handle db, String user, String network) {
    return db.select(
            """
            SELECT EXISTS (SELECT FROM familiar_network JOIN account ON id = account_id
              WHERE name = ? AND network = ? AND ends_at > now())
            """,
            user,
            network)
        .mapTo(boolean.class)
        .one();
  }

  static void markFamiliar(Handle tx, String user, String network) {
    tx.execute(
        """
        INSERT INTO familiar_network SELECT id, ?, now() + interval '90 days' FROM account WHERE name = ?
        ON CONFLICT (account_id, network) DO UPDATE SET ends_at = excluded.ends_at
        """,
        network,
        user);
  }

  static Instant now(Handle db) {
    return db.select("SELECT now()").map((row, unused) -> Columns.time(row, "now")).one();
  }

  /** False if it has ended, or was used before. */
  static boolean useState(Handle db, String state, Instant endsAt) {
    return db.createUpdate(
                """
                INSERT INTO used_state SELECT :state, CAST(:endsAt AS timestamptz)
                WHERE CAST(:endsAt AS timestamptz) > now() ON CONFLICT DO NOTHING
                """)
            .bind("state", state)
            .bind("endsAt", endsAt.toString())
            .execute()
        == 1;
  }

  static void deleteEnded(Handle db) {
    db.execute("DELETE FROM familiar_network WHERE ends_at <= now()");
    db.execute("DELETE FROM used_state WHERE ends_at < now() - interval '1 hour'");
  }
}
