package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.util.function.Consumer;

/** Answers queries, on a pool of its own. A bad query is a 400 {@link Problem}. */
public final class Queries implements AutoCloseable {
  private final Database pool;

  public Queries(Settings settings, Database database) {
    pool =
        database.separatePool(
            "flyloft-query", settings.number("query.pool-size", 1, 1000), "SET jit = off");
  }

  /** The root route's answer to a PQL string or an AST array, in an order that never varies. */
  public byte[] answer(JsonNode query, NodeScope scope) {
    throw new Problem(501, "Queries are not built yet");
  }

  /** Hands over the rows of the root route's answer one by one, in constant memory. */
  public void forEachRow(JsonNode query, NodeScope scope, Consumer<JsonNode> consumer) {
    Json.read(answer(query, scope)).forEach(consumer);
  }

  public long activeNodes() {
    return overActiveNodes("count(*)");
  }

  public long activeResources() {
    return overActiveNodes("coalesce(sum(catalog_resource_count), 0)");
  }

  private long overActiveNodes(String total) {
    return pool.query(
        db ->
            db.createQuery(
                    "SELECT " + total + " FROM node WHERE deactivated IS NULL AND expired IS NULL")
                .mapTo(long.class)
                .one());
  }

  @Override
  public void close() {
    pool.close();
  }
}
