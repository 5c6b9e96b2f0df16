package flyloft.endpoints;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.archive.Sample;
import flyloft.db.Cluster;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi.Answer;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Json;
import flyloft.inventory.CommandType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NodeEndpointsTest {
  private static final Instant NOW = Instant.now().truncatedTo(ChronoUnit.SECONDS);

  @AutoClose private final TestApi api = new TestApi();
  private final Sender admin = api.user("admin", "*");

  @BeforeEach
  void load() {
    facts("web1", 60, "{'role': 'web', 'os': {'family': 'Debian'}, 'nics': {'eth0.1': [9]}}");
    facts("web2", 60, "{'role': 'web', 'os': {'family': 'RedHat'}}");
    facts("db1", 60, "{'role': 'db', 'os': {'family': 'Debian'}}");
    catalog("web1", 60, "one", "two");
    catalog("db1", 60, "one");
    report("web1", 10, "changed");
    report("web1", 20, "failed");
    report("db1", 300, "failed");
    api.services
        .database()
        .run(
            db ->
                db.execute(
                    """
        INSERT INTO cached_catalog
        SELECT certname, name, '', name, now(), now() + interval '1 hour', ''
        FROM node, unnest(ARRAY['production', 'test']) AS name
        """));
  }

  private void send(CommandType type, String node, int minutesAgo, String fields) {
    String payload =
        "{'certname': '%s', 'environment': 'production', 'producer_timestamp': '@', %s}"
            .formatted(node, fields)
            .replace("@", NOW.minusSeconds(minutesAgo * 60L).toString())
            .replace('\'', '"');
    api.services.inventory().apply(type.parse(type.version(), payload.getBytes(UTF_8), NOW));
  }

  private void facts(String node, int minutesAgo, String values) {
    send(CommandType.REPLACE_FACTS, node, minutesAgo, "'values': " + values);
  }

  private void catalog(String node, int minutesAgo, String... titles) {
    String resource =
        "{'type': 'Notify', 'title': '%s', 'exported': false, 'tags': ['notify'], 'parameters': {}}";
    List<String> resources = Stream.of(titles).map(resource::formatted).toList();
    send(
        CommandType.REPLACE_CATALOG,
        node,
        minutesAgo,
        "'version': 'v%d', 'edges': [], 'resources': %s".formatted(minutesAgo, resources));
  }

  private void report(String node, int minutesAgo, String status) {
    Instant at = NOW.minusSeconds(minutesAgo * 60L);
    ObjectNode payload = Sample.report(node, at).payload().put("status", status);
    api.services.inventory().apply(CommandType.STORE_REPORT.parse(8, Json.write(payload), NOW));
  }

  /** One field of each item, read a page of one at a time. */
  private List<String> walk(String target, String field) {
    List<String> found = new ArrayList<>();
    String cursor = "";
    do {
      Answer page =
          admin.send("GET " + target + (target.contains("?") ? "&" : "?") + "limit=1" + cursor);
      found.addAll(page.items(field));
      cursor = page.json().hasNonNull("next") ? "&cursor=" + page.json().get("next").asText() : "";
    } while (!cursor.isEmpty() && found.size() < 100);
    return found;
  }

  private List<String> audited() {
    return api.column(
        "SELECT concat_ws(' ', actor, action, object) FROM audit WHERE action ~ '^(node|cache)' ORDER BY id");
  }

  @Test
  void nodesAreFilteredAndCounted() {
    assertThat(walk("/nodes", "name")).containsExactly("db1", "web1", "web2");
    assertThat(walk("/nodes?search=WEB&rule=os.family=Debian", "name")).containsExactly("web1");
    assertThat(walk("/nodes?status=unreported", "name")).containsExactly("db1", "web2");
    assertThat(walk("/nodes?environment=test", "name")).isEmpty();
    assertThat(admin.send("GET /node-counts?unreported_after=999999999y").ok())
        .hasToString(
            "{\"total\":3,\"failed\":1,\"changed\":1,\"noop\":0,\"unchanged\":0,\"unreported\":1}");
    admin.send("GET /nodes?rule=role").refused(400, "A rule is");
    admin.send("GET /nodes?cursor=AAAA").refused(400, "'cursor'");
  }

  @Test
  void factsTheirValuesAndTheirChanges() {
    facts("web2", 50, "{'role': 'db', 'new': 1}");
    facts("web2", 40, "{'role': 'web', 'new': 1}");

    assertThat(walk("/nodes/web2/facts", "value")).containsExactly("1", "web");
    assertThat(walk("/nodes/web2/fact-changes", "name"))
        .containsExactly("role", "new", "os", "role");
    assertThat(walk("/nodes/web2/fact-changes?search=role", "new_value"))
        .containsExactly("web", "db");
    assertThat(walk("/facts", "name")).containsExactly("new", "nics", "os", "role");
    assertThat(walk("/facts/role/values", "value")).containsExactly("db", "web");
    assertThat(walk("/facts/os.family/values", "nodes")).containsExactly("2");
    assertThat(walk("/facts/nics.%22eth0.1%22.0/values", "value")).containsExactly("9");
  }

  @Test
  void catalogsTheirResourcesAndTheirChanges() {
    catalog("web1", 50, "one", "three");
    catalog("web1", 40, "three", "four");

    assertThat(admin.send("GET /nodes/web1/catalog").ok().findValuesAsText("title"))
        .containsExactly("four", "three");
    admin.send("GET /nodes/web2/catalog").refused(404, "No catalog");
    assertThat(walk("/nodes/web1/catalog-changes", "version")).containsExactly("v40", "v50");
    assertThat(
            admin
                .send("GET /nodes/web1/catalog-changes")
                .ok()
                .at("/items/0/removed/0/title")
                .asText())
        .isEqualTo("one");
    assertThat(walk("/resources?type=notify&tag=Notify&exported=false", "title"))
        .containsExactly("one", "four", "three");
    assertThat(walk("/resources?title=one", "node")).containsExactly("db1");
  }

  @Test
  void reportsAndQueries() {
    assertThat(walk("/reports", "node")).containsExactly("web1", "web1", "db1");
    assertThat(walk("/reports?status=failed&since=" + NOW.minusSeconds(3600), "node"))
        .containsExactly("web1");
    JsonNode report = admin.send("GET /reports/" + walk("/reports?node=db1", "hash").get(0)).ok();

    assertThat(List.of("logs", "metrics", "events"))
        .allSatisfy(part -> assertThat(report.get(part)).isNotEmpty());
    admin.send("GET /reports/x'y").refused(404, "No information");
    assertThat(
            admin
                .send("POST /query", "{'query': 'nodes[count()] {}'}")
                .ok()
                .at("/rows/0/count")
                .asInt())
        .isEqualTo(3);
    admin.send("POST /query", "{'query': 'nothing {}'}").refused(400, "nothing");
  }

  @Test
  void aPreviewSaysWhatARuleReliesOn() {
    JsonNode byFact = admin.send("POST /rules/preview", "{'rule': 'role = web'}").ok();
    JsonNode byName = admin.send("POST /rules/preview", "{'rule': ['~', 'name', '1$']}").ok();

    assertThat(byFact.toString().replace('"', '\''))
        .endsWith(
            "'relies_on':['facts.role'],'trusted':false,'matches':2,'nodes':['web1','web2']}");
    assertThat(byName.toString().replace('"', '\''))
        .endsWith("'relies_on':['name'],'trusted':true,'matches':2,'nodes':['db1','web1']}");
  }

  @Test
  void aLimitedWriterReachesOnlyItsOwnNodes() {
    Sender ann =
        api.user(
            "ann",
            "nodes:write if role = web",
            "certificates:write if name ~ 1$",
            "cache:write if role = web");

    for (String node : List.of("db1", "none")) {
      String unknown = "No information is known about node " + node;
      ann.send("POST /nodes/" + node + "/deactivate").refused(404, unknown);
      ann.send("POST /nodes/" + node + "/decommission").refused(404, unknown);
      ann.send("DELETE /nodes/" + node).refused(404, unknown);
      ann.send("POST /cache/drop", "{'node': '" + node + "'}").refused(404, unknown);
    }
    ann.send("POST /nodes/web2/decommission").refused(404, "No information");
    api.user("bob", "nodes:write")
        .send("POST /nodes/web2/decommission")
        .refused(403, "certificates:write");
    ann.send("POST /nodes/web2/deactivate").ok();
    assertThat(walk("/nodes?state=inactive", "name")).containsExactly("web2");
    ann.send("DELETE /nodes/web2").ok();
    assertThat(ann.send("POST /nodes/web1/decommission").ok().get("removed"))
        .hasToString("[\"data\"]");

    assertThat(walk("/nodes?state=any", "name")).containsExactly("db1");
    assertThat(api.column("SELECT DISTINCT certname FROM cached_catalog")).containsExactly("db1");
    assertThat(audited())
        .containsExactly(
            "ann node.deactivate web2", "ann node.delete web2", "ann node.delete web1");
  }

  @Test
  void cachedCatalogsAreDroppedByNodeEnvironmentOrRule() {
    Sender ann = api.user("ann", "cache:write if role = web");

    ann.send("POST /cache/drop", "{}").refused(400, "or else 'all'");
    ann.send("POST /cache/drop", "{'rule': 'os.family = Debian'}").refused(403, "nodes:read");
    assertThat(ann.send("POST /cache/drop", "{'environment': 'test'}").ok().get("nodes").asInt())
        .isEqualTo(2);
    assertThat(walk("/cache", "node")).containsExactly("db1", "db1", "web1", "web2");
    admin.send("POST /cache/drop", "{'rule': 'os.family = RedHat'}").ok();
    assertThat(walk("/cache", "node")).containsExactly("db1", "db1", "web1");
    ann.send("POST /cache/drop", "{'all': true}").ok();
    assertThat(admin.send("POST /cache/drop", "{'node': 'db1'}").ok().get("catalogs").asInt())
        .isEqualTo(2);

    assertThat(walk("/cache", "node")).isEmpty();
    assertThat(audited()).hasSize(4).endsWith("admin cache.drop db1");
  }

  @Test
  void aDryRunNamesTheNodesAndDropsNothing() {
    Sender ann = api.user("ann", "cache:write if role = web");

    assertThat(ann.send("POST /cache/drop", "{'all': true, 'dry_run': true}").ok())
        .hasToString("{\"nodes\":2,\"catalogs\":4,\"names\":[\"web1\",\"web2\"],\"dry_run\":true}");
    ann.send("POST /cache/drop", "{'node': 'db1', 'dry_run': true}").refused(404, "db1");
    ann.send("POST /cache/drop", "{'dry_run': true}").refused(400, "or else 'all'");

    assertThat(walk("/cache", "node")).hasSize(6);
    assertThat(audited()).isEmpty();
  }

  @Test
  void aDropByQueryStaysWithinBothGrants() {
    Sender ann = api.user("ann", "cache:write if role = web", "nodes:read if name ~ 1$");
    String every = "{'query': 'nodes[certname] {}'}";

    api.user("bob", "cache:write").send("POST /cache/drop", every).refused(403, "nodes:read");
    ann.send("POST /cache/drop", "{'query': 'facts[name] {}'}").refused(400, "certname");
    ann.send("POST /cache/drop", "{'query': 'nodes {'}").refused(400, "");
    admin.send("POST /cache/drop", "{'query': 'nodes { deactivated is not null }'}").ok();
    assertThat(ann.send("POST /cache/drop", every).ok().get("names")).hasToString("[\"web1\"]");

    assertThat(walk("/cache", "node")).containsExactly("db1", "db1", "web2", "web2");
  }

  @Test
  void aDropsRuleRunsUnderTheTimeLimitOfQueries() {
    try (TestApi hasty = new TestApi(TestPostgres.settings("query.timeout: 1s"))) {
      Sender ann = hasty.user("ann", "*");
      String body = "{'rule': 'role = web'}";

      hasty
          .services
          .database()
          .inTransaction(
              tx -> {
                tx.execute("LOCK TABLE fact");
                tx.execute("SET LOCAL idle_in_transaction_session_timeout = '20s'");
                ann.send("POST /cache/drop", body).refused(500, "time limit");
              });
    }
    assertThat(admin.send("POST /cache/drop", "{'rule': 'role = none'}").ok().get("nodes").asInt())
        .isZero();
  }

  @Test
  void serversAreListed() {
    try (Cluster cluster = new Cluster(api.services.database(), "one", "1.0", () -> "key")) {
      assertThat(walk("/servers", "name")).containsExactly("one").hasSameSizeAs(cluster.servers());
    }
  }
}
