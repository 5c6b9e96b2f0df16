package flyloft.query.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.TestPostgres;
import flyloft.http.Client;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.Inventory;
import flyloft.inventory.InventorySettings;
import flyloft.query.NodeScope;
import flyloft.query.Queries;
import flyloft.query.QueryRoutes;
import flyloft.secrets.Keyring;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Flyloft answers as the recorded PuppetDB did, but for the listed differences. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DifferentialTest implements Server {
  private final Site site = new Site();
  private final Corpus corpus = new Corpus(site);
  private final Settings settings = TestPostgres.settings(Site.RETENTION);
  private final Database database = Database.open(settings);
  private final Keyring keyring = Keyring.open(settings, database);
  private final Queries queries = new Queries(settings, database);
  private final QueryRoutes routes = new QueryRoutes(queries);
  private Map<String, Answer> recorded = Map.of();
  private Map<String, String> hashNames = Map.of();

  @BeforeAll
  void load() throws IOException {
    int last = site.steps().size();
    for (int step = 0; step < last; step++) {
      inventoryAt(step).apply(site.steps().get(step).parse());
    }
    inventoryAt(last).expire(Site.STALE, Site.receivedAt(last));
    recorded = Recording.read();
    hashNames = hashNames(site);
  }

  private Inventory inventoryAt(int step) {
    Clock clock = Clock.fixed(Site.receivedAt(step), ZoneOffset.UTC);
    return new Inventory(InventorySettings.from(settings), database, keyring, clock);
  }

  @AfterAll
  void close() {
    queries.close();
    database.close();
  }

  Set<String> files() {
    return corpus.written().keySet();
  }

  @ParameterizedTest
  @MethodSource("files")
  void writtenQueries(String file) {
    checkAll(corpus.written().get(file), this::againstPuppetDb);
  }

  @Test
  void generatedQueries() {
    checkAll(corpus.generated(), this::againstPuppetDb);
  }

  @Test
  void pqlParsesToTheSameAst() {
    checkAll(corpus.parsed(), this::againstPuppetDb);
  }

  @Test
  void listedDifferencesGiveTheirWrittenAnswers() {
    checkAll(corpus.differences(), listed -> compare(listed.question(), listed.wanted()));
  }

  @Test
  void listedDifferencesHaveAReasonAndStillDiffer() {
    assertThat(corpus.differences()).isNotEmpty();
    for (Corpus.Difference listed : corpus.differences()) {
      String question = listed.question().text();
      assertThat(listed.reason()).as(question).isNotBlank();
      assertThat(recorded.get(question)).as(question).isNotNull().isNotEqualTo(listed.wanted());
    }
  }

  // PuppetDB 7.12 cannot parse such a chain, so it is asked for the one name that matters.
  @Test
  void fiveThousandOrTermsAreAnswered() {
    String terms =
        IntStream.range(0, 5000)
            .mapToObj(i -> "certname = \"db%d.example.test\"".formatted(i * 2 + 1))
            .collect(joining(" or "));
    Question question = Question.parse("POST nodes[certname] { " + terms + " }", site);

    assertThat(ask(question).toAnswer(question, hashNames))
        .isEqualTo(recorded.get("nodes[certname]{certname=\"db1.example.test\"}"));
  }

  @Test
  void theQuestionsAreManyAndMostlyFindRows() {
    List<Question> written = corpus.written().values().stream().flatMap(List::stream).toList();
    assertThat(written).hasSizeGreaterThan(400).doesNotHaveDuplicates();
    for (List<Question> questions : List.of(written, corpus.generated())) {
      assertThat(questions.stream().filter(q -> !recorded.get(q.text()).rows().isEmpty()).count())
          .isGreaterThan(questions.size() * 2L / 3);
    }
  }

  private Optional<String> againstPuppetDb(Question question) {
    Answer wanted = recorded.get(question.text());
    return wanted == null
        ? Optional.of(question.text() + "\n  is not recorded: see package-info.java")
        : compare(question, wanted);
  }

  private Optional<String> compare(Question question, Answer wanted) {
    String fault;
    try {
      fault = fault(question, wanted, ask(question));
    } catch (RuntimeException e) {
      fault = "threw " + Answer.clip(e.toString());
    }
    return fault.isEmpty() ? Optional.empty() : Optional.of(question.text() + "\n  " + fault);
  }

  private String fault(Question question, Answer wanted, Reply reply) {
    Answer got = reply.toAnswer(question, hashNames);
    if (!got.equals(wanted)) {
      return reply.status() == 200
          ? wanted.contrast(got)
          : "wanted %s, got %d: %s"
              .formatted(wanted.head(), reply.status(), Answer.clip(reply.body()));
    }
    if ((reply.status() == 400) == question.words().isEmpty()) {
      return "a line has '=> words' if it is refused with 400, and only then";
    }
    return reply.body().contains(question.words())
        ? ""
        : "the refusal does not name '%s': %s"
            .formatted(question.words(), Answer.clip(reply.body()));
  }

  private static <T> void checkAll(List<T> cases, Function<T, Optional<String>> check) {
    List<String> faults = cases.stream().map(check).flatMap(Optional::stream).toList();
    if (!faults.isEmpty()) {
      fail(
          "%d of %d differ:\n%s".formatted(faults.size(), cases.size(), String.join("\n", faults)));
    }
  }

  @Override
  public Reply ask(Question question) {
    Response response =
        routes.handle(
            new Request(
                question.post() ? "POST" : "GET",
                question.path(),
                question.queryString(),
                Map.of("content-type", "application/json", "accept", "application/json"),
                new ByteArrayInputStream(question.body()),
                new Client("admin.example.test", true, null, "127.0.0.1")),
            NodeScope.ALL);
    return new Reply(
        response.status(),
        response.headers().getOrDefault("X-Records", ""),
        new String(response.readBody(), UTF_8));
  }
}
