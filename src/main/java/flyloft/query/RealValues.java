package flyloft.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Problem;
import flyloft.secrets.Copy;
import flyloft.secrets.Keyring;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Makes a statement read real values in place of redacted ones. Each table that has redacted rows
 * is hidden behind a CTE of its own name, into which the decrypted columns go as a parameter. So
 * filters, joins, sorting and counts all see them, and Postgres stores none.
 */
record RealValues(Keyring keyring) {
  private static final long MOST_BYTES = 128L << 20;

  private static final List<String> TABLES =
      List.of(
          """
          node fact volatile_facts package resource edge_set catalog_inputs report event
          fact_change catalog_change"""
              .split("\\s"));

  private static final String HIDDEN =
      """
      SELECT '@', encode(sha256(unredacted), 'hex'), unredacted FROM @ WHERE unredacted IS NOT NULL
      """;

  private static final String SHADOW =
      """
      @ AS NOT MATERIALIZED (
        SELECT * FROM @ WHERE unredacted IS NULL
        UNION ALL
        SELECT whole.* FROM @ AS kept,
          jsonb_populate_record(kept, $1 -> encode(sha256(kept.unredacted), 'hex')) AS whole
        WHERE kept.unredacted IS NOT NULL)""";

  /** The same statement if it can meet no redacted row. It holds only in this session. */
  Sql of(Session session, Sql statement) {
    Set<String> words = Set.copyOf(List.of(statement.text().split("\\W+")));
    String hidden =
        TABLES.stream()
            .filter(words::contains)
            .map(table -> HIDDEN.replace("@", table))
            .collect(Collectors.joining("UNION ALL "));
    if (hidden.isEmpty()) {
      return statement;
    }
    List<Sql> shadows = new ArrayList<>();
    decrypt(session, Sql.of(hidden))
        .forEach(
            (table, rows) ->
                shadows.add(
                    Sql.of(SHADOW.replace("@", table), Sql.value(rows.toString(), "jsonb"))));
    return shadows.isEmpty() ? statement : Sql.of("WITH $1 $2", Sql.join(", ", shadows), statement);
  }

  /** For each table, a JSON object with an entry for each redacted row. */
  private Map<String, StringJoiner> decrypt(Session session, Sql hidden) {
    return session.work(
        () -> {
          Map<String, StringJoiner> tables = new TreeMap<>();
          long bytes = 0;
          try (ResultSet rows = session.query(hidden, 1000)) {
            while (rows.next()) {
              String table = rows.getString(1);
              if (rows.getBytes(3).length == 0) {
                throw refusal(table, "their real values are not kept");
              }
              byte[] columns = Copy.reveal(rows.getBytes(3), keyring);
              bytes += columns.length;
              if (bytes > MOST_BYTES) {
                throw refusal(table, "their real values exceed " + (MOST_BYTES >> 20) + " MiB");
              }
              tables
                  .computeIfAbsent(table, unused -> new StringJoiner(",", "{", "}"))
                  .add('"' + rows.getString(2) + "\":" + new String(columns, UTF_8));
            }
          }
          return tables;
        });
  }

  private static Problem refusal(String table, String reason) {
    return new Problem(
        409,
        "A compile cannot have an exact answer to this query: %s rows hold redacted secrets, and %s"
            .formatted(table, reason));
  }
}
