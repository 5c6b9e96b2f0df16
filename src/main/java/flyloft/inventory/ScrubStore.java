package flyloft.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.secrets.Copy;
import flyloft.secrets.Keyring;
import flyloft.secrets.Redactor;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The statements that take secrets out of stored rows. The caller keeps other writers from those
 * rows meanwhile, so a row can be named by its place.
 *
 * @param writes false to count only
 */
record ScrubStore(Keyring keyring, Redactor redactor, boolean writes) {
  /** A table, the column that it is scrubbed by, and the columns that may change. */
  enum Table {
    RESOURCE("id", "type, title, tags, file, parameters, hash"),
    EDGE_SET("id", "edges"),
    NODE("id", "catalog_version, catalog_code_id"),
    FACT("node_id", "name, value"),
    VOLATILE_FACTS("node_id", "facts"),
    PACKAGE("node_id", "name, version, provider"),
    CATALOG_INPUTS("node_id", "inputs"),
    FACT_CHANGE("node_id", "name, old_value, new_value"),
    CATALOG_CHANGE("node_id", "version"),
    EVENT(
        "node_id",
        "resource_title, property, name, old_value, new_value, message, file, containment_path,"
            + " containing_class"),
    REPORT("node_id", "puppet_version, configuration_version, code_id, text_key, numbers"),
    COMPLIANCE_FINDING("id", "control, message, remediation"),
    COMPLIANCE_SCAN("id", "scanner_version, benchmarks, profiles"),
    PATCH_RESULT("id", "applied, message, packages");

    private final String key;
    private final String columns;

    Table(String key, String columns) {
      this.key = key;
      this.columns = columns;
    }
  }

  private static final String WITH_TEXT =
      """
      , produced_at, (SELECT template FROM report_text
        WHERE key = text_key AND day = date_trunc('day', produced_at, 'UTC'))""";

  private static final String UNUSED_TEXT =
      """
      NOT EXISTS (SELECT FROM report WHERE text_key = key
        AND produced_at >= :day AND produced_at < :day + interval '24 hours') AND day = :day
      """;

  @SuppressWarnings("ArrayRecordComponent")
  private record Row(
      long partition,
      String place,
      ObjectNode columns,
      byte @Nullable [] unredacted,
      @Nullable OffsetDateTime producedAt,
      byte @Nullable [] template) {}

  /** Keeps other scrubs out until the transaction ends. */
  static void lock(Handle tx) {
    tx.execute("SELECT pg_advisory_xact_lock(CAST(CAST('edge_set' AS regclass) AS bigint))");
  }

  static void holdOff(Handle tx) {
    tx.execute("SELECT pg_advisory_xact_lock_shared(CAST(CAST('edge_set' AS regclass) AS bigint))");
  }

  static void lockNode(Handle tx, long id) {
    tx.execute("SELECT FROM node WHERE id = ? FOR NO KEY UPDATE", id);
  }

  static List<Long> ids(Handle db, Table table, long after, int limit) {
    return db.select("SELECT id FROM " + table + " WHERE id > ? ORDER BY id LIMIT ?", after, limit)
        .mapTo(long.class)
        .list();
  }

  /** The transactions that are writing to this database now. */
  static Set<String> writers(Handle db) {
    return db.select(
            """
            SELECT CAST(backend_xid AS text) FROM pg_stat_activity
            WHERE datname = current_database() AND backend_xid IS NOT NULL
            """)
        .mapTo(String.class)
        .set();
  }

  /** Returns how many of the rows with a key in this range hold a secret. */
  int scrub(Handle tx, Table table, long first, long last) {
    List<Row> rows = read(tx, table, first, last);
    Set<String> names =
        rows.stream()
            .map(row -> row.columns().path("name").asText())
            .collect(Collectors.toCollection(HashSet::new));
    int found = 0;
    for (Row row : rows) {
      Copy copy =
          switch (table) {
            case RESOURCE -> ResourceStore.copy(row.columns(), redactor);
            case FACT -> fact(row.columns(), names);
            case VOLATILE_FACTS ->
                FactStore.volatileCopy(row.columns().withObject("/facts"), redactor);
            case REPORT -> report(tx, row);
            default -> Copy.of(row.columns(), redactor);
          };
      if (copy.differs()) {
        found++;
        if (writes) {
          write(tx, table, row, copy);
        }
      }
    }
    return found;
  }

