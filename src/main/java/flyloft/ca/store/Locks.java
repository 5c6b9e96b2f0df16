package flyloft.ca.store;

import org.jdbi.v3.core.Handle;

/** Cluster-wide locks, held until the transaction ends. Take them in the order given here. */
public final class Locks {
  private Locks() {}

  /** Guards authorities, spaces and CRLs. Signing and revoking do not need it. */
  public static void authorities(Handle db) {
    take(db, "ca");
  }

  /** Guards all that is known of one name. */
  public static void name(Handle db, String space, String name) {
    take(db, "ca/" + space + "/" + name);
  }

  /** Guards the count of pending requests. */
  public static void pending(Handle db) {
    take(db, "ca-pending");
  }

  private static void take(Handle db, String key) {
    db.execute(
        "SELECT pg_advisory_xact_lock(hashtextextended(current_schema() || ' ' || ?, 0))", key);
  }
}
