package flyloft.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class InventoryIT {
  private static final String NODE = "inventory.example.test";
  private static final String VICTIM = "victim.example.test";
  private static final String JSON = "application/json";
  private static final String FORM = "application/x-www-form-urlencoded";

  private static Sandbox sandbox;
  private static Caller node;

  @BeforeAll
  static void start() {
    sandbox = Sandboxes.flyloft();
    node = sandbox.node(NODE);
  }

  @Test
  void factsNodeAndReportAreAnsweredAsPuppetAnswersThem() {
    Call facts = Call.put(path("facts", NODE), JSON, factSet(NODE));
    Call report = Call.put(path("report", NODE), JSON, Reports.report(NODE, 1).toString());
    for (Call call : new Call[] {facts, Call.get(path("node", NODE)), report}) {
      long borrows = sandbox.borrows();
      Reply java = node.send(call).orThrow();
      assertThat(sandbox.borrows()).isEqualTo(borrows);

      Reply puppet =
          node.send(
              new Call(call.method(), call.target() + "&unknown=1", call.headers(), call.body()));

      assertThat(sandbox.borrows()).isEqualTo(borrows + 1);
      assertThat(java.json()).as("%s", call).isEqualTo(puppet.orThrow().json());
    }
    assertThat(
            sql(
                "SELECT status FROM report JOIN node ON id = node_id WHERE certname = '"
                    + NODE
                    + "'"))
        .contains("changed");
  }

  @Test
  void oneNodeCannotActAsAnother() {
    JsonNode facts = AgentCalls.facts(VICTIM);
    String report = Reports.report(VICTIM, 1).toString();
    Call theirs = AgentCalls.catalog(VICTIM, facts);

    assertThat(node.send(theirs).status()).isEqualTo(403);
    assertThat(sandbox.anonymous().send(theirs).status()).isEqualTo(403);
    assertThat(node.get(path("node", VICTIM)).status()).isEqualTo(403);
    assertThat(node.send(Call.put(path("facts", VICTIM), JSON, factSet(VICTIM))).status())
        .isEqualTo(403);
    assertThat(node.send(Call.put(path("report", VICTIM), JSON, report)).status()).isEqualTo(403);
    assertRefused(
        new Call("POST", path("catalog", NODE), theirs.headers(), theirs.body()),
        400,
        "wrong node");
    assertRefused(Call.put(path("facts", NODE), JSON, factSet(VICTIM)), 400, "wrong node");
    assertRefused(Call.put(path("report", NODE), JSON, report), 400, "wrong node");
    // Nor by way of a request that goes on to Puppet.
    assertThat(node.send(Call.put(path("facts", NODE) + "&x=1", JSON, factSet(VICTIM))).status())
        .isNotEqualTo(200);
    assertThat(
            node.send(
                    new Call(
                        "POST", path("catalog", NODE) + "&x=1", theirs.headers(), theirs.body()))
                .status())
        .isNotEqualTo(200);

    assertThat(sql("SELECT count(*) FROM node WHERE certname = '" + VICTIM + "'")).isEqualTo("0");
  }

  @Test
  void malformedBodiesAreRefusedByCause() {
    String facts = path("facts", NODE);
    String report = path("report", NODE);
    assertRefused(Call.put(facts, JSON, "{\"name\":"), 400, "not valid JSON");
    assertRefused(Call.put(facts, JSON, ""), 400, "not valid JSON");
    assertRefused(Call.put(facts, JSON, "null"), 400, "must be a JSON object");
    assertRefused(Call.put(facts, JSON, "{\"name\": \"" + NODE + "\"}"), 400, "'values'");
    assertRefused(Call.put(facts, JSON, "[".repeat(100_000)), 400, "nesting depth");
    assertRefused(Call.put(report, JSON, "[]"), 400, "must be an object");
    assertRefused(Call.put(report, JSON, "{\"host\": \"" + NODE + "\"}"), 400, "resource_statuses");
    assertRefused(
        Call.put(report, JSON, Reports.report(NODE, 1).put("time", 5).toString()), 400, "'time'");
    assertRefused(
        Call.put(report, JSON, "x").withHeader("Content-Encoding", "gzip"),
        400,
        "Content-Encoding");
    assertRefused(
        Call.post(path("catalog", NODE), FORM, "facts_format=application/json&facts=%257B"),
        400,
        "not valid JSON");
    assertRefused(Call.post(path("catalog", NODE), FORM, "facts=%257B"), 400, "facts_format");
    assertRefused(
        Call.post(path("catalog", NODE), FORM, "facts_format=xml&facts=1"), 400, "facts_format");
    assertRefused(
        Call.post(path("catalog", NODE), FORM, "a=1&".repeat(2000)), 400, "1000 parameters");
  }

  @Test
  void oversizedBodiesAreRefusedByTheirSetting() {
    String tooManyFacts = " ".repeat((16 << 20) + 1);
    assertRefused(Call.put(path("facts", NODE), JSON, tooManyFacts), 413, "max-facts-size");
    assertRefused(Call.post(path("catalog", NODE), FORM, tooManyFacts), 413, "max-facts-size");
    assertRefused(
        Call.put(path("report", NODE), JSON, tooManyFacts.repeat(4)), 413, "max-report-size");
  }

  private static void assertRefused(Call call, int status, String cause) {
    Reply reply = node.send(call);
    assertThat(reply.status()).as("%s", reply).isEqualTo(status);
    assertThat(reply.json().path("message").asText()).contains(cause);
  }

  private static String path(String route, String certname) {
    return "/puppet/v3/" + route + "/" + certname + "?environment=production";
  }

  private static String factSet(String certname) {
    return "{\"name\": \"%s\", \"values\": %s}".formatted(certname, AgentCalls.facts(certname));
  }

  private static String sql(String query) {
    return Outcome.run("psql", "-XAt", sandbox.env("DATABASE_URL"), "-c", query)
        .orThrow()
        .output()
        .strip();
  }
}
