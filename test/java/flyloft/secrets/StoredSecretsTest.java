package flyloft.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.archive.PayloadStore;
import flyloft.audit.Actor;
import flyloft.http.Client;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.CommandType;
import flyloft.inventory.Scrub.Counts;
import flyloft.query.Compilers;
import flyloft.query.NodeScope;
import flyloft.query.QueryRoutes;
import java.io.InputStream;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is stored, what people see of it, and what compiles get. */
class StoredSecretsTest {
  private static final String SECRET = "tango42foxtrot";
  private static final String OTHER = "8675309421";

  private static final List<String> QUERIES =
      Stream.concat(
              Stream.of(
                      """
                      nodes inventory factsets facts fact_contents fact_names fact_paths packages
                      package_inventory catalogs resources edges catalog_inputs catalog_changes
                      catalog_input_contents reports events environments"""
                          .split("\\s"))
                  .map(entity -> "[\"from\", \"" + entity + "\"]"),
              Stream.of(
                  "resources[certname] { title = 'tango42foxtrot' }",
                  "resources[title] { tag = 'tango42foxtrot' or title ~ 'redacted' }",
                  "resources[title, count()] { group by title order by title desc limit 2 }",
                  "inventory[certname] { facts.token ~ '^tango' and facts.uptime ~ 'trot$' }",
                  "nodes[certname] { events { new_value ~ '42' and latest_report? = true } }",
                  "fact_contents { path = ['nested', 'tango42foxtrot-a', 0] }",
                  "reports[count()] { configuration_version = 'v-8675309421' }"))
          .toList();

  @AutoClose
  private final Site site = new Site("secrets.compilers: [trusted]", "https://puppetdb.test:8081");

  private final Registry registry = new Registry(site.database, site.keyring);

  private void runFleet() {
    site.run("one", 0, SECRET);
    site.run("two", 0, OTHER);
    site.run("three", 0, "harmless");
  }

  private void register(String... values) {
    Stream.of(values).forEach(value -> registry.register(Actor.SYSTEM, value, ""));
  }

  private void assertHiddenButFromCompiles(List<String> truth) {
    assertThat(Dump.of(site.database)).contains("harmless").doesNotContain("tango", "trot", OTHER);
    assertThat(QUERIES.stream().map(site::seen).toList().toString()).doesNotContain(SECRET, OTHER);
    for (int place = 0; place < QUERIES.size(); place++) {
      assertThat(site.compiled(QUERIES.get(place)))
          .as(QUERIES.get(place))
          .isEqualTo(truth.get(place));
    }
    assertThat(site.inventory.findFacts("one").orElseThrow().values().path("token").asText())
        .isEqualTo(SECRET);
    assertThat(site.inventory.exports().ofType("Notify").toString()).contains(SECRET, OTHER);
  }

  @Test
  void aSecretFromAnotherServerHoldsForTheNextWrite() {
    runFleet();
    List<String> truth = QUERIES.stream().map(site::seen).toList();
    List.of("one", "two", "three").forEach(site.inventory::delete);
    site.database.run(
        db -> db.execute("TRUNCATE resource, edge_set, report_text, forwarding_queue"));

    register(SECRET, OTHER);
    runFleet();

    assertHiddenButFromCompiles(truth);
  }

  @Test
  void andForARunInWhichNothingElseChanged() {
    site.facts("one", 0, "{'values': {'uptime': 'low'}}");
    register(SECRET);
    site.facts("one", 1, "{'values': {'uptime': '" + SECRET + "'}}");

    assertThat(site.seen("facts[value] {}")).isEqualTo("[{\"value\":\"[redacted]\"}]");
  }