  private static List<Row> read(Handle tx, Table table, long first, long last) {
    boolean report = table == Table.REPORT;
    String sql =
        """
        SELECT tableoid, CAST(ctid AS text), (SELECT to_json(chosen) FROM (SELECT %s) AS chosen),
          unredacted %s
        FROM %s WHERE %s BETWEEN ? AND ?
        """
            .formatted(table.columns, report ? WITH_TEXT : "", table, table.key);
    return tx.select(sql, first, last)
        .map(
            (row, unused) ->
                new Row(
                    row.getLong(1),
                    row.getString(2),
                    Json.read(row.getString(3).getBytes(UTF_8), ObjectNode.class),
                    row.getBytes(4),
                    report ? row.getObject(5, OffsetDateTime.class) : null,
                    report ? row.getBytes(6) : null))
        .list();
  }

  private Copy fact(ObjectNode row, Set<String> names) {
    String name = row.path("name").asText();
    ObjectNode fact = redactor.facts(row.objectNode().set(name, row.get("value")));
    Map.Entry<String, JsonNode> copy = fact.properties().iterator().next();
    String newName = copy.getKey().equals(name) ? name : redactor.key(name, names::contains);
    names.add(newName);
    return Copy.between(row, row.objectNode().put("name", newName).set("value", copy.getValue()));
  }

  // A secret can lie in the template, in the numbers, or across both.
  private Copy report(Handle tx, Row row) {
    Copy copy = Copy.of(row.columns().deepCopy().without(List.of("text_key", "numbers")), redactor);
    byte[] template = row.template();
    OffsetDateTime producedAt = row.producedAt();
    if (template == null || producedAt == null) {
      return copy;
    }
    byte[] numbers = HexFormat.of().parseHex(row.columns().path("numbers").asText().substring(2));
    ReportText.Unpacked stored = ReportText.unpack(template, numbers);
    ObjectNode text = row.columns().objectNode();
    text.set("logs", Json.read(stored.logs()));
    text.set("metrics", Json.read(stored.metrics()));
    Copy clean = Copy.of(text, redactor);
    if (clean.differs()) {
      ReportText packed = ReportText.pack(clean.columns());
      copy.columns().put("text_key", packed.key(keyring).toString());
      copy.columns().put("numbers", Copy.bytea(packed.numbers()));
      copy.hidden().put("numbers", Copy.bytea(ReportText.whole(text)));
      if (writes) {
        tx.createUpdate("INSERT INTO report_text VALUES (?, ?, ?) ON CONFLICT DO NOTHING")
            .bind(0, NodeStore.at(producedAt.toInstant().truncatedTo(ChronoUnit.DAYS)))
            .bind(1, NodeStore.uuid(packed.key(keyring)))
            .bind(2, packed.template())
            .execute();
      }
    }
    return copy;
  }

  private void write(Handle tx, Table table, Row row, Copy copy) {
    byte[] earlier = row.unredacted();
    boolean lost = earlier != null && earlier.length == 0;
    if (earlier != null && !lost) {
      copy.hidden().setAll(Json.read(Copy.reveal(earlier, keyring), ObjectNode.class));
    }
    // JSON's null would become SQL's, and no column is redacted to null.
    ObjectNode changed = copy.columns().deepCopy().removeNulls();
    tx.createUpdate(
            """
            UPDATE %1$s AS kept SET unredacted = :unredacted,
              (%2$s) = (SELECT %2$s FROM jsonb_populate_record(kept, CAST(:changed AS jsonb)))
            WHERE tableoid = :partition AND ctid = CAST(:place AS tid)
            """
                .formatted(table, table.columns))
        .bind("unredacted", lost ? earlier : copy.unredacted(keyring))
        .bind("changed", changed.toString())
        .bind("partition", row.partition())
        .bind("place", row.place())
        .execute();
  }

  static List<OffsetDateTime> daysOfTexts(Handle db) {
    return db.select("SELECT DISTINCT day FROM report_text")
        .map((row, unused) -> row.getObject(1, OffsetDateTime.class))
        .list();
  }

  /** A new report may take up any stored text, so reports wait while some are deleted. */
  static void dropUnusedTexts(Handle tx, OffsetDateTime day) {
    boolean any =
        tx.createQuery("SELECT EXISTS (SELECT FROM report_text WHERE " + UNUSED_TEXT + ")")
            .bind("day", NodeStore.at(day.toInstant()))
            .mapTo(boolean.class)
            .one();
    if (any) {
      tx.execute("LOCK TABLE ONLY report IN SHARE MODE");
      tx.createUpdate("DELETE FROM report_text WHERE " + UNUSED_TEXT)
          .bind("day", NodeStore.at(day.toInstant()))
          .execute();
    }
  }
}
