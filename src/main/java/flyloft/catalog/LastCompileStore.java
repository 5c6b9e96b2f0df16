package flyloft.catalog;

import flyloft.db.Columns;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.query.NodeScope;
import flyloft.secrets.Keyring;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The statements on each node's last compile in each environment. */
record LastCompileStore(Keyring keyring) {
  /**
   * How a compile came about, and how it ended.
   *
   * @param changed what differed from the compile before it
   * @param uncacheable empty if its catalog was kept
   */
  record Account(
      String reason,
      long millis,
      List<String> changed,
      String uncacheable,
      List<String> neverHits) {}

  record Row(
      String environment,
      Instant compiledAt,
      @Nullable Instant cachedUntil,
      Account account,
      List<Reading> readings) {}

  /** What is null stays as it was. A node that the inventory does not have yet gets no row. */
  void put(
      Handle db,
      String certname,
      String environment,
      Account account,
      @Nullable Boolean harmless,
      @Nullable List<Reading> readings) {
    db.createUpdate(
            """
            INSERT INTO last_compile AS old
            SELECT id, :environment, now(), coalesce(:harmless, false), :account, :readings
            FROM node WHERE certname = :certname
            ON CONFLICT (node_id, environment) DO UPDATE SET
              compiled_at = now(), harmless = coalesce(:harmless, old.harmless),
              account = excluded.account,
              readings = coalesce(excluded.readings, old.readings)
            """)
        .bind("certname", certname)
        .bind("environment", environment)
        .bindByType("harmless", harmless, Boolean.class)
        .bind("account", seal(account, certname))
        .bind("readings", readings == null ? null : seal(readings, certname))
        .execute();
  }

  /** In the given environment, or else in that of the node's latest catalog or compile. */
  Optional<Row> find(Handle db, NodeScope scope, String certname, @Nullable String environment) {
    return scope
        .applyTo(
            db.createQuery(
                """
                SELECT environment, compiled_at, account, readings,
                  (SELECT max(expires_at) FROM cached_catalog AS cached
                    WHERE cached.certname = node.certname AND cached.environment = last.environment
                      AND expires_at > now()) AS cached_until
                FROM last_compile AS last JOIN node ON id = node_id
                WHERE certname = :certname AND id IN (<scope>)
                  AND (CAST(:environment AS text) IS NULL OR environment = :environment)
                ORDER BY greatest(compiled_at, CASE WHEN environment = catalog_environment
                  THEN catalog_received_at END) DESC
                LIMIT 1
                """))
        .bind("certname", certname)
        .bind("environment", environment)
        .map(
            (row, unused) ->
                new Row(
                    row.getString("environment"),
                    Columns.time(row, "compiled_at"),
                    Columns.optionalTime(row, "cached_until"),
                    open(row.getBytes("account"), certname, Account.class),
                    readings(row.getBytes("readings"), certname)))
        .findOne();
  }

  /** Those of the last compile that left any. */
  List<Reading> readings(Handle db, String certname, String environment) {
    return db.createQuery(
            """
            SELECT readings FROM last_compile JOIN node ON id = node_id
            WHERE certname = :certname AND environment = :environment
            """)
        .bind("certname", certname)
        .bind("environment", environment)
        .map((row, unused) -> readings(row.getBytes(1), certname))
        .findOne()
        .orElse(List.of());
  }

  private List<Reading> readings(byte @Nullable [] sealed, String certname) {
    return sealed == null ? List.of() : List.of(open(sealed, certname, Reading[].class));
  }

  /** Empty if the node may be compiled without its agent; otherwise why not. */
  Optional<String> objection(Handle db, String certname, String environment) {
    return db.createQuery(
            """
            SELECT harmless, account FROM last_compile JOIN node ON id = node_id
            WHERE certname = :certname AND environment = :environment
            """)
        .bind("certname", certname)
        .bind("environment", environment)
        .map(
            (row, unused) ->
                row.getBoolean(1)
                    ? Optional.<String>empty()
                    : Optional.of(
                        "uncacheable: "
                            + open(row.getBytes(2), certname, Account.class).uncacheable))
        .findOne()
        .orElse(Optional.of("never compiled here, so it may be uncacheable"));
  }

  /** Those in environments that their nodes have left, such as branches. */
  static void forgetOld(Handle db) {
    db.execute(
        """
        DELETE FROM last_compile USING node
        WHERE id = node_id AND environment IS DISTINCT FROM catalog_environment
          AND compiled_at < now() - interval '7 days'
        """);
  }

  private byte[] seal(Object value, String certname) {
    return keyring.seal(Gzip.compress(Json.write(value)), context(certname));
  }

  private <T> T open(byte[] sealed, String certname, Class<T> type) {
    return Json.read(Gzip.expand(keyring.unseal(sealed, context(certname))), type);
  }

  private static String context(String certname) {
    return "last compile of " + certname;
  }
}