  @Test
  void aScrubDoesWhatItsPreviewCountsAndCanBeRepeated() {
    runFleet();
    List<String> truth = QUERIES.stream().map(site::seen).toList();
    String before = Dump.of(site.database);

    Counts preview = site.inventory.scrub().preview(Actor.SYSTEM, List.of(SECRET));
    assertThat(preview).isEqualTo(new Counts(1, 1, 2, 4, 1, 0, 1, 1, 0, 2));
    assertThat(Dump.of(site.database)).isEqualTo(before);

    register(SECRET);
    assertThat(site.inventory.scrub().run(Actor.SYSTEM)).isEqualTo(preview);
    register(OTHER, "+password =");
    site.inventory.scrub().run(Actor.SYSTEM);

    assertHiddenButFromCompiles(truth);
    assertThat(site.inventory.scrub().run(Actor.SYSTEM))
        .isEqualTo(new Counts(0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void historyIsRedactedAndNeverGivesACompileAMarker(boolean scrubbed) {
    register(scrubbed ? new String[0] : new String[] {SECRET, OTHER});
    site.run("one", 0, SECRET);
    site.run("one", 1, OTHER);
    site.run("one", 2, "harmless");
    register(SECRET, OTHER);
    if (scrubbed) {
      site.inventory.scrub().run(Actor.SYSTEM);
      assertThat(site.compiled("fact_changes {}")).contains(SECRET).doesNotContain("redacted");
    } else {
      assertThatThrownBy(() -> site.compiled("fact_changes {}"))
          .hasMessageContaining("exact answer");
    }

    assertThat(Dump.of(site.database)).doesNotContain(SECRET, OTHER);
    assertThat(site.compiled("catalog_changes {}")).contains(SECRET).doesNotContain("redacted");
    assertThat(site.compiled("inventory {}")).isEqualTo(site.seen("inventory {}"));
  }

  @Test
  void aLearnedSecretLeavesThePastAndOtherNodesFacts() {
    site.run("early", 0, SECRET);
    site.learn("one", SECRET);
    site.inventory.scrub().run(Actor.SYSTEM);
    site.run("one", 0, SECRET);
    site.run("two", 0, SECRET);

    assertThat(site.seen("inventory { certname = 'one' }")).doesNotContain(SECRET);
    assertThat(site.seen("inventory { certname = 'two' }")).doesNotContain("redacted");
    assertThat(site.seen("reports { certname = 'two' }")).doesNotContain(SECRET);
    assertThat(site.seen("reports { certname = 'early' }")).doesNotContain("redacted");
  }

  @Test
  void aCopyForAnotherPuppetDbIsValidAndCannotBeCollected() {
    register(SECRET, "plain-too");
    String resource = "{'type': 'Notify', 'title': '%s', 'tags': ['%1$s'], 'exported': %b}";
    site.send(
        CommandType.REPLACE_CATALOG,
        "one",
        0,
        "{'version': '1', 'resources': [%s, %s]}"
            .formatted(resource.formatted(SECRET, true), resource.formatted("plain-too", false)));

    byte[] copy = site.database.query(db -> PayloadStore.catalog(db, "one")).orElseThrow().json();

    assertThat(CommandType.REPLACE_CATALOG.parse(9, copy, Instant.EPOCH).payload().toString())
        .contains("\"[redacted]\"", "\"[redacted] (2)\"")
        .containsOnlyOnce("redacted_by_flyloft");
  }

  @Test
  void anotherPuppetServerGetsRealValuesOrARefusal() {
    register(SECRET);
    runFleet();

    assertThat(over("trusted", "certname = 'one'")).startsWith("200").contains(SECRET);
    assertThat(over("dashboard", "certname = 'one'")).contains("[redacted]").doesNotContain(SECRET);
    assertThat(over("compiler", "certname = 'three'")).startsWith("200").contains("harmless");
    for (String filter : List.of("certname = 'one'", "title = '" + SECRET + "'")) {
      assertThat(over("compiler", filter)).startsWith("403").contains("secrets.compilers");
    }
    Compilers compilers = new Compilers(site.settings, site.keyring);
    assertThat(List.of("trusted", "dashboard", "compiler"))
        .filteredOn(name -> compilers.includes(new Client(name, true, null, ""), site.database))
        .containsExactly("trusted", "compiler");
  }

  private String over(String certname, String filter) {
    Request request =
        new Request(
            "GET",
            "/pdb/query/v4",
            "include_total=true&query=" + URLEncoder.encode("resources { " + filter + " }", UTF_8),
            Map.of(),
            InputStream.nullInputStream(),
            new Client(certname, true, null, "127.0.0.1"));
    Response response =
        new QueryRoutes(site.api.services.queries(), new Compilers(site.settings, site.keyring))
            .handle(request, NodeScope.ALL);
    return response.status() + " " + new String(response.readBody(), UTF_8);
  }
}
