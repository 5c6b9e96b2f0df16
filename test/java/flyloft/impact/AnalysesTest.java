package flyloft.impact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.audit.Actor;
import flyloft.catalog.CatalogDiff;
import flyloft.catalog.CatalogDiff.ParameterChange;
import flyloft.catalog.CatalogDiff.ResourceChange;
import flyloft.catalog.Forecast;
import flyloft.catalog.Forecast.Verdict;
import flyloft.catalog.Scenario;
import flyloft.cli.TestCommands;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.impact.ImpactRun.Stage;
import flyloft.inventory.CommandType;
import flyloft.query.NodeScope;
import flyloft.secrets.Registry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs as they are stored, guarded and reported. {@link ImpactIT} has a server work on them. */
class AnalysesTest {
  private static final String BRANCH = "{'from': 'production', 'to': 'fix'}";

  @AutoClose private static final TestApi API = new TestApi();
  private static final Database DATABASE = API.services.database();
  private static final Sender ADMIN = API.user("admin", "*");
  private static final Sender ANN =
      API.user("ann", "impact:run if role = web", "nodes:read", "hiera:write");

  @TempDir private Path confd;

  @BeforeAll
  static void addNodes() {
    Instant now = Instant.now();
    for (String node : List.of("db1", "web1", "web2")) {
      String facts =
          """
          {"certname": "%s", "environment": "production", "producer_timestamp": "%s",
           "values": {"role": "%s"}}"""
              .formatted(node, now, node.replaceAll("\\d", ""));
      CommandType type = CommandType.REPLACE_FACTS;
      API.services.inventory().apply(type.parse(type.version(), facts.getBytes(UTF_8), now));
    }
  }

  @BeforeEach
  void forgetRuns() {
    DATABASE.run(db -> db.execute("DELETE FROM impact_run"));
  }

  private static long start(Sender sender, String body) {
    return sender.send("POST /impact", body).ok().path("id").asLong();
  }

  private static Scenario claimed() {
    RunStore.Claimed run = DATABASE.query(db -> RunStore.claim(db, "one")).orElseThrow();
    return new RunStore(API.services.keyring())
        .open(run)
        .appliedTo(API.services.hiera().snapshots().current(), API.services.classifier().tree(), 1);
  }

  private static Forecast forecast(Verdict verdict, String message, ResourceChange... changes) {
    CatalogDiff diff = new CatalogDiff(List.of(changes), false);
    return new Forecast(verdict, message, diff, List.of(), List.of(), List.of(), 1);
  }

  private static Forecast content(String before, String after) {
    var change = new ParameterChange("content", TextNode.valueOf(before), TextNode.valueOf(after));
    return forecast(
        Verdict.DIFFERS, "", new ResourceChange("changed", "File", "/a", false, List.of(change)));
  }

  /** Nodes that are not named come out unaffected. */
  private static long finished(Map<String, Forecast> forecasts) {
    long id = start(ADMIN, BRANCH);
    ResultStore store = new ResultStore(API.services.keyring(), id);
    Results results = new Results(DATABASE, store);
    for (ResultStore.Row row : DATABASE.query(db -> store.nodes(db, NodeScope.ALL))) {
      Forecast it = forecasts.getOrDefault(row.node().name(), forecast(Verdict.UNAFFECTED, ""));
      results.conclude(row.id(), Differences.outcome(it), 1, Differences.findings(it));
    }
    DATABASE.run(db -> RunStore.end(db, id, Stage.FINISHED, null));
    return id;
  }

  private String command(Object... arguments) throws IOException {
    Settings settings = API.services.settings();
    Files.writeString(
        confd.resolve("flyloft.conf"),
        "flyloft { data-dir: \"%s\", database { url: \"%s\", user: flyloft, password: \"%s\", schema: %s } }"
            .formatted(
                Stream.of("data-dir", "database.url", "database.password", "database.schema")
                    .map(settings::text)
                    .toArray()));
    return TestCommands.run(
        Stream.of(Stream.of("impact"), Stream.of(arguments), Stream.of("--config", confd))
            .flatMap(words -> words.map(Object::toString))
            .toArray(String[]::new));
  }

