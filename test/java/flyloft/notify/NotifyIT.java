package flyloft.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import flyloft.notify.MockReceiver.Post;
import flyloft.sandbox.Call;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real server and agent, with three receivers and a webhook. */
@Tag("full")
class NotifyIT extends NotifyFixture {
  private static final String NODE = "notified.example.test";
  private static final String CODE =
      """
      notify { ['yes', '1.0', '0o7', ':symbol', '2030-01-01', '<<', "caf\\u00e9: \\"two\\"\\nlines\\n"]: }
      notify { 'secret': message => 'It is the-registered-password' }
      file { '%s': ensure => absent }
      if $facts['broken'] { exec { '/bin/false': } }
      """;

  @TempDir private Path dir;

  @Test
  void everyReceiverGetsEveryReportAcrossARestartAsPuppetWouldSendIt() throws IOException {
    MockReceiver board = receiver();
    MockReceiver down = receiver();
    MockReceiver hangs = receiver();
    MockReceiver json = receiver();
    MockReceiver hook = receiver();
    down.goDown();
    hangs.hang();
    Path conf =
        Files.writeString(
            dir.resolve("notify.conf"),
            """
            flyloft.notify.receivers {
              down { url: "%s", reports: yaml }
              hangs { url: "%s", reports: yaml, timeout: 90s }
              json { url: "%s", reports: json, rule: "trusted.hostname = notified" }
              hook { url: "%s", events: [run.failed], secret: %s }
            }
            """
                .formatted(
                    down.url("/"), hangs.url("/"), json.url("/"), hook.url("/"), Site.SECRET));
    Sandbox sandbox =
        Sandboxes.named(
            "notify",
            "--conf",
            conf.toString(),
            "--puppet-setting",
            "reports=http,log",
            "--puppet-setting",
            "reporturl=" + board.url("/upload").replace("//", "//ann:pw@"));
    sandbox.writeCode("notified", "manifests/site.pp", CODE.formatted(dir.resolve("absent")));
    String secret = "{\"value\": \"the-registered-password\"}";
    sandbox
        .admin()
        .send(Call.post("/flyloft/api/v1/secrets", "application/json", secret))
        .orThrow();

    assertThat(sandbox.agent(NODE, "--environment", "notified").status()).isEqualTo(2);
    awaitWaiting(sandbox, "down=1 hangs=1 hook=0 json=0 reporturl=0");
    await().until(() -> hangs.hung.get() > 0);
    sandbox.end("server1", "KILL");
    sandbox.start();
    assertThat(sandbox.agent(NODE, Map.of("broken", "yes"), "--environment", "notified").status())
        .isEqualTo(6);
    awaitWaiting(sandbox, "down=2 hangs=2 hook=0 json=0 reporturl=0");
    assertThat(sandbox.admin().get("/flyloft/metrics").text())
        .contains("flyloft_notifications_waiting{receiver=\"hangs\"} 2.0");
    down.comeUp();
    hangs.recover();
    assertThat(sandbox.cli("flyloft", "receiver", "show", "down").orThrow().output())
        .contains("cannot connect");
    List.of(down, hangs).forEach(it -> it.awaitAccepted(2));
    assertThat(hook.fields("/data/failures/0/resource_title")).containsExactly("/bin/false");
    assertThat(board.accepted).hasSize(2);

    // Flyloft leaves a request with an unknown parameter to Puppet, whose own processor then runs.
    String target = "/puppet/v3/report/" + NODE + "?environment=notified&unknown=1";
    sandbox
        .node(NODE)
        .send(Call.put(target, "application/json", json.accepted.get(1).body()))
        .orThrow();
    board.awaitAccepted(3);
    Post ours = board.accepted.get(1);
    Post puppets = board.accepted.get(2);
    assertThat(puppets.header("User-Agent")).startsWith("Puppet/");
    for (String header : List.of("Content-Type", "Authorization")) {
      assertThat(ours.header(header)).isNotNull().isEqualTo(puppets.header(header));
    }
    List<Post> all = Stream.of(board, down, hangs).flatMap(it -> it.accepted.stream()).toList();
    List<JsonNode> read = readByPuppet(all);
    assertThat(read.get(0).path("loaded")).isEqualTo(json.accepted.get(0).json());
    assertThat(read.get(1)).hasToString(read.get(2).toString());
    assertThat(read.subList(3, 5)).isEqualTo(read.subList(0, 2)).isEqualTo(read.subList(5, 7));
    assertThat(ours.body()).contains("It is [redacted]").doesNotContain("the-registered-password");
  }

  private static void awaitWaiting(Sandbox sandbox, String wanted) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(
                        sandbox
                            .admin()
                            .get("/flyloft/api/v1/receivers")
                            .json()
                            .path("items")
                            .valueStream()
                            .map(it -> it.path("name").asText() + "=" + it.path("waiting")))
                    .containsExactly(wanted.split(" ")));
  }

  private List<JsonNode> readByPuppet(List<Post> posts) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "test/resources/flyloft/notify/ruby.sh",
                "test/resources/flyloft/notify/read_reports.rb"));
    for (Post post : posts) {
      command.add(Files.writeString(dir.resolve(command.size() + ".yaml"), post.body()).toString());
    }
    return Outcome.run(command, Map.of())
        .orThrow()
        .output()
        .lines()
        .filter(line -> line.startsWith("{"))
        .map(line -> Json.read(line.getBytes(UTF_8)))
        .toList();
  }
}
