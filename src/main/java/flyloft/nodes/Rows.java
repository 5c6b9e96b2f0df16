package flyloft.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.module.SimpleModule;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.http.Json;
import flyloft.query.NodeScope;
import flyloft.query.Queries;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.statement.SqlStatements;

/**
 * Reads what one caller may see. A statement says {@code IN (<scope>)}, takes its values from the
 * methods of a record, and names its columns after the fields of another.
 */
public record Rows(Queries queries, NodeScope scope) {
  private static final ObjectMapper RECORDS =
      Json.MAPPER
          .copy()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .registerModule(new SimpleModule().addDeserializer(Instant.class, new Times()));

  /** The values of a statement on one node or report. */
  public record Named(String name) {}

  private static final class Times extends JsonDeserializer<Instant> {
    @Override
    public Instant deserialize(JsonParser parser, DeserializationContext unused)
        throws IOException {
      return OffsetDateTime.parse(parser.getText()).toInstant();
    }
  }

  Optional<JsonNode> find(String sql, Record values) {
    return read(sql, values, Map.of()).stream().findFirst();
  }

  /** For a statement that always gives one row. */
  public <T> T one(Class<T> type, String sql, Record values) {
    return as(type, find(sql, values).orElseThrow());
  }

  /**
   * The statement sorts by its columns {@code key} and, if it has one, {@code subkey}. Unless
   * {@code :first}, it begins after {@code :key} and {@code :subkey}.
   */
  public <T> Page<T> page(Class<T> type, Paging paging, String sql, Record values) {
    return page(type, paging, sql, values, Map.of());
  }

  <T> Page<T> page(
      Class<T> type, Paging paging, String sql, Record values, Map<String, Object> more) {
    List<String> after = paging.after(Rows::keys, List.of("", ""));
    Map<String, Object> place = new HashMap<>(more);
    place.putAll(
        Map.of("first", paging.cursor() == null, "key", after.get(0), "subkey", after.get(1)));
    Page<JsonNode> page =
        paging.page(
            read(sql + " LIMIT " + paging.rows(), values, place),
            row ->
                RECORDS
                    .createArrayNode()
                    .add(row.path("key").asText())
                    .add(row.path("subkey").asText()));
    return new Page<>(page.items().stream().map(row -> as(type, row)).toList(), page.next());
  }

  private static List<String> keys(String cursor) {
    List<String> keys = List.of(Json.read(cursor.getBytes(UTF_8), String[].class));
    if (keys.size() != 2 || !keys.stream().allMatch(Json::isStorable)) {
      throw new IllegalArgumentException("A cursor holds two keys");
    }
    return keys;
  }

  List<JsonNode> read(String sql, Record values, Map<String, Object> more) {
    return queries.read(
        db ->
            scope
                .applyTo(db.createQuery("SELECT row_to_json(found) FROM (" + sql + ") AS found"))
                .configure(SqlStatements.class, its -> its.setUnusedBindingAllowed(true))
                .bindMethods(values)
                .bindMap(more)
                .map((row, unused) -> Json.read(row.getString(1).getBytes(UTF_8)))
                .list());
  }

  static <T> T as(Class<T> type, JsonNode row) {
    return RECORDS.convertValue(row, type);
  }

  /** The nodes that are in the scope now, so that a write need not wait for a slow rule. */
  public NodeScope settled() {
    String ids =
        queries.read(
            db ->
                scope
                    .applyTo(db.createQuery("SELECT CAST(ARRAY(<scope>) AS text)"))
                    .mapTo(String.class)
                    .one());
    return new NodeScope("{node} = ANY (CAST(? AS integer[]))", List.of(ids));
  }

  public boolean hasNode(String name) {
    return find("SELECT id FROM node WHERE certname = :name AND id IN (<scope>)", new Named(name))
        .isPresent();
  }

  /** Refuses with 404. */
  public void requireNode(String name) {
    if (!hasNode(name)) {
      throw Node.unknown(name);
    }
  }
}
