package flyloft.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.TestPostgres;
import flyloft.db.Versions;
import flyloft.http.Client;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.inventory.CompiledCatalog;
import flyloft.inventory.Deactivation;
import flyloft.inventory.Facts;
import flyloft.inventory.Inventory;
import flyloft.inventory.InventorySettings;
import flyloft.puppet.PuppetSettings;
import flyloft.secrets.Keyring;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A collection as an input, on two servers that share nothing but the database. */
class CollectionsTest {
  private static final String RED = "[\"tag\", \"==\", \"red\"]";
  private static final List<List<String>> KEYS = List.of(List.of("Host", "n0", RED));

  private final Settings settings = TestPostgres.settings("");
  private final Database database = Database.open(settings);
  private final Inventory inventory =
      new Inventory(
          InventorySettings.from(settings),
          database,
          Keyring.open(settings, database),
          Clock.systemUTC());
  private final ThisServer one = server();
  private final ThisServer two = server();

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void aCatalogHoldsExactlyWhileItsCollectionIsTheSame() {
    Random random = new Random(4);
    SortedMap<String, List<String>> exported = new TreeMap<>();
    Set<String> inactive = new HashSet<>();
    List<String> expected = List.of();
    int changes = 0;
    for (int step = 0; step < 200; step++) {
      Input recorded = world(step % 3 == 0 ? one : two).observe(Input.Type.EXPORTS, KEYS);
      String node = "n" + random.nextInt(4);
      switch (random.nextInt(8)) {
        case 0 -> {
          inventory.saveLive(new Deactivation(node, inventory.now()));
          inactive.add(node);
        }
        case 1 -> {
          inventory.expire(node, inventory.now());
          inactive.add(node);
        }
        case 2 -> {
          inventory.delete(node);
          exported.remove(node);
        }
        case 3 -> {
          inventory.saveLive(facts(node).toCommand("production", "server"));
          inactive.remove(node);
        }
        default -> {
          List<String> host =
              List.of(random.nextBoolean() ? "red" : "blue", "" + random.nextInt(2));
          export(node, host.get(0), host.get(1), "step" + step);
          exported.put(node, host);
          inactive.remove(node);
        }
      }
      List<String> before = expected;
      expected =
          exported.entrySet().stream()
              .filter(host -> !host.getKey().equals("n0") && !inactive.contains(host.getKey()))
              .filter(host -> host.getValue().get(0).equals("red"))
              .map(host -> host.getKey() + " " + host.getValue().get(1))
              .toList();
      changes += expected.equals(before) ? 0 : 1;

      for (ThisServer server : List.of(one, two)) {
        assertThat(collected(world(server))).as("step %d", step).isEqualTo(expected);
        assertThat(world(server).firstChange(List.of(recorded)).isEmpty())
            .as("step %d", step)
            .isEqualTo(expected.equals(before));
      }
    }
    assertThat(changes).isBetween(30, 170);
  }

  @Test
  void anExportThatChangesDuringACompileSpoilsItsCatalog() {
    export("n1", "red", "old", "x");
    World compiling = world(one);
    assertThat(collected(compiling)).containsExactly("n1 old");

    export("n1", "red", "new", "x");
    assertThat(collected(world(one))).containsExactly("n1 new");
    Input recorded = compiling.observe(Input.Type.EXPORTS, KEYS);

    assertThat(world(one).firstChange(List.of(recorded))).hasValue("exports");
  }

  @Test
  void withoutPostgresNothingIsCollectedFromMemory() {
    export("n1", "red", "old", "x");
    assertThat(collected(world(one))).containsExactly("n1 old");

    database.close();

    assertThatThrownBy(() -> collected(world(one)))
        .isInstanceOfSatisfying(
            Problem.class, problem -> assertThat(problem.status()).isEqualTo(503));
  }

  private void export(String node, String tag, String ip, String otherTag) {
    ObjectNode content = Json.MAPPER.createObjectNode();
    ArrayNode resources = content.putArray("resources");
    ObjectNode host = resources.addObject().put("type", "Host").put("title", node);
    host.put("exported", true).putArray("tags").add(tag).add(otherTag);
    host.putObject("parameters").put("ip", ip);
    content.set("exports", resources);
    inventory.saveLive(
        CompiledCatalog.of(Json.write(content))
            .served(node, content.objectNode().put("version", "1"), "server", inventory.now()));
  }

  private static List<String> collected(World world) {
    return Json.read(world.exports("Host").answer("n0", RED))
        .valueStream()
        .map(row -> row.path("certname").asText() + " " + row.at("/parameters/ip").asText())
        .toList();
  }

  private ThisServer server() {
    return new ThisServer(
        new PuppetSettings(Map.of(), Set.of(), Map.of(), Map.of(), "7"),
        null,
        null,
        new Interpreters(List.of()),
        null,
        null,
        new OtherNodes(inventory.exports(), query -> "[]".getBytes(UTF_8)));
  }

  private Facts facts(String node) {
    return new Facts(
        node, Json.MAPPER.createObjectNode(), Json.MAPPER.createObjectNode(), inventory.now());
  }

  private World world(ThisServer server) {
    Client client = new Client("n0", true, null, "");
    return new World(
        server,
        new CatalogRequest("n0", "production", facts("n0"), client, "*/*", "", ""),
        new Versions(database),
        null,
        null);
  }
}
