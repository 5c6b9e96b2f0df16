package flyloft.query.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import flyloft.http.Json;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Checks the recording against Debian's PuppetDB. With {@code RECORD_STOCK} set, rewrites it. */
@Tag("full")
class StockPuppetDbIT implements Server {
  private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}\\.\\d{3}Z");

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final TreeMap<Instant, Instant> stepStarts = new TreeMap<>();
  private final Site site = new Site();
  private String url = "";

  @Test
  void theRecordingIsWhatPuppetDbAnswers() throws IOException {
    Path dir = Sandboxes.unstarted("stock-puppetdb").directory();
    String script = Corpus.DIR.resolve("puppetdb.sh").toString();
    Map<String, Answer> answers;
    try {
      Outcome.run(script, "start", dir.toString()).orThrow();
      url = Files.readString(dir.resolve("url")).strip();
      load();
      answers = askAll(dir.resolve("logs/refusals.log"));
    } finally {
      Outcome.run(script, "stop", dir.toString()).orThrow();
    }
    if (System.getenv("RECORD_STOCK") != null) {
      Recording.write(answers);
    }

    Map<String, Answer> recorded = Recording.read();
    assertThat(answers.keySet().stream().filter(q -> !answers.get(q).equals(recorded.get(q))))
        .as("questions whose answer is not the recorded one")
        .isEmpty();
  }

  private void load() {
    for (Site.Step step : site.steps()) {
      beginStep();
      String target =
          "/pdb/cmd/v1?secondsToWaitForCompletion=60&command=%s&version=%d&certname=%s"
              .formatted(
                  step.type().label().replace(' ', '_'),
                  step.type().version(),
                  step.payload().get("certname").asText());
      String reply = send("POST", target, Json.write(step.payload())).body();
      assertThat(reply)
          .as(target)
          .containsPattern("\"processed\" *: *true")
          .doesNotContain("error");
    }
    beginStep();
    String clean = "{\"command\": \"clean\", \"version\": 1, \"payload\": [\"expire_nodes\"]}";
    assertThat(send("POST", "/pdb/admin/v1/cmd", clean.getBytes(UTF_8)).statusCode())
        .isEqualTo(200);
    Question active = Question.parse("/nodes", site);
    await().atMost(Duration.ofMinutes(1)).until(() -> !ask(active).body().contains(Site.STALE));
  }

  // Waits for a new millisecond, so that each time that PuppetDB stamps belongs to one step.
  private void beginStep() {
    Instant start = Instant.ofEpochMilli(System.currentTimeMillis() + 1);
    await().pollInterval(Duration.ofMillis(1)).until(() -> Instant.now().isAfter(start));
    stepStarts.put(start, Site.receivedAt(stepStarts.size()));
  }

  private Map<String, Answer> askAll(Path refusalLog) throws IOException {
    Map<String, String> hashNames = hashNames(site);
    Map<String, Answer> answers = new LinkedHashMap<>();
    StringBuilder refusals = new StringBuilder();
    for (Question question : new Corpus(site).all()) {
      Reply reply;
      try {
        reply = ask(question);
        answers.put(question.text(), reply.toAnswer(question, hashNames));
      } catch (UncheckedIOException cutShort) {
        // PuppetDB meets some failures only after it has sent the status.
        reply = new Reply(500, "", cutShort.toString());
        answers.put(question.text(), reply.toAnswer(question, hashNames));
      }
      if (reply.status() != 200) {
        refusals.append(question.text()).append("\n  ").append(reply.status()).append(' ');
        refusals.append(Answer.clip(reply.body())).append('\n');
      }
    }
    Files.writeString(refusalLog, refusals);
    return answers;
  }

  @Override
  public Reply ask(Question question) {
    String query = question.queryString().isEmpty() ? "" : "?" + question.queryString();
    HttpResponse<String> response =
        send(question.post() ? "POST" : "GET", question.path() + query, question.body());
    return new Reply(
        response.statusCode(),
        response.headers().firstValue("X-Records").orElse(""),
        TIME.matcher(response.body()).replaceAll(this::onTheSitesClock));
  }

  private String onTheSitesClock(MatchResult time) {
    Map.Entry<Instant, Instant> step = stepStarts.floorEntry(Instant.parse(time.group()));
    return step == null ? time.group() : step.getValue().toString().replace("Z", ".000Z");
  }

  private HttpResponse<String> send(String method, String target, byte[] body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + target))
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
            .header("Content-Type", "application/json")
            .header("Accept", "application/json")
            .timeout(Duration.ofMinutes(2))
            .build();
    try {
      return http.send(request, HttpResponse.BodyHandlers.ofString(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
