package flyloft.query.differential;

import static flyloft.access.Permission.CACHE_READ;
import static flyloft.access.Permission.NODES_READ;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.access.Caller;
import flyloft.api.Endpoint;
import flyloft.api.Route;
import flyloft.audit.Actor;
import flyloft.compliance.Estate;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.TestPostgres;
import flyloft.endpoints.Endpoints;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestUsers;
import flyloft.forwarding.Forwarding;
import flyloft.host.PuppetDbApi;
import flyloft.http.Client;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.Inventory;
import flyloft.inventory.InventorySettings;
import flyloft.inventory.Retention;
import flyloft.inventory.RetentionSettings;
import flyloft.pdb.Entrance;
import flyloft.puppet.PuppetSettings;
import java.io.ByteArrayInputStream;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever a limited user asks is answered as by a database that never had the other nodes. */
class LimitedUserTest {
  private static final long SEED = Long.getLong("seed", 5);
  private static final int GENERATED = 300;
  private static final List<String> PROBED =
      List.of("web1", "web2", "db1", "gone", "report-only", "none");

  // Each fails only once a row reaches it, unless the engine sees to it sooner.
  private static final List<String> BAD_REGEXES =
      List.of(
          "nodes { certname = '@' and facts_environment ~ '(' }",
          "facts { certname = '@' and value ~ '(' }",
          "resources { certname = '@' and tags ~ '(' }",
          "inventory { certname = '@' and facts.role ~ '(' }",
          "inventory { certname = '@' and facts.os.match(\"(\") = 'x' }",
          "fact_contents { certname = '@' and path ~> ['os', '('] }",
          "events { certname = '@' and message ~ '(' }");

  private static final List<String> FLEET_READS =
      List.of(
          "/nodes",
          "/nodes?state=any&limit=2",
          "/nodes?state=inactive",
          "/nodes?rule=role=db",
          "/nodes?search=web&environment=staging",
          "/node-counts?state=any&unreported_after=99y",
          "/node-table?facts=os.family&facts=role&sort=-facts.role&limit=2",
          "/node-table?sort=status&state=any",
          "/failures?unreported_after=99y",
          "/report-counts",
          "/fact-examples?limit=1000",
          "/facts",
          "/facts?rule=role!=web",
          "/facts/os.family/values",
          "/facts/uptime/values?limit=1",
          "/resources?limit=1000",
          "/resources?exported=true",
          "/reports",
          "/reports?status=failed&limit=1",
          "/compliance/summary",
          "/compliance/trend?days=2",
          "/compliance/nodes",
          "/compliance/scans",
          "/compliance/controls",
          "/compliance/results?status=fail",
          "/patching/summary",
          "/patching/trend",
          "/patching/nodes",
          "/patching/packages",
          "/patching/results",
          "/cache",
          "/cache/mismatches",
          "/cache/mismatches/1",
          "/cache?rule=role=db");

  private static final List<String> NODE_READS =
      List.of(
          "/nodes/@",
          "/nodes/@/facts",
          "/nodes/@/fact-changes",
          "/nodes/@/catalog",
          "/nodes/@/catalog-changes",
          "/compliance/results?node=@",
          "/patching/nodes/@/updates",
          "/cache/nodes/@",
          "/resources?node=@",
          "/reports?node=@");

  private final Site site = new Site();
  private final Settings settings = TestPostgres.settings(Site.RETENTION);
  @AutoClose private final TestApi api = new TestApi(settings);
  private final Database database = api.services.database();
  private final PuppetSettings puppet =
      new PuppetSettings(Map.of("certname", "puppet"), Set.of(), Map.of(), Map.of(), "test");

  @AutoClose
  private final PuppetDbApi pdb =
      new PuppetDbApi(
          settings,
          puppet,
          Map.of(),
          database,
          api.services.keyring(),
          api.services.inventory(),
          api.services.queries(),
          new Forwarding(settings, database, puppet));

