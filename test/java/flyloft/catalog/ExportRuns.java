package flyloft.catalog;

import static flyloft.catalog.Scratch.show;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What PuppetDB's termini do for a compile, on a server that has neither them nor PuppetDB. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ExportRuns {
  private Sandbox sandbox;

  abstract Sandbox sandbox();

  @BeforeAll
  void start() {
    sandbox = sandbox();
  }

  @Test
  void catalogsAreStoredAndCollectedAsWithTheStockTerminus() throws IOException {
    assertThat(ExportsTranscript.of(sandbox))
        .containsExactlyElementsOf(Files.readAllLines(ExportsTranscript.RECORDED));
  }

  @Test
  void oneAgentCollectsWhatAnotherExportsUntilThatIsDeactivated(@TempDir Path shared)
      throws IOException {
    String giver = "giver.example.test";
    String taker = "taker.example.test";
    String site =
        """
        node 'giver.example.test' {
          @@file {
            default: tag => 'gift';
            '%1$s/secret': content => Sensitive("${facts['word']}-unspoken");
            '%1$s/deferred': content => Deferred('join', [['made', 'here'], ' ']);
            '%1$s/binary': content => Binary('AP8=');
          }
        }
        node 'taker.example.test' {
          file { '%1$s': ensure => directory, recurse => true, purge => true }
          File <<| tag == 'gift' |>>
        }
        """;
    String environment = new Scratch(sandbox, site.formatted(shared)).environment;
    Scratch bystander = new Scratch(sandbox, "File <<| tag == 'other' |>> " + show("1"));
    bystander.assertMissThenHit("new", "1");

    run(giver, environment, Map.of("word", "first"), "miss; reason=new");
    assertThat(shared).isEmptyDirectory();
    run(taker, environment, Map.of(), "miss; reason=new");
    assertThat(shared.resolve("deferred")).hasContent("made here");
    assertThat(shared.resolve("binary")).hasBinaryContent(new byte[] {0, -1});

    Files.delete(shared.resolve("secret"));
    run(taker, environment, Map.of(), "hit");
    assertThat(shared.resolve("secret")).hasContent("first-unspoken");
    String dump = Outcome.run("pg_dump", sandbox.env("DATABASE_URL")).orThrow().output();
    assertThat(dump.contains(shared + "/secret")).isTrue();
    assertThat(dump.contains("-unspoken") || dump.contains("2d756e73706f6b656e")).isFalse();

    assertThat(puppetNode("deactivate", giver)).contains("Deactivated " + giver);
    run(taker, environment, Map.of(), "miss; reason=exports");
    assertThat(shared).isEmptyDirectory();
    bystander.assertHit("1");
  }

  @Test
  void aHitStoresItsCatalogAsACompileWouldAndBringsItsExportsBack() {
    Scratch exporter =
        new Scratch(
            sandbox,
            "returning.example.test",
            "@@notify { 'shown': message => 'back', tag => 'returning' }");
    Scratch collector = new Scratch(sandbox, "Notify <<| tag == 'returning' |>>");
    exporter.ask().orThrow();
    collector.assertMissThenHit("new", "back");
    JsonNode before = stored("catalogs/" + exporter.node);

    assertThat(puppetNode("clean", exporter.node, "never-seen.example.test"))
        .contains("Deactivated " + exporter.node);
    assertThat(puppetNode("status", exporter.node)).containsPattern("state: +deactivated");
    assertThat(collector.ask().orThrow().text()).doesNotContain("shown");

    UUID transaction = UUID.randomUUID();
    Reply hit =
        sandbox
            .node(exporter.node)
            .send(
                AgentCalls.catalog(
                    exporter.node, exporter.facts, exporter.environment, transaction));

    assertThat(hit.cacheVerdict()).isEqualTo("hit");
    JsonNode after = stored("catalogs/" + exporter.node);
    assertThat(after.path("transaction_uuid").asText()).isEqualTo(transaction.toString());
    assertThat(after.path("catalog_uuid")).isEqualTo(hit.json().path("catalog_uuid"));
    assertThat(after.path("producer_timestamp").asText())
        .isGreaterThan(before.path("producer_timestamp").asText());
    assertThat(after.path("hash")).isEqualTo(before.path("hash"));
    collector.assertMissThenHit("exports", "back");

    // Another environment's compile replaces the stored catalog, and a hit restores it.
    new Scratch(sandbox, exporter.node, "").ask().orThrow();
    assertThat(collector.ask().orThrow().text()).doesNotContain("shown");
    assertThat(exporter.ask().cacheVerdict()).isEqualTo("hit");
    collector.assertMissThenHit("exports", "back");
  }

  @Test
  void aQueryIsAnInputAndSeesTheFactsOfItsOwnRequest() {
    String query = "facts[value] { name = \"shade\" order by certname }";
    Scratch asker =
        new Scratch(
            sandbox,
            "asker.example.test",
            show("puppetdb_query('" + query + "').map |$r| { $r['value'] }"));
    Scratch other = new Scratch(sandbox, "other-shade.example.test", "");
    asker.assertMissThenHit("new", "[]");

    other.facts.put("shade", "teal");
    other.ask().orThrow();
    asker.assertMissThenHit("query", "['teal']");
    other.facts.put("unrelated", 1);
    other.ask().orThrow();
    asker.assertHit("['teal']");

    asker.facts.put("shade", "plum");
    asker.assertMissThenHit("query", "['plum', 'teal']");
  }

  @Test
  void aBadQueryFailsTheCompileAndSaysWhere() {
    Reply reply = new Scratch(sandbox, "\n" + show("puppetdb_query('nodes { colour = 1 }')")).ask();

    assertThat(reply.status()).isEqualTo(500);
    assertThat(reply.text()).contains("colour", "site.pp, line: 2");
  }

  @Test
  void v4UsesStoredTrustedFactsAndSavesOnlyWhenAsked() {
    Scratch scratch =
        new Scratch(
            sandbox,
            "fourth.example.test",
            show("[$trusted['certname'], $facts['hue'], $settings::storeconfigs]"));
    scratch.facts.put("hue", "red");
    scratch.ask().orThrow();
    String given =
        "\"facts\": {\"values\": {\"hue\": \"blue\"}}, \"trusted_facts\": {\"values\": {\"certname\": \"told\"}},";

    assertThat(v4(scratch, given, false)).contains("['told', 'blue', true]");
    assertThat(v4(scratch, "", false)).contains("['fourth.example.test', 'red', true]");
    assertThat(stored("catalogs/" + scratch.node).toString()).contains("'red'");

    v4(scratch, given, true);
    assertThat(v4(scratch, "", false)).contains("['told', 'blue', true]");
    assertThat(stored("catalogs/" + scratch.node).toString()).contains("'blue'");
  }

  private void run(String node, String environment, Map<String, String> facts, String verdict) {
    Outcome run = sandbox.agent(node, facts, "--environment", environment);
    assertThat(run.status()).as("%s", run).isIn(0, 2);
    assertThat(sandbox.lastCacheVerdict(node)).isEqualTo(verdict);
  }

  private String puppetNode(String... arguments) {
    return sandbox.demo("node", arguments).orThrow().output();
  }

  private String v4(Scratch scratch, String more, boolean persist) {
    return sandbox.admin().send(scratch.v4(more, persist)).orThrow().text();
  }

  JsonNode stored(String path) {
    return sandbox.admin().get("/pdb/query/v4/" + path).orThrow().json();
  }
}
