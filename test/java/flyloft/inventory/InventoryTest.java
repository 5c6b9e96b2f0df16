package flyloft.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.TestPostgres;
import flyloft.http.Json;
import flyloft.sandbox.AgentCalls;
import flyloft.secrets.Keyring;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class InventoryTest {
  private static final String NODE = "o'brien.example.test";

  private final Settings settings = TestPostgres.settings("");
  private final Database database = Database.open(settings);
  private final Keyring keyring = Keyring.open(settings, database);
  private final Inventory inventory = new Inventory(database, keyring, Clock.systemUTC());
  private final ObjectNode values = AgentCalls.facts("web1.example.test");

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void volatileFactsAreWrittenWithoutTheStableOnes() {
    saveFacts();
    List<String> rowVersion = column("SELECT xmin FROM stable_facts");

    values.put("uptime_seconds", 12345);
    saveFacts();

    assertThat(column("SELECT xmin FROM stable_facts")).isEqualTo(rowVersion);
    assertThat(inventory.findFacts(NODE).orElseThrow().values()).hasToString(values.toString());

    values.put("kernel", "Hurd");
    saveFacts();

    assertThat(column("SELECT facts ->> 'kernel' FROM stable_facts")).containsExactly("Hurd");
  }

  @Test
  void whatPostgresCannotHoldStillReachesACompile() {
    values.put("nul\0key", "a\0b").put("uptime", "half \ud800 a pair, and 🎭").put("huge", 1e308);
    saveFacts();

    assertThat(inventory.findFacts(NODE).orElseThrow().values()).isEqualTo(values);
    assertThat(column("SELECT facts ->> 'nul�key' FROM stable_facts")).containsExactly("a�b");
    assertThat(column("SELECT CAST(volatile_facts AS jsonb) ->> 'uptime' FROM node"))
        .containsExactly("half � a pair, and 🎭");
  }

  @Test
  void nodesShareResourcesAndANewCatalogReplacesTheOld() {
    saveCatalog("a", "shared", "old");
    saveCatalog("b", "shared");
    saveCatalog("a", "shared", "new");

    assertThat(column("SELECT body ->> 'title' FROM resource ORDER BY 1"))
        .containsExactly("new", "old", "shared");
    assertThat(
            column(
                """
                SELECT certname || ' ' || (body ->> 'title')
                FROM catalog_resource JOIN resource ON resource = digest ORDER BY 1
                """))
        .containsExactly("a new", "a shared", "b shared");
    assertThat(column("SELECT DISTINCT body #>> '{parameters,password}' FROM resource"))
        .containsExactly("[redacted]");
  }

  @Test
  void nodesThatArriveTogetherWithTheSameResourcesAreAllStored() {
    String[] titles = IntStream.range(0, 200).mapToObj(Integer::toString).toArray(String[]::new);

    IntStream.range(0, 12).parallel().forEach(node -> saveCatalog("n" + node / 2, titles));

    assertThat(column("SELECT count(*) FROM catalog_resource")).containsExactly("1200");
  }

  @Test
  void reportsOfLikeRunsShareABodyAndComeBackWhole() {
    Clock tomorrow = Clock.offset(Clock.systemUTC(), Duration.ofDays(1));

    long first = inventory.saveReport(NODE, "production", report(1));
    long second = new Inventory(database, keyring, tomorrow).saveReport(NODE, "test", report(2));

    assertThat(inventory.findReport(first)).contains(Reports.report(NODE, 1));
    assertThat(inventory.findReport(second)).contains(Reports.report(NODE, 2));
    assertThat(column("SELECT count(*) FROM report_body")).containsExactly("1");
    assertThat(column("SELECT DISTINCT tableoid FROM report")).hasSize(2);
    assertThat(column("SELECT report_id FROM node")).containsExactly("" + second);
  }

  private static Report report(int second) {
    return Report.parse(Json.write(Reports.report(NODE, second)), NODE);
  }

  private void saveFacts() {
    inventory.saveFacts(new Facts(NODE, values, Instant.EPOCH), "production");
  }

  private void saveCatalog(String certname, String... titles) {
    String resource =
        """
        {"type": "User", "title": "%s", "parameters": {"password": "hush"},
         "sensitive_parameters": ["password"]}
        """;
    String json =
        "{\"version\": 1, \"environment\": \"production\", \"resources\": %s}"
            .formatted(List.of(titles).stream().map(resource::formatted).toList());
    CatalogDocument catalog = CatalogDocument.parse(json.getBytes(UTF_8));
    inventory.saveCatalog(
        certname,
        new ServedCatalog(inventory.digest(catalog), catalog::content, catalog.summary(), "", ""));
  }

  private List<String> column(String sql) {
    return database.query(db -> db.createQuery(sql).mapTo(String.class).list());
  }
}