  /** The members are written out, so that they do not come from the code under test. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          1; ["and", ["=", ["fact", "role"], "web"], ["~", "name", "^web[12][.]"]]; web1|web2
          2; ["not", ["~", "name", "^(web[12][.]|db2|odd|facts)"]]; (?!web[12][.]|db2|odd|facts).*
          3; ["=", ["fact", "role"], "no such role"]; nobody
          """)
  void otherNodesLeaveNoTrace(int number, String rule, String members) {
    String limited =
        TestUsers.add(
            settings, database, "limited", "nodes:read if " + rule, "cache:read if " + rule);
    String unlimited = TestUsers.add(settings, database, "unlimited", "nodes:read", "cache:read");
    load(".*");
    List<Question> questions = questions(SEED + number);
    List<String> reads = reads();
    Map<String, Object> seen = answers(limited, questions, reads);

    load("(" + members + ")[.]example[.]test");
    Map<String, Object> wanted = answers(unlimited, questions, reads);

    assertThat(
            wanted.keySet().stream()
                .filter(asked -> !wanted.get(asked).equals(seen.get(asked)))
                .limit(10)
                .map(
                    asked ->
                        "%s%n- %.500s%n+ %.500s"
                            .formatted(asked, wanted.get(asked), seen.get(asked))))
        .isEmpty();
    assertThat(seen.get("/nodes").toString()).startsWith("Answer[head=200");
  }

  @Test
  void everyEndpointThatReadsNodesIsTried() {
    load("web1.*");
    List<String> tried =
        reads().stream().map(read -> read.replaceFirst("^(\\S+ [^? ]+).*", "$1")).toList();

    assertThat(Endpoints.all().stream().map(Endpoint::route))
        .filteredOn(Route::limitable)
        .filteredOn(route -> route.permission() == NODES_READ || route.permission() == CACHE_READ)
        .allSatisfy(
            route ->
                assertThat(tried)
                    .anyMatch(
                        read ->
                            read.matches(
                                route.method()
                                    + " "
                                    + route.path().replaceAll("\\{\\w+}", "[^/]+"))));
  }

  /** Begins afresh but for the users and the keys, from which hashes come. */
  private void load(String certnames) {
    database.run(
        db ->
            db.execute(
                """
        TRUNCATE node, node_count, environment, producer, resource, catalog_resource, edge_set,
          report, report_text,
          report_count, event, fact_change, catalog_change, cached_catalog, compliance_scan,
          patch_result RESTART IDENTITY CASCADE
        """));
    Clock clock = Clock.fixed(Site.receivedAt(0), ZoneOffset.UTC);
    Inventory inventory =
        new Inventory(InventorySettings.from(settings), database, api.services.keyring(), clock);
    site.steps().stream()
        .map(Site.Step::parse)
        .filter(command -> command.certname().matches(certnames))
        .forEach(inventory::apply);
    new Retention(RetentionSettings.from(settings), database, clock).sweep();
    database.run(
        db ->
            db.execute(
                """
        INSERT INTO cached_catalog SELECT certname, '', '', 'production', '2025-01-01', '2999-01-01', ''
        FROM node
        """));
    addResults();
  }

  private void addResults() {
    for (String node : api.column("SELECT certname FROM node ORDER BY certname")) {
      api.services
          .compliance()
          .addScans(
              Caller.unlimited(Actor.SYSTEM),
              Estate.batch("trivy", Site.receivedAt(0), node + " CVE-1 fail high"));
    }
    Estate.sql(
        api,
        """
        INSERT INTO fact SELECT id, 'patchbot',
          '{"available": 1, "security": 1, "packages": [{"name": "sed"}]}'
        FROM node WHERE facts_received_at IS NOT NULL;
        INSERT INTO patch_day SELECT current_date - 2, id, 1, 1, 'SECURITY', 'UNKNOWN' FROM node;
        INSERT INTO patch_result
          (received_at, failed, rebooting, reboot, certname, applied, message, packages)
        SELECT '2025-01-01', false, false, 'UNKNOWN', certname, 'all', '', '[]' FROM node;
        """);
  }

  private List<Question> questions(long seed) {
    Corpus corpus = new Corpus(site);
    Stream<String> lines =
        Stream.of(
                Stream.of("/nodes"),
                Stream.generate(new Generator(seed)::next).distinct().limit(GENERATED),
                forEachNode(BAD_REGEXES))
            .flatMap(Function.identity());
    return Stream.of(
            lines.map(line -> Question.parse(line, site)),
            corpus.written().values().stream().flatMap(List::stream),
            corpus.differences().stream().map(Corpus.Difference::question))
        .flatMap(Function.identity())
        .filter(question -> !question.params().containsKey("explain"))
        .toList();
  }

  private static Stream<String> forEachNode(List<String> templates) {
    return PROBED.stream()
        .flatMap(node -> templates.stream().map(each -> each.replace("@", node + ".example.test")));
  }

  private List<String> reads() {
    Stream<String> reports =
        api.column("SELECT '/reports/' || encode(hash, 'hex') FROM report").stream();
    return Stream.concat(
            Stream.of(FLEET_READS.stream(), forEachNode(NODE_READS), reports)
                .flatMap(targets -> targets.map("GET "::concat)),
            Stream.of(
                "POST /rules/preview {'rule': 'role != db'}",
                "POST /query {'query': 'facts[name, count()] { group by name order by name }'}",
                "POST /query {'query': 'environments { order by name }'}"))
        .toList();
  }

  private Map<String, Object> answers(String token, List<Question> questions, List<String> reads) {
    Map<String, Object> answers = new LinkedHashMap<>();
    questions.forEach(question -> answers.put(question.text(), ask(token, question)));
    for (String read : reads) {
      String[] parts = read.split(" (?=\\{)", 2);
      TestApi.Answer answer = api.token(token).send(parts[0], parts.length == 1 ? "" : parts[1]);
      assertThat(answer.status()).as("%s: %s", read, answer.json()).isIn(200, 404);
      answers.put(read, answer);
    }
    return answers;
  }

  /** A refusal counts word for word. Rows that tie may come in either order. */
  private Object ask(String token, Question question) {
    Response response =
        pdb.handle(
            Entrance.HOST,
            new Request(
                question.post() ? "POST" : "GET",
                question.path(),
                question.queryString(),
                Map.of("content-type", "application/json", "x-authentication", token),
                new ByteArrayInputStream(question.body()),
                new Client("", false, null, "127.0.0.1")));
    Server.Reply reply =
        new Server.Reply(
            response.status(),
            response.headers().getOrDefault("X-Records", ""),
            new String(response.readBody(), UTF_8));
    if (reply.status() != 200) {
      return reply;
    }
    Answer answer = reply.toAnswer(question, Map.of());
    return new Answer(answer.head(), answer.rows().stream().sorted().toList());
  }
}
