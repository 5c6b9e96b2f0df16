package flyloft.backup;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Passwords;
import flyloft.access.Users;
import flyloft.audit.Actor;
import flyloft.ca.CaCalls;
import flyloft.ca.TestServer;
import flyloft.config.Settings;
import flyloft.endpoints.Endpoints;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.hiera.TestHiera;
import flyloft.http.Json;
import flyloft.http.Precondition;
import flyloft.inventory.CommandType;
import flyloft.inventory.Inventory;
import flyloft.inventory.Reports;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/**
 * A little of each main feature. The stored backups of earlier releases hold what this made at the
 * time, so add to it, and change nothing that is here.
 */
final class SampleSite {
  static final String WEB = "web.example.test";
  static final String REVOKED = "revoked.example.test";
  static final String SECRET = "test-only-hiera-secret";

  private static final String DB = "db.example.test";
  private static final String PASSWORD = "test-only-password";

  private SampleSite() {}

  static void fill(Settings settings, Path home) {
    try (TestServer ca = new TestServer(settings, home.resolve("puppet")).startQuickly();
        TestApi api = new TestApi(settings)) {
      ca.enrol(WEB);
      ca.enrol(REVOKED);
      ca.send(CaCalls.revoke(REVOKED)).orThrow();
      ca.send(CaCalls.crl()).orThrow();
      fillInventory(api.services.inventory());

      Sender ann = api.user("ann", "*").with("if-match", "*");
      new Users(api.services.database())
          .setPassword(Actor.SYSTEM, "ann", PASSWORD, Precondition.NONE);
      api.user("bob", "nodes:read if role = web");
      ann.send("PUT /hiera/value", "{'level': 'common', 'key': 'motd', 'value': 'Grüße'}").ok();
      ann.send("PATCH /hiera/keys/db::password", "{'sensitive': true}").ok();
      ann.send(
              "PUT /hiera/secret",
              "{'level': 'common', 'key': 'db::password', 'value': '" + SECRET + "'}")
          .ok();
      ann.send("POST /groups", "{'name': 'web', 'rule': 'role = web', 'variables': {'tier': 1}}")
          .ok();
      ann.send("PUT /external-data/" + WEB, "{'data': {'rack': 'r7'}}").ok();
      ann.send(
              "PUT /job-definitions/hello",
              "{'kind': 'command', 'user': 'root', 'command': ['/bin/echo', 'hello']}")
          .ok();
      String order = "{'definition': 'hello', 'nodes': ['" + WEB + "']}";
      ann.send("POST /jobs", order).ok();
      ann.send(
              "POST /job-schedules",
              "{'name': 'yearly', 'cron': '0 3 1 6 *', 'job': " + order + "}")
          .ok();
    }
  }

  static void storeFacts(Inventory inventory, String node, String role) {
    apply(inventory, CommandType.REPLACE_FACTS, node, "'values': {'role': '" + role + "'}");
  }

  private static void fillInventory(Inventory inventory) {
    storeFacts(inventory, WEB, "new");
    storeFacts(inventory, WEB, "web");
    storeFacts(inventory, DB, "db");
    apply(
        inventory,
        CommandType.REPLACE_CATALOG,
        WEB,
        """
        'version': '1', 'edges': [], 'resources': [{'type': 'Host', 'title': 'www',
          'exported': true, 'tags': ['host'], 'parameters': {'ip': '192.0.2.1'}}]
        """);
    inventory.submitReport(Json.write(Reports.report(WEB, 1)), WEB, "production", "puppet");
  }

  private static void apply(Inventory inventory, CommandType type, String node, String fields) {
    Instant now = Instant.now();
    String payload =
        "{'certname': '%s', 'environment': 'production', 'producer_timestamp': '%s', %s}"
            .formatted(node, now, fields);
    inventory.submit(type.parse(type.version(), TestHiera.json(payload), now));
  }

  /** Reads it all back after a restore, what is encrypted too, and then writes to it. */
  static void assertRestored(Settings settings, Path home) {
    try (TestApi api = new TestApi(settings);
        TestServer ca = new TestServer(settings, home.resolve("restored")).startQuickly()) {
      assertThat(ca.state(WEB)).isEqualTo("signed");
      assertThat(ca.state(REVOKED)).isEqualTo("revoked");
      assertThat(ca.enrol("later.example.test").getIssuer().toString()).contains("Quick CA");

      Sender reader = api.user("reader", "*");
      assertInventory(api, reader);
      assertThat(reader.send("GET /users").items("name")).contains("ann", "bob");
      assertThat(reader.send("GET /teams/bob").ok().toString()).contains("nodes:read", "role");
      String hash = api.column("SELECT password_hash FROM account WHERE name = 'ann'").get(0);
      assertThat(Passwords.matches(PASSWORD, hash)).isTrue();
      assertThat(reader.send("GET /audit").items("action")).contains("backup.restore");

      var hiera = api.services.hiera().snapshots().current();
      assertThat(hiera.datum("common", "motd").value()).isEqualTo("Grüße");
      assertThat(hiera.datum("common", "db::password").value()).isEqualTo(SECRET);
      assertThat(api.services.inventory().secrets().current().registered().text(SECRET))
          .doesNotContain(SECRET);
      assertThat(reader.send("GET /groups/web").ok().at("/variables/tier").asInt()).isEqualTo(1);
      assertThat(reader.send("GET /external-data/" + WEB).ok().toString()).contains("r7");

      assertThat(reader.send("GET /job-schedules").items("name")).containsExactly("yearly");
      assertThat(reader.send("GET /jobs/1/runs").items("state")).containsExactly("lost");
      reader.send("POST /jobs", "{'definition': 'hello', 'nodes': ['" + DB + "']}").ok();
      assertEveryListAnswers(reader);
    }
  }

  private static void assertInventory(TestApi api, Sender reader) {
    Inventory inventory = api.services.inventory();
    JsonNode facts = inventory.findFacts(WEB).orElseThrow().values();
    assertThat(facts.path("role").asText()).isEqualTo("web");
    assertThat(inventory.exports().ofType("Host").get(0).resource().toString())
        .contains("192.0.2.1");
    assertThat(reader.send("GET /nodes/" + WEB + "/fact-changes").ok().toString()).contains("new");
    List<String> reports = reader.send("GET /reports").items("hash");
    assertThat(reports).hasSize(1);
    assertThat(reader.send("GET /reports/" + reports.get(0)).ok().toString())
        .contains("Applied in 1 s", "café");

    // A trigger keeps this count, and has to find its table under the schema's new name.
    storeFacts(inventory, "later.example.test", "web");
    assertThat(api.column("SELECT sum(nodes) FROM node_count")).containsExactly("3");
  }

  // Some want a parameter, or a feature that is off. None may fail on what is stored.
  private static void assertEveryListAnswers(Sender reader) {
    assertThat(Endpoints.all())
        .map(endpoint -> endpoint.route().method() + " " + endpoint.route().path())
        .filteredOn(line -> line.matches("GET [^{]*"))
        .isNotEmpty()
        .allSatisfy(line -> assertThat(reader.send(line).status()).as(line).isNotEqualTo(500));
  }
}
