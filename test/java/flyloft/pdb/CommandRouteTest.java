package flyloft.pdb;

import static flyloft.pdb.PdbCalls.JSON;
import static flyloft.pdb.PdbCalls.command;
import static flyloft.pdb.PdbCalls.facts;
import static flyloft.pdb.PdbCalls.factsPayload;
import static flyloft.pdb.PdbCalls.withParameter;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.bench.Fleet;
import flyloft.db.TestPostgres;
import flyloft.http.Gzip;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CommandRouteTest {
  private static final Instant NOW = Instant.now();

  @AutoClose
  private final TestApi pdb = new TestApi(TestPostgres.settings("puppetdb.max-command-size: 1MiB"));

  private static String wrapped(String payload) {
    return "{\"payload\": %s, \"command\": \"replace facts\", \"version\": 5}".formatted(payload);
  }

  private static Call gzipped(Call call) {
    return call.withBody(JSON, Gzip.compress(call.body())).withHeader("Content-Encoding", "gzip");
  }

  private static void assertRefused(Reply reply, int status, String cause) {
    assertThat(reply.status()).as(reply.toString()).isEqualTo(status);
    assertThat(reply.json().path("error").asText()).contains(cause);
  }

  @Test
  void anAcknowledgedCommandIsStored() {
    Reply reply = pdb.send(gzipped(withParameter(facts("packed", "{\"a\": 1}"), "checksum=0")));

    assertThat(reply.text()).matches("\\{\"uuid\":\"[0-9a-f-]{36}\"}");
    assertThat(pdb.factNames("packed")).containsExactly("a");
  }

  @Test
  void theOlderFormCarriesAllInItsBody() {
    String body = wrapped(factsPayload("older", NOW, "{\"café\": {\"payload\": \"}\"}, \"b\": 1}"));

    pdb.send(Call.post("/pdb/cmd/v1", JSON, body)).orThrow();
    assertThat(pdb.factNames("older")).containsExactly("café", "b");

    pdb.send(Call.of("POST", "/pdb/cmd/v1/").withBody(JSON, body.getBytes(ISO_8859_1))).orThrow();
    assertThat(pdb.factNames("older")).containsExactly("caf\ufffd", "b");
  }

  @Test
  void aClientThatWaitsIsToldOfCompletion() {
    JsonNode answer =
        pdb.send(withParameter(facts("waited", "{}"), "secondsToWaitForCompletion=2.5")).json();

    assertThat(answer.get("processed").booleanValue()).isTrue();
    assertThat(answer.get("timed_out").booleanValue()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"4, 6, 5", "4, 7, 6", "5, 8, 7", "5, 9, 8"})
  void everyWireVersionIsTaken(int factsVersion, int catalogVersion, int reportVersion) {
    Fleet fleet = new Fleet(1, 10, NOW);
    String node = fleet.certname(catalogVersion);
    ObjectNode facts = fleet.facts(catalogVersion, 0);
    ObjectNode catalog = fleet.catalog(catalogVersion, 0);
    ObjectNode report = fleet.report(catalogVersion, 0);
    facts.remove(factsVersion < 5 ? List.of("producer") : List.of());
    catalog.remove(catalogVersion < 9 ? List.of("producer", "job_id") : List.of());
    catalog.remove(catalogVersion < 8 ? List.of("catalog_uuid") : List.of());
    catalog.remove(catalogVersion < 7 ? List.of("code_id") : List.of());
    report.remove(reportVersion < 8 ? List.of("producer", "noop_pending", "job_id") : List.of());
    report.remove(reportVersion < 7 ? List.of("catalog_uuid", "code_id") : List.of());
    if (reportVersion < 6) {
      ArrayNode events = report.putArray("resource_events");
      for (JsonNode resource : report.remove("resources")) {
        for (JsonNode event : resource.path("events")) {
          ObjectNode flat = events.addObject().setAll((ObjectNode) resource);
          flat.<ObjectNode>setAll((ObjectNode) event).remove(List.of("events", "skipped"));
        }
      }
    }

    pdb.send(command("replace+facts", factsVersion, node, facts.toString())).orThrow();
    pdb.send(command("replace%20catalog", catalogVersion, node, catalog.toString())).orThrow();
    pdb.send(command("store_report", reportVersion, node, report.toString())).orThrow();

    assertThat(pdb.factNames(node)).contains("os", "role");
    String stored =
        "SELECT catalog_resource_count || report_status FROM node WHERE certname = '%s'";
    assertThat(pdb.column(stored.formatted(node)))
        .containsExactly(catalog.get("resources").size() + report.get("status").asText());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          command=replace_facts&version=5                       | lacks its parameter 'certname'
          command=replace_facts&certname=bad                    | lacks its parameter 'version'
          command=replace_facts&certname=bad&version=x          | must be a whole number, not 'x'
          command=replace_facts&certname=bad&version=3          | has the versions 4 to 5, not 3
          command=drop_facts&certname=bad&version=5             | There is no command 'drop_facts'
          command=replace_facts&certname=other&version=5        | the payload is for 'bad'
          command=replace_facts&certname=bad&version=5&colour=1 | There is no parameter 'colour'
          command=replace_facts&certname=bad&version=5&version=5 | 'version' is given more than once
          command=store_report&certname=bad&version=8           | 'report_format'
          command=replace_facts&certname=bad&version=5&secondsToWaitForCompletion=x | must be a number
          ""                                                    | as URL parameters
          """)
  void aBadCommandIsRefusedByNameAndStoresNothing(String query, String cause) {
    Call call = Call.post("/pdb/cmd/v1?" + query, JSON, factsPayload("bad", NOW, "{}"));

    assertRefused(pdb.send(call), 400, cause);
    assertThat(pdb.column("SELECT certname FROM node")).doesNotContain("bad", "other");
  }

  @Test
  void aBodyThatCannotBeReadIsRefused() {
    Call call = facts("unread", "{}");

    assertRefused(pdb.send(call.withHeader("Content-Type", "text/pson")), 415, "text/pson");
    assertRefused(pdb.send(call.withHeader("Content-Encoding", "br")), 415, "gzip or identity");
    assertRefused(pdb.send(call.withHeader("Content-Encoding", "gzip")), 400, "not valid gzip");
    assertRefused(pdb.get(call.target()), 405, "POST");
  }

  @Test
  void theLimitHoldsBeforeAndAfterExpansion() {
    Call large = facts("large", "{\"a\": \"" + "x".repeat(1 << 20) + "\"}");

    assertRefused(pdb.send(large), 413, "flyloft.puppetdb.max-command-size");
    assertRefused(pdb.send(gzipped(large)), 413, "once expanded");
  }

  @Test
  void aNumberPastTheLimitIsNamedInBothForms() {
    String values = "{\"serial\": " + "9".repeat(2000) + "}";
    String body = wrapped(factsPayload("huge", NOW, values));

    assertRefused(pdb.send(facts("huge", values)), 400, "/values/serial");
    assertRefused(pdb.send(Call.post("/pdb/cmd/v1", JSON, body)), 400, "/values/serial");
  }

  @Test
  void aDamagedCommandIsStoredOrRefusedButNeverAFailure() {
    Random random = new Random(4);
    byte[] whole =
        wrapped(factsPayload("fuzzed", NOW, "{\"a\": [1, {\"b\": null}]}")).getBytes(UTF_8);
    byte[] likely = "{}[]\",:\\0 \0\u00ff".getBytes(ISO_8859_1);
    for (int round = 0; round < 500; round++) {
      byte[] body = whole.clone();
      for (int changes = random.nextInt(1, 4); changes > 0; changes--) {
        body[random.nextInt(body.length)] = likely[random.nextInt(likely.length)];
      }

      Reply reply = pdb.send(Call.of("POST", "/pdb/cmd/v1").withBody(JSON, body));

      assertThat(reply.status()).as(new String(body, UTF_8)).isIn(200, 400);
    }
  }
}
