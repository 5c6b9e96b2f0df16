package flyloft.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.http.Json;
import flyloft.secrets.Keyring;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;

/** An inventory on a real Postgres, and short ways to write to it and to look at its tables. */
final class TestInventory implements AutoCloseable {
  static final Instant NOON = Instant.parse("2030-01-10T12:00:00Z");

  final Settings settings;
  final Database database;
  final Inventory inventory;

  TestInventory(Settings settings) {
    this.settings = settings;
    database = Database.open(settings);
    inventory =
        new Inventory(
            InventorySettings.from(settings),
            database,
            Keyring.open(settings, database),
            Clock.fixed(NOON, ZoneOffset.UTC));
  }

  static ObjectNode json(String text) {
    return (ObjectNode) Json.read(text.getBytes(UTF_8));
  }

  static ObjectNode payload(String certname, Instant at) {
    return Json.MAPPER
        .createObjectNode()
        .put("certname", certname)
        .put("producer_timestamp", at.toString())
        .put("environment", "production")
        .put("producer", "puppet.example.test");
  }

  static Command parse(CommandType type, ObjectNode payload) {
    return type.parse(type.version(), Json.write(payload), NOON);
  }

  static Command facts(String certname, Instant at, String values) {
    return parse(CommandType.REPLACE_FACTS, payload(certname, at).set("values", json(values)));
  }

  /** Of Notify resources. One whose title starts with @@ is exported. */
  static Command catalog(String certname, Instant at, String... titles) {
    ObjectNode payload = payload(certname, at).put("version", at.toString());
    ArrayNode resources = payload.putArray("resources");
    for (String title : titles) {
      ObjectNode resource = resources.addObject().put("type", "Notify").put("title", title);
      resource.put("exported", title.startsWith("@@")).putArray("tags").add("notify");
      resource.putObject("parameters").put("message", title);
    }
    payload.putArray("edges");
    return parse(CommandType.REPLACE_CATALOG, payload);
  }

  /** An agent's report with one event, or with none. */
  static Report report(String certname, Instant at, boolean changed) {
    ObjectNode sent = Reports.report(certname, (int) (at.getEpochSecond() % 60));
    if (!changed) {
      sent.put("status", "unchanged").withObject("/resource_statuses").remove("File[/b]");
    }
    return AgentReport.parse(Json.write(sent), certname, "production", "puppet.example.test", at);
  }

  boolean apply(Command command) {
    return inventory.apply(command);
  }

  List<String> column(String query) {
    return database.query(db -> db.createQuery(query).mapTo(String.class).list());
  }

  List<String> exportedTitles() {
    return inventory.exports().ofType("Notify").stream()
        .map(export -> export.certname() + " " + export.resource().path("title").asText())
        .toList();
  }

  @Override
  public void close() {
    database.close();
  }
}
