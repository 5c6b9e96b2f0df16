package flyloft.jobs;

import static flyloft.jobs.JobNode.command;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import flyloft.http.Json;
import flyloft.sandbox.Call;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The agent is on one server and the log is followed on the other, and each is killed in turn. */
@Tag("full")
class JobFailoverIT {
  private static final int LINES = 150;

  @Test
  void noLineIsLostAndNothingRunsTwice() throws IOException {
    Sandbox sandbox = twoServers();
    try (JobNode node = new JobNode(sandbox, "failover.example.test")) {
      Path count = node.home.resolve("count");
      String script =
          "echo $FLYLOFT_JOB >> \"$0\"; for n in $(seq %d); do echo $n; sleep 0.05; done";
      node.offer("slow", command("/bin/sh", "-c", script.formatted(LINES), count.toString()));
      for (boolean killsTheAgents : List.of(true, false)) {
        await().atMost(Duration.ofMinutes(2)).until(() -> !node.server().isEmpty());
        int agents = node.server().contains("2") ? 2 : 1;
        int victim = killsTheAgents ? agents : 3 - agents;
        node.operatorAt = 3 - victim;
        long job = node.run("slow");
        ByteArrayOutputStream seen = new ByteArrayOutputStream();
        CompletableFuture<?> following =
            CompletableFuture.runAsync(() -> follow(node, 3 - agents, job, "", seen));
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> seen.toString(UTF_8).contains("event: output"));
        assertThat(seen.toString(UTF_8)).as("the log is live").doesNotContain("event: end");
        sandbox.end("server" + victim, "KILL");
        following.exceptionally(cutOff -> null).join();

        String stream = seen.toString(UTF_8).replaceFirst("(?s)(.*\n\n).*", "$1");
        if (!killsTheAgents) {
          ByteArrayOutputStream rest = new ByteArrayOutputStream();
          follow(node, agents, job, stream.replaceFirst("(?s).*\nid: (\\d+).*", "$1"), rest);
          stream += rest.toString(UTF_8);
        }
        assertThat(printed(stream).lines().map(Integer::valueOf))
            .containsExactlyElementsOf(IntStream.rangeClosed(1, LINES).boxed().toList());
        assertThat(node.outcome(job)).isEqualTo("succeeded");
        if (killsTheAgents) {
          twoServers();
        }
      }
      assertThat(Files.readAllLines(count)).hasSize(2).doesNotHaveDuplicates();
    }
  }

  private static Sandbox twoServers() {
    return Sandboxes.named("jobs", "--servers", "2");
  }

  private static void follow(JobNode node, int server, long job, String after, OutputStream sink) {
    Call call =
        node.call("GET /jobs/" + job + "/stream")
            .withHeader("Last-Event-ID", after.isEmpty() ? null : after);
    try (Connection connection =
        node.sandbox.anonymous().at(node.sandbox.serverUrl(server)).connect()) {
      connection.send(call, sink).orThrow();
    }
  }

  private static String printed(String stream) {
    return stream
        .lines()
        .filter(line -> line.startsWith("data: "))
        .map(line -> Json.read(line.substring("data: ".length()).getBytes(UTF_8)))
        .filter(event -> event.path("kind").asText().equals("stdout"))
        .map(event -> event.path("text").asText())
        .collect(Collectors.joining());
  }
}
