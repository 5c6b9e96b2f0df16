package flyloft.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.adapters.deploy.DeployApi;
import flyloft.db.TestPostgres;
import flyloft.deploy.Deploy.State;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Json;
import flyloft.http.Response;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two servers on one database. Each test has branches of its own. */
class DeploysTest {
  private static final Path DIR = GitRepo.openDirectory();
  private static final GitRepo CONTROL = GitRepo.in(DIR.resolve("control"));
  private static final String REMOTE = "remote: \"" + CONTROL.dir() + "\"";
  private static final TestApi API =
      new TestApi(TestPostgres.settings("deploy { enabled: true, " + REMOTE + " }"));
  private static final Sender ADMIN = API.user("admin", "*");
  private static final TestServer ONE = server("one");
  private static TestServer two = server("two");

  private static TestServer server(String name) {
    return new TestServer(API.services, DIR.resolve(name), REMOTE);
  }

  @AfterAll
  static void stop() {
    ONE.close();
    two.close();
    API.close();
  }

  private static Deploy deploy(String environment) {
    return ended(ADMIN.send("POST /deploys", "{'environments': ['" + environment + "']}").ok());
  }

  private static Deploy ended(JsonNode started) {
    return TestServer.ended(API.services, started.path("id").asLong());
  }

  private static void assertDeployed(Deploy deploy) {
    assertThat(deploy.state()).as("%s", deploy).isEqualTo(State.DEPLOYED);
  }

  private static void assertServed(String path, String text) {
    assertThat(List.of(ONE.read(path), two.read(path))).containsExactly(text, text);
  }

  private static List<String> status(String environment) {
    return ADMIN
        .send("GET /code")
        .ok()
        .path("items")
        .valueStream()
        .filter(code -> code.path("environment").asText().equals(environment))
        .map(
            code ->
                Stream.of("server", "up", "current", "server_commit")
                    .map(field -> code.path(field).asText())
                    .toList()
                    .toString())
        .toList();
  }

  @Test
  void everyServerSwitchesToTheHeadAndARollbackOrARemovalUndoesIt() throws IOException {
    Path before = Files.createDirectories(ONE.environments.resolve("my_app"));
    Files.writeString(before.resolve("notes"), "by hand");
    String first =
        CONTROL.commit("my-app", "file", "1", "Puppetfile", "warn \"uid #{Process.uid}.\"");
    String second = CONTROL.commit("my-app", "file", "2");

    Deploy deploy = deploy("my_app");

    assertDeployed(deploy);
    assertServed("my_app/file", "2");
    assertThat(deploy.steps().get(0).branch()).isEqualTo("my-app");
    assertThat(deploy.steps().get(0).builds())
        .hasSize(2)
        .allSatisfy(build -> assertThat(build.output()).containsPattern("uid [1-9]\\d*\\."));
    assertThat(two.calls).containsSequence("lock", "flush my_app", "unlock");
    assertThat(status("my_app"))
        .containsExactly("[one, true, true, " + second + "]", "[two, true, true, " + second + "]");
    try (Stream<Path> kept = Files.list(ONE.environments)) {
      assertThat(kept.filter(path -> path.toString().contains("/.my_app.before-")))
          .singleElement()
          .satisfies(aside -> assertThat(aside.resolve("notes")).hasContent("by hand"));
    }

    String rollback = "{'environments': ['my_app'], 'commit': '" + first + "'}";
    assertDeployed(ended(ADMIN.send("POST /deploys", rollback).ok()));
    assertServed("my_app/file", "1");

    Deploy removal = ended(ADMIN.send("DELETE /code/my_app").ok());
    assertThat(removal.steps().get(0).state()).isEqualTo(DeployStep.State.REMOVED);
    assertServed("my_app/file", "missing");
    assertThat(status("my_app")).isEmpty();
    assertThat(ONE.home.resolve("deploy/releases/my_app")).isEmptyDirectory();
    assertThat(ADMIN.send("GET /deploys?environment=my_app").items("removal"))
        .containsExactly("true", "false", "false");
  }

  @Test
  void aFailureOnOneServerLeavesTheOldCodeOnAllAndShowsNoSecret() {
    ADMIN.send("POST /secrets", "{'value': 'correct-horse-battery'}").ok();
    CONTROL.commit("fragile", "file", "old");
    assertDeployed(deploy("fragile"));
    String puppetfile =
        """
        warn 'correct-horse-battery https://ci:hunter2@git.example.test/x'
        raise 'no correct-horse-battery here' if ENV['HOME'].include?('/two/')
        """;
    CONTROL.commit("fragile", "file", "new", "Puppetfile", puppetfile);

    Deploy deploy = deploy("fragile");

    assertThat(deploy.state()).isEqualTo(State.FAILED);
    assertThat(deploy.steps().get(0).error())
        .isEqualTo("two: r10k exited with 1: no [redacted] here");
    assertServed("fragile/file", "old");
    assertThat(ADMIN.send("GET /deploys/" + deploy.id() + "?output=true").ok().toString())
        .contains("[redacted] https://[redacted]@git.example.test/x");
    assertThat(API.column("SELECT output || error FROM deploy_build").toString())
        .doesNotContain("horse", "hunter2");
  }

