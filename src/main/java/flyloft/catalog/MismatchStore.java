package flyloft.catalog;

import flyloft.db.Columns;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.query.NodeScope;
import flyloft.secrets.Keyring;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Every statement that touches {@code cache_mismatch}. */
record MismatchStore(Keyring keyring) {
  private static final int KEPT = 200;
  private static final int KEPT_FOR_A_NODE = 3;
  private static final String SELECT =
      """
      SELECT cache_mismatch.id, certname, environment, server, found_at, served, resources, sealed
      FROM cache_mismatch JOIN node ON node.id = node_id WHERE node_id IN (<scope>)
      """;

  record Finding(CatalogDiff diff, String error) {}

  Optional<Long> add(
      Handle tx,
      String certname,
      String environment,
      String server,
      boolean served,
      int resources,
      Finding finding) {
    Optional<Long> id =
        tx.createQuery(
                """
                INSERT INTO cache_mismatch
                  (node_id, environment, server, found_at, served, resources, sealed)
                SELECT id, :environment, :server, now(), :served, :resources, :sealed
                FROM node WHERE certname = :certname
                RETURNING id
                """)
            .bind("certname", certname)
            .bind("environment", environment)
            .bind("server", server)
            .bind("served", served)
            .bind("resources", resources)
            .bind("sealed", keyring.seal(Gzip.compress(Json.write(finding)), context(certname)))
            .mapTo(long.class)
            .findOne();
    tx.execute(
        """
        DELETE FROM cache_mismatch WHERE id NOT IN (
          SELECT id FROM (
            SELECT id, row_number() OVER (PARTITION BY node_id ORDER BY id DESC) AS place
            FROM cache_mismatch) AS ranked
          WHERE place <= ? ORDER BY id DESC LIMIT ?)
        """,
        KEPT_FOR_A_NODE,
        KEPT);
    return id;
  }

  List<Mismatch> list(Handle db, NodeScope scope, long below, int limit) {
    return scope
        .applyTo(db.createQuery(SELECT + "AND cache_mismatch.id < :below ORDER BY 1 DESC LIMIT :n"))
        .bind("below", below)
        .bind("n", limit)
        .map((row, unused) -> read(row))
        .list();
  }

  Optional<Mismatch.Details> find(Handle db, NodeScope scope, long id) {
    return scope
        .applyTo(db.createQuery(SELECT + "AND cache_mismatch.id = :id"))
        .bind("id", id)
        .map(
            (row, unused) -> {
              Mismatch mismatch = read(row);
              byte[] packed = keyring.unseal(row.getBytes("sealed"), context(mismatch.node()));
              Finding finding = Json.read(Gzip.expand(packed), Finding.class);
              return new Mismatch.Details(mismatch, finding.diff, finding.error);
            })
        .findOne();
  }

  private static Mismatch read(ResultSet row) throws SQLException {
    return new Mismatch(
        row.getLong("id"),
        row.getString("certname"),
        row.getString("environment"),
        row.getString("server"),
        Columns.time(row, "found_at"),
        row.getBoolean("served"),
        row.getInt("resources"));
  }

  private static String context(String certname) {
    return "mismatch of " + certname;
  }
}
