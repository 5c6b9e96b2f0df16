package flyloft.catalog;

import flyloft.http.Json;
import flyloft.secrets.Keyring;
import java.time.Instant;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** The statements that keep and find how a node's catalog was asked for. */
record LastRequestStore(Keyring keyring) {
  private static final int KEPT_FOR_A_NODE = 5;

  /** Gives the row's id, unless the node has been deleted. */
  Optional<Long> put(
      Handle tx, String certname, Asker asker, Instant now, boolean cacheable, boolean restless) {
    return tx.createQuery(
            """
            WITH own AS (SELECT id AS node_id FROM node WHERE certname = :certname FOR KEY SHARE),
            dropped AS (
              DELETE FROM last_request WHERE id IN (
                SELECT id FROM last_request JOIN own USING (node_id)
                WHERE (environment, client) <> (:environment, :client)
                ORDER BY compiled_at DESC OFFSET :others))
            INSERT INTO last_request
              (node_id, environment, client, compiled_at, asker, cacheable, restless)
            SELECT node_id, :environment, :client, :now, :asker, :cacheable, :restless FROM own
            ON CONFLICT (node_id, environment, client) DO UPDATE SET
              compiled_at = excluded.compiled_at, asker = excluded.asker,
              cacheable = excluded.cacheable, restless = excluded.restless
            RETURNING id
            """)
        .bind("certname", certname)
        .bind("environment", asker.environment())
        .bind("client", asker.name())
        .bind("others", KEPT_FOR_A_NODE - 1)
        .bind("now", now)
        .bind("asker", keyring.seal(Json.write(asker), context(certname)))
        .bind("cacheable", cacheable)
        .bind("restless", restless)
        .mapTo(long.class)
        .findOne();
  }

  /** False if it is gone. */
  static boolean lock(Handle tx, long id) {
    return tx.select("SELECT id FROM last_request WHERE id = ? FOR NO KEY UPDATE", id)
        .mapTo(long.class)
        .findOne()
        .isPresent();
  }

  /** That of this client in the environment of the node's facts, or else the nearest. */
  Optional<Asker> find(Handle db, String certname, String client) {
    return db.createQuery(
            """
            SELECT asker FROM last_request JOIN node ON node.id = node_id
            WHERE certname = :certname
            ORDER BY environment IS DISTINCT FROM facts_environment, client <> :client,
              compiled_at DESC
            LIMIT 1
            """)
        .bind("certname", certname)
        .bind("client", client)
        .mapTo(byte[].class)
        .findOne()
        .map(row -> Json.read(keyring.unseal(row, context(certname)), Asker.class));
  }

  private static String context(String certname) {
    return "last request of " + certname;
  }
}
