package flyloft.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.db.ChangeStore;
import flyloft.db.Columns;
import flyloft.secrets.Secret.Origin;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** Every statement that touches {@code secret} and {@code secret_use}. */
record SecretStore(Keyring keyring) {
  static final String TOPIC = "secrets";
  private static final String CONTEXT = "secret";

  /** The secrets added after some version, and how many there are in all, at one moment. */
  record Added(long version, int total, List<String> registered, List<String> learned) {}

  /** A stored secret, and whether a certain node is known to use it. */
  record Found(long id, Origin origin, boolean used) {}

  record Usage(int count, long bytes) {}

  /** Keeps other writers out until the transaction ends. */
  static void lock(Handle tx) {
    tx.execute("SELECT pg_advisory_xact_lock(CAST(CAST('secret' AS regclass) AS bigint))");
  }

  Added addedAfter(Handle db, long version) {
    return db.createQuery(
            """
            SELECT (SELECT version FROM change_version WHERE topic = :topic),
              (SELECT count(*) FROM secret),
              ARRAY(SELECT sealed FROM secret WHERE version > :version AND origin <> 'learned'),
              ARRAY(SELECT sealed FROM secret WHERE version > :version AND origin = 'learned')
            """)
        .bind("topic", TOPIC)
        .bind("version", version)
        .map((row, unused) -> new Added(row.getLong(1), row.getInt(2), open(row, 3), open(row, 4)))
        .one();
  }

  List<String> learnedFrom(Handle db, String certname) {
    return db.select(
            """
            SELECT ARRAY(SELECT sealed FROM secret_use JOIN secret ON id = secret_id
              WHERE certname = ? AND origin = 'learned')
            """,
            certname)
        .map((row, unused) -> open(row, 1))
        .one();
  }

  private List<String> open(ResultSet row, int column) throws SQLException {
    List<String> values = new ArrayList<>();
    for (byte[] sealed : (byte[][]) row.getArray(column).getArray()) {
      values.add(new String(keyring.unseal(sealed, CONTEXT), UTF_8));
    }
    return values;
  }

  /** Those of the values that are stored. */
  Map<String, Found> find(Handle db, List<String> values, String certname) {
    Map<String, Found> found = new HashMap<>();
    db.createQuery(
            """
            SELECT place, id, origin,
              EXISTS (SELECT FROM secret_use WHERE secret_id = id AND certname = :certname)
            FROM unnest(:digests) WITH ORDINALITY AS asked (digest, place) JOIN secret USING (digest)
            """)
        .bind("digests", array(values.stream().map(this::digest).toList()))
        .bind("certname", certname)
        .map(
            (row, unused) ->
                Map.entry(
                    values.get(row.getInt(1) - 1),
                    new Found(row.getLong(2), origin(row), row.getBoolean(4))))
        .forEach(entry -> found.put(entry.getKey(), entry.getValue()));
    return found;
  }

  /** Takes each new value with its label. Returns their ids. */
  List<Long> add(Handle tx, Origin origin, Map<String, String> labels) {
    List<String> values = List.copyOf(labels.keySet());
    return tx.createQuery(
            """
            INSERT INTO secret (version, origin, label, digest, sealed)
            SELECT :version, :origin, * FROM unnest(:labels, :digests, :sealed) RETURNING id
            """)
        .bind("version", ChangeStore.publish(tx, TOPIC))
        .bind("origin", name(origin))
        .bindArray("labels", String.class, List.copyOf(labels.values()))
        .bind("digests", array(values.stream().map(this::digest).toList()))
        .bind(
            "sealed",
            array(values.stream().map(it -> keyring.seal(it.getBytes(UTF_8), CONTEXT)).toList()))
        .mapTo(long.class)
        .list();
  }

  // Prefixed, so that it is never the content address of something else.
  private byte[] digest(String value) {
    return keyring.digest((CONTEXT + " " + value).getBytes(UTF_8));
  }

  private static Argument array(List<byte[]> values) {
    return (place, statement, unused) -> statement.setObject(place, values.toArray(byte[][]::new));
  }

  static void noteUse(Handle tx, String certname, Collection<Long> ids) {
    tx.createUpdate("INSERT INTO secret_use SELECT :certname, unnest(:ids) ON CONFLICT DO NOTHING")
        .bind("certname", certname)
        .bindArray("ids", Long.class, ids)
        .execute();
  }

  /** Of the learned secrets: all, or those that this node was the first to use. */
  static Usage usage(Handle db, @Nullable String certname) {
    return db.createQuery(
            """
            SELECT count(*), sum(octet_length(sealed)) FROM secret
            WHERE origin = 'learned' AND label = coalesce(:certname, label)
            """)
        .bind("certname", certname)
        .map((row, unused) -> new Usage(row.getInt(1), row.getLong(2)))
        .one();
  }

  static Optional<Secret> byId(Handle db, long id) {
    return db.select("SELECT * FROM secret WHERE id = ?", id).map(SecretStore::secret).findOne();
  }

  static List<Secret> list(
      Handle db, @Nullable Origin origin, @Nullable String certname, long after, int limit) {
    return db.createQuery(
            """
            SELECT * FROM secret WHERE id > :after AND origin = coalesce(:origin, origin)
              AND (CAST(:certname AS text) IS NULL
                OR id IN (SELECT secret_id FROM secret_use WHERE certname = :certname))
            ORDER BY id LIMIT :limit
            """)
        .bind("origin", origin == null ? null : name(origin))
        .bind("certname", certname)
        .bind("after", after)
        .bind("limit", limit)
        .map(SecretStore::secret)
        .list();
  }

  static int remove(Handle tx, Collection<Long> ids) {
    int removed =
        tx.createUpdate("DELETE FROM secret WHERE id = ANY (:ids)")
            .bindArray("ids", Long.class, ids)
            .execute();
    if (removed > 0) {
      ChangeStore.publish(tx, TOPIC);
    }
    return removed;
  }

  /** The learned secrets that no other node uses. */
  static List<Long> learnedOnlyFrom(Handle db, String certname) {
    return db.createQuery(
            """
            SELECT id FROM secret JOIN secret_use ON id = secret_id
            WHERE origin = 'learned' AND certname = :certname AND NOT EXISTS (
              SELECT FROM secret_use WHERE secret_id = id AND certname <> :certname)
            """)
        .bind("certname", certname)
        .mapTo(long.class)
        .list();
  }

  private static Secret secret(ResultSet row, StatementContext unused) throws SQLException {
    return new Secret(
        row.getLong("id"), origin(row), row.getString("label"), Columns.time(row, "created_at"));
  }

  private static Origin origin(ResultSet row) throws SQLException {
    return Origin.valueOf(Objects.requireNonNull(row.getString("origin")).toUpperCase(Locale.ROOT));
  }

  static String name(Origin origin) {
    return origin.name().toLowerCase(Locale.ROOT);
  }
}