  @Test
  void aLimitedCallerHasOnlyTheirOwnRunsAndNodes() {
    long others = start(ADMIN, BRANCH);
    long own = start(ANN, BRANCH);

    assertThat(ANN.send("GET /impact").items("id")).containsExactly("" + own);
    assertThat(ADMIN.send("GET /impact").items("nodes")).containsExactly("2", "3");
    assertThat(ANN.send("GET /impact/" + own + "/report").ok().toString()).doesNotContain("db1");
    ANN.send("GET /impact/" + others + "/report").refused(404, "no analysis");
    ANN.send("GET /impact/" + others + "/text").refused(404, "no analysis");
    ANN.send("POST /impact/" + others + "/cancel").refused(404, "no analysis");
    ANN.send("POST /impact", BRANCH.replace("}", ", 'nodes': ['db1']}")).refused(404, "db1");
    API.user("bob", "impact:run").send("POST /impact", BRANCH).refused(403, "nodes:read");
  }

  @Test
  void filtersNarrowItAndAMistakeIsNamed() {
    for (String filter :
        List.of(
            "'rule': 'role = db'", "'nodes': ['db1']", "'query': 'nodes[certname] { limit 1 }'")) {
      String body = BRANCH.replace("}", ", " + filter + "}");
      assertThat(ADMIN.send("POST /impact", body).ok().path("nodes").asInt()).isOne();
    }
    ADMIN.send("POST /impact", "{}").refused(400, "Give a change");
    ADMIN.send("POST /impact", "{'to': 'fix'}").refused(400, "'from'");
    ADMIN.send("POST /impact", "{'from': 'production', 'to': 'my-fix'}").refused(400, "my_fix");
    ADMIN.send("POST /impact", "{'from': 'prod', 'to': 'fix'}").refused(400, "no active node");
    ADMIN.send("POST /impact", "{'groups': [{'group': 'none'}]}").refused(404, "none");
  }

  @Test
  void aRunIsClaimedOnceAndCanBeCancelled() {
    long id = start(ANN, BRANCH);
    assertThat(claimed().to()).isEqualTo("fix");
    assertThat(DATABASE.query(db -> RunStore.claim(db, "two")).isEmpty()).isTrue();

    JsonNode run = ANN.send("POST /impact/" + id + "/cancel").ok();

    assertThat(run.path("state").asText()).isEqualTo("cancelled");
    assertThat(DATABASE.<Boolean>query(db -> RunStore.keepAlive(db, id))).isFalse();
    assertThat(API.column("SELECT change FROM impact_run")).containsOnlyNulls();
    assertThat(
            API.column(
                "SELECT actor || ' ' || action FROM audit WHERE object = '"
                    + id
                    + "' AND action ~ 'impact' ORDER BY id"))
        .containsExactly("ann impact.start", "ann impact.cancel");
  }

  @Test
  void theQueueIsBoundedAndAbandonedRunsEnd() {
    Stream.generate(() -> start(ADMIN, BRANCH)).limit(20).forEach(id -> {});
    ADMIN.send("POST /impact", BRANCH).refused(429, "cancel one");
    assertThat(claimed().move()).isFalse();

    DATABASE.run(db -> db.execute("UPDATE impact_run SET seen_at = now() - interval '3 minutes'"));
    DATABASE.run(db -> RunStore.sweep(db, Duration.ofHours(1)));

    assertThat(API.column("SELECT error FROM impact_run WHERE state = 'FAILED'"))
        .containsExactly("Its server went away");
  }

