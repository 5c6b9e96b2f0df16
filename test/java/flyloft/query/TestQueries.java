package flyloft.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.bench.Fleet;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.TestPostgres;
import flyloft.http.Client;
import flyloft.http.Json;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.CommandType;
import flyloft.inventory.Inventory;
import flyloft.inventory.InventorySettings;
import flyloft.secrets.Keyring;
import java.io.ByteArrayInputStream;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;

/** A small generated fleet on a real Postgres, and short ways to query it. */
final class TestQueries implements AutoCloseable {
  /** Half of the runs fall before this midnight. */
  static final Instant MIDNIGHT = Instant.parse("2030-01-10T00:00:00Z");

  final Settings settings;
  final Database database;
  final Queries queries;
  final Fleet fleet;
  private final Inventory inventory;

  TestQueries(int nodes, String moreSettings) {
    settings = TestPostgres.settings(moreSettings);
    database = Database.open(settings);
    queries = new Queries(settings, database);
    inventory =
        new Inventory(
            InventorySettings.from(settings),
            database,
            Keyring.open(settings, database),
            Clock.fixed(MIDNIGHT, ZoneOffset.UTC));
    fleet = new Fleet(1, nodes, MIDNIGHT);
    for (int node = 0; node < nodes; node++) {
      apply(CommandType.REPLACE_FACTS, fleet.facts(node, 0));
      apply(CommandType.REPLACE_CATALOG, fleet.catalog(node, 0));
      for (int run = -1; run <= 2; run++) {
        apply(CommandType.STORE_REPORT, fleet.report(node, run));
      }
    }
  }

  void apply(CommandType type, JsonNode payload) {
    inventory.apply(type.parse(type.version(), Json.write(payload), MIDNIGHT));
  }

  /** An apostrophe stands for a double quote. */
  static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"').getBytes(UTF_8));
  }

  Response post(String route, JsonNode body) {
    Request request =
        new Request(
            "POST",
            "/pdb/query/v4" + route,
            "",
            Map.of("content-type", "application/json"),
            new ByteArrayInputStream(Json.write(body)),
            new Client("admin.example.test", true, null, "127.0.0.1"));
    return new QueryRoutes(queries).handle(request, NodeScope.ALL);
  }

  /** To the root, as PQL or as an AST's text. */
  Response ask(String query) {
    return post("", Json.MAPPER.createObjectNode().put("query", query));
  }

  JsonNode rows(String query) {
    return rows(ask(query));
  }

  static JsonNode rows(Response response) {
    byte[] body = response.readBody();
    assertThat(response.status()).as(() -> new String(body, UTF_8)).isEqualTo(200);
    return Json.read(body);
  }

  static String refusal(int status, Response response) {
    String body = new String(response.readBody(), UTF_8);
    assertThat(response.status()).as(body).isEqualTo(status);
    assertThat(response.headers().get("Content-Type")).startsWith("text/plain");
    return body;
  }

  @Override
  public void close() {
    queries.close();
    database.close();
  }
}
