package flyloft.jobs;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.api.Api;
import flyloft.http.Json;
import flyloft.sandbox.Call;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A node of a sandbox with the real job agent, and the operator who gives it jobs. */
public final class JobNode implements AutoCloseable {
  static final String USER = System.getProperty("user.name");

  final Sandbox sandbox;
  final String name;
  final Path home;
  private final ObjectNode allowed = Json.MAPPER.createObjectNode();
  private Process agent;

  public JobNode(Sandbox sandbox, String name) throws IOException {
    this.sandbox = sandbox;
    this.name = name;
    home = sandbox.agentDirectory(name);
    sandbox.agent(name);
    Files.writeString(home.resolve("allowed.yaml"), "{}\n");
    start();
  }

  void start() throws IOException {
    agent =
        new ProcessBuilder(
                Sandbox.ROOT.resolve("bin/demo").toString(),
                "job-agent",
                "--dir",
                sandbox.directory().toString(),
                name,
                home.resolve("allowed.yaml").toString())
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(home.resolve("job-agent.log").toFile()))
            .start();
    await().atMost(Duration.ofMinutes(1)).until(() -> !server().isEmpty());
  }

  /** The name of the server that it is connected to. */
  String server() {
    return api("GET /job-agents", null)
        .path("items")
        .valueStream()
        .filter(each -> each.path("node").asText().equals(name))
        .map(each -> each.path("server").asText())
        .findFirst()
        .orElse("");
  }

  public static ObjectNode command(String... words) {
    ObjectNode definition = Json.MAPPER.createObjectNode().put("kind", "command").put("user", USER);
    return definition.set("command", Json.MAPPER.valueToTree(words));
  }

  /** On the server only. */
  void define(String job, ObjectNode definition) {
    api("PUT /job-definitions/" + job, definition);
  }

  /** On the node only. */
  void allow(String job, ObjectNode definition) throws IOException {
    allowed.set(job, definition);
    Files.writeString(home.resolve("allowed.yaml"), allowed + "\n");
    Path config = home.resolve("job-agent.yaml");
    Files.writeString(config, Files.readString(config).split("(?m)^jobs:")[0] + "jobs: " + allowed);
  }

  public void offer(String job, ObjectNode definition) throws IOException {
    define(job, definition);
    allow(job, definition);
  }

  long run(String job, String... values) {
    return api("POST /jobs", Map.of("definition", job, "nodes", List.of(name), "set", values))
        .path("id")
        .asLong();
  }

  /** Waits for the end, and gives the state and message. */
  String outcome(long job) {
    JsonNode run =
        await()
            .atMost(Duration.ofMinutes(2))
            .until(
                () -> api("GET /jobs/" + job + "/runs", null).at("/items/0"),
                it -> !it.path("ended_at").isNull());
    return (run.path("state").asText() + " " + run.path("message").asText()).strip();
  }

  String stdout(long job) {
    return api("GET /jobs/" + job + "/events?limit=1000", null)
        .path("items")
        .valueStream()
        .filter(event -> event.path("kind").asText().equals("stdout"))
        .map(event -> event.path("text").asText())
        .collect(Collectors.joining());
  }

  /** The number of the server that the operator calls. */
  int operatorAt = 1;

  Call call(String line) {
    String[] parts = line.split(" ");
    return Call.of(parts[0], Api.ROOT + parts[1])
        .withHeader("Authorization", "Bearer " + sandbox.env("ADMIN_TOKEN"));
  }

  public JsonNode api(String line, Object body) {
    Call call =
        body == null ? call(line) : call(line).withBody("application/json", Json.write(body));
    return sandbox.anonymous().at(sandbox.serverUrl(operatorAt)).send(call).orThrow().json();
  }

  @Override
  public void close() {
    agent.destroyForcibly().onExit().join();
  }
}