  @Test
  void aProposalTakesTheRightToMakeItAndSavesNothing() {
    String groups =
        "{'groups': [{'group': 'g', 'add': true, 'rule': 'role = web', 'variables': {'a': 1}}]}";
    String hiera = "{'hiera': {'set': [{'level': 'common', 'key': 'k', 'value': [1, null]}]}}";

    ANN.send("POST /impact", groups).refused(403, "groups:write");
    API.user("cy", "impact:run", "nodes:read")
        .send("POST /impact", hiera)
        .refused(403, "hiera:write");
    start(ADMIN, groups);
    start(ANN, hiera);

    Scenario regrouped = claimed();
    assertThat(regrouped.groups().named("g").content().variables()).hasToString("{\"a\":1}");
    assertThat(regrouped.savedGroups().all()).hasSize(1);
    Scenario edited = claimed();
    assertThat(edited.hiera().datum("common", "k").value()).hasToString("[1, null]");
    assertThat(edited.savedHiera().entry("k")).isNull();
  }

  @Test
  void aProposalIsNoWayToASecret() {
    String set = "{'hiera': {'set': [{'level': 'common', 'key': '%s', 'value': '%s'}]}}";
    ADMIN
        .send("PUT /hiera/secret", "{'level': 'common', 'key': 'pin', 'value': 'open-sesame'}")
        .ok();

    ANN.send("POST /impact", set.formatted("motd", "%{db::pin}")).refused(403, "interpolate");
    ANN.send("POST /impact", set.formatted("motd", "%{lookup(\\'pin\\')}"))
        .refused(403, "interpolate");
    start(ANN, set.formatted("pin", "open-sesame"));
    start(ANN, set.formatted("motd", "%{facts.os.family}"));

    assertThat(claimed().hiera().datum("common", "pin").value()).isNotEqualTo("open-sesame");
    assertThat(API.column("SELECT details FROM audit").toString()).doesNotContain("sesame");
  }

  @Test
  void equalChangesAreOneGroupAndLaterSecretsAreRedacted() throws IOException {
    long id =
        finished(
            Map.of(
                "web1", content("web1\nold\n", "web1\nlater-a-secret\n"),
                "web2", content("web2\nold\n", "web2\nlater-a-secret\n"),
                "db1", forecast(Verdict.FAILS, "```\n# \033[2J")));
    new Registry(DATABASE, API.services.keyring()).register(Actor.SYSTEM, "later-a-secret", "x");

    assertThat(command("--run", id))
        .isEqualTo(
            """
            5 Impact of fix on production (analysis %d)
            3 nodes: 1 would fail to compile, 2 would get another catalog. 3 compiles.

            == Compile failures

            1 node: db1
              ! ```\\n# \\u001b[2J

            == Catalog changes

            2 nodes: web1, web2
              ~ File[/a]
                  content:
              -     old
              +     [redacted]
            """
                .formatted(id));
    assertThat(command("--run", id, "--format", "markdown"))
        .contains("````diff\n# 1 node: db1\n! ```\\n# \\u001b[2J\n````\n");
    assertThat(command("--run", id, "--json")).contains("\"outcome\" : \"failed\"");
  }

  @Test
  void theExitStatusIsTheWorstThatCounts() throws IOException {
    long changed = finished(Map.of("db1", content("a", "b")));
    long unknown =
        finished(Map.of("db1", content("a", "b"), "web1", forecast(Verdict.UNKNOWN, "x")));
    long cancelled = start(ADMIN, BRANCH);

    assertThat(command("cancel", cancelled)).startsWith("0 ");
    assertThat(command("--run", finished(Map.of()))).startsWith("0 ");
    assertThat(command("--run", cancelled)).startsWith("1 ").contains("Incomplete (cancelled)");
    assertThat(command("--to", "fix")).startsWith("2 ");
    assertThat(command("--run", changed)).startsWith("3 ").contains("+   content => \"b\"");
    assertThat(command("--run", changed, "--fail-on", "unknown")).startsWith("0 ");
    assertThat(command("--run", unknown)).startsWith("4 ");
    assertThat(command("--run", unknown, "--fail-on", "failure")).startsWith("0 ");
    assertThat(command("--from", "production", "--to", "fix"))
        .startsWith("1 Error: No server is up");
  }
}
