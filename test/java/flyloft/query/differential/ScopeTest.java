package flyloft.query.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.TestPostgres;
import flyloft.http.Client;
import flyloft.http.Json;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.Inventory;
import flyloft.inventory.InventorySettings;
import flyloft.inventory.Retention;
import flyloft.inventory.RetentionSettings;
import flyloft.query.NodeScope;
import flyloft.query.Queries;
import flyloft.query.QueryRoutes;
import flyloft.secrets.Keyring;
import java.io.ByteArrayInputStream;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A narrowed scope answers every question just as a site without the other nodes does. */
class ScopeTest {
  // Its alias is one that the engine uses too.
  private static final NodeScope SOME =
      new NodeScope(
          """
          EXISTS (SELECT FROM fact WHERE fact.node_id = {node} AND fact.name = ?)
            AND {node} IN (SELECT id FROM node WHERE certname ~ ?) OR false""",
          List.of("role", "^(web2|web10|db2)[.]"));

  private final Site site = new Site();
  private final Settings settings = TestPostgres.settings(Site.RETENTION);
  private final Database database = Database.open(settings);
  private final Inventory inventory =
      new Inventory(
          InventorySettings.from(settings),
          database,
          Keyring.open(settings, database),
          Clock.systemUTC());
  private final Queries queries = new Queries(settings, database);

  @BeforeEach
  void load() {
    site.steps().forEach(step -> inventory.apply(step.parse()));
  }

  @AfterEach
  void close() {
    queries.close();
    database.close();
  }

  @Test
  void hiddenNodesLeaveNoTrace() {
    List<Question> questions = questions();
    List<Answer> narrowed = questions.stream().map(question -> ask(question, SOME)).toList();
    Question nodes = Question.parse("nodes[certname] { node_state = \"any\" }", site);
    List<String> hidden = new ArrayList<>(ask(nodes, NodeScope.ALL).rows());
    hidden.removeAll(ask(nodes, SOME).rows());
    assertThat(ask(nodes, SOME).rows()).hasSize(3);
    assertThat(hidden).hasSizeGreaterThan(10);

    hidden.forEach(
        row -> inventory.delete(Json.read(row.getBytes(UTF_8)).get("certname").asText()));
    new Retention(RetentionSettings.from(settings), database, Clock.systemUTC()).sweep();

    for (int place = 0; place < questions.size(); place++) {
      Question question = questions.get(place);
      assertThat(narrowed.get(place)).as(question.text()).isEqualTo(ask(question, NodeScope.ALL));
    }
  }

  @Test
  void aPlanIsRefusedAsItCountsHiddenRows() {
    Question explain = Question.parse("nodes {} & explain=analyze", site);

    assertThat(ask(explain, SOME).head()).isEqualTo("403");
    assertThat(ask(explain, NodeScope.ALL).rows())
        .singleElement()
        .asString()
        .contains("query plan");
  }

  /** The written ones, and all of each entity that a refusal lists. */
  private List<Question> questions() {
    String refusal = reply(Question.parse("[\"from\",\"none\"]", site), NodeScope.ALL).body();
    List<String> entities = List.of(refusal.replaceAll(".*: |\\.$", "").split(", "));
    assertThat(entities).contains("fact_changes", "fact_paths", "packages", "producers");
    Corpus corpus = new Corpus(site);
    List<Question> questions = new ArrayList<>();
    corpus.written().values().forEach(questions::addAll);
    corpus.differences().forEach(difference -> questions.add(difference.question()));
    entities.forEach(
        entity -> questions.add(Question.parse("[\"from\",\"" + entity + "\"]", site)));
    questions.removeIf(question -> question.params().containsKey("explain"));
    return questions;
  }

  /** Rows that tie may come in either order. */
  private Answer ask(Question question, NodeScope scope) {
    Answer answer = reply(question, scope).toAnswer(question, Map.of());
    return new Answer(answer.head(), answer.rows().stream().sorted().toList());
  }

  private Server.Reply reply(Question question, NodeScope scope) {
    Request request =
        new Request(
            question.post() ? "POST" : "GET",
            question.path(),
            question.queryString(),
            Map.of("content-type", "application/json"),
            new ByteArrayInputStream(question.body()),
            new Client("admin.example.test", true, null, "127.0.0.1"));
    Response response = new QueryRoutes(queries).handle(request, scope);
    return new Server.Reply(
        response.status(),
        response.headers().getOrDefault("X-Records", ""),
        new String(response.readBody(), UTF_8));
  }
}