  @Test
  void aServerThatWasDownGetsTheSameCommitsThoughTheBranchesHaveMoved() {
    GitRepo module = GitRepo.in(DIR.resolve("module"));
    module.commit("late", "file", "then");
    String puppetfile = "mod 'app', git: '%s', branch: :control_branch".formatted(module.dir());
    String commit = CONTROL.commit("late", "file", "then", "Puppetfile", puppetfile);
    two.close();
    try {
      assertDeployed(deploy("late"));
      assertThat(status("late")).contains("[two, false, false, null]");
      CONTROL.commit("late", "file", "since");
      module.commit("late", "file", "since");
    } finally {
      two = server("two");
    }

    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> status("late").contains("[two, true, true, " + commit + "]"));
    assertServed("late/file", "then");
    assertServed("late/modules/app/file", "then");
    await().untilAsserted(() -> assertThat(two.deployer.failing()).doesNotContain("code"));
  }

  @Test
  void whatTheRepositoryDoesNotVouchForIsRefused() {
    String unreviewed = CONTROL.commit("draft", "file", "unreviewed");
    CONTROL.commit("guarded");
    CONTROL.commit("twin-a");
    CONTROL.commit("twin.a");

    String smuggle = "{'environments': ['guarded'], 'commit': '" + unreviewed + "'}";
    assertThat(ended(ADMIN.send("POST /deploys", smuggle).ok()).steps().get(0).error())
        .endsWith(unreviewed + " is not on the branch guarded");
    Deploy both = ended(ADMIN.send("POST /deploys", "{'environments': ['twin_a', 'none']}").ok());
    assertThat(both.steps().get(0).error()).contains("[twin-a, twin.a] would all be");
    assertThat(both.steps().get(1).error()).endsWith("has no branch for none");
    assertServed("guarded/file", "missing");
  }

  @Test
  void stagehandGetsItsExpectedCommitOrAFailure() {
    String stale = CONTROL.commit("console", "file", "1");
    String head = CONTROL.commit("console", "file", "2");

    JsonNode refused = stagehand(stale);
    assertThat(refused.path("state").asText()).isEqualTo("failed");
    assertThat(refused.at("/results/0/error").asText()).contains(head, "expected " + stale);
    assertThat(refused.at("/results/0/exit_code").asInt()).isEqualTo(-1);
    assertServed("console/file", "missing");

    JsonNode result = stagehand(head).at("/results/0");
    assertThat(result.path("state").asText()).isEqualTo("deployed");
    assertThat(result.path("deployed_sha").asText()).isEqualTo(head);
    assertThat(result.path("marker_deploy_success").asBoolean()).isTrue();
    assertThat(result.path("output").asText()).contains("Deploying environment");
    assertServed("console/file", "2");
  }

  private static JsonNode stagehand(String commit) {
    byte[] body =
        "{'environments': [{'name': 'console', 'expected_sha': '%s'}], 'wait': true}"
            .formatted(commit)
            .replace('\'', '"')
            .getBytes(StandardCharsets.UTF_8);
    Response response =
        new DeployApi(API.services).adapter().handle(ADMIN.request("POST /api/v1/deploys", body));
    assertThat(response.status()).isEqualTo(200);
    return Json.read(response.readBody());
  }

  @Test
  @Tag("full")
  void aDeployDoesNotWaitForAServerThatStopsInTheMiddle() {
    Path mark = two.home.resolve("deploy/slept");
    String puppetfile =
        "(File.write('%s', $$); sleep 170) if ENV['HOME'].include?('/two/') && !File.exist?('%1$s')";
    CONTROL.commit("halted", "file", "1", "Puppetfile", puppetfile.formatted(mark));
    JsonNode started = ADMIN.send("POST /deploys", "{'environments': ['halted']}").ok();
    await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(mark) && Files.size(mark) > 0);
    assertServed("halted/file", "missing");

    two.close();
    try {
      assertDeployed(ended(started));
      assertThat(ProcessHandle.of(Long.parseLong(two.read(mark.toString())))).isEmpty();
    } finally {
      two = server("two");
    }
    await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> assertServed("halted/file", "1"));
  }
}
