package flyloft.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.db.Cluster;
import flyloft.db.TestPostgres;
import flyloft.endpoints.JobOrders;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Client;
import flyloft.http.EventStream;
import flyloft.http.Json;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.CommandType;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Jobs on a real Postgres, with two servers' agent routes and stand-ins for the agents. */
final class TestJobs implements AutoCloseable {
  final TestApi api;
  final Sender admin;
  final Jobs jobs;
  final List<JobServer> servers;
  private final Cluster cluster;
  private int calls;

  TestJobs(String settings) {
    api = new TestApi(TestPostgres.settings(settings));
    admin = api.user("admin", "*");
    jobs = JobOrders.jobs(api.services);
    cluster = new Cluster(jobs.database(), "one", "0", () -> "");
    servers = List.of(new JobServer(jobs, "one"), new JobServer(jobs, "two"));
    for (String node : List.of("web1", "web2", "web3", "db1")) {
      String facts =
          "{'certname': '%s', 'environment': 'production', 'producer_timestamp': '%s', 'values': {'role': '%s'}}"
              .formatted(node, Instant.now(), node.replaceAll("\\d", ""));
      CommandType type = CommandType.REPLACE_FACTS;
      api.services.inventory().apply(type.parse(type.version(), json(facts), Instant.now()));
    }
    define(
            "echo",
            "'command': ['/bin/echo', '{{text}}'], 'parameters': {'text': {'type': 'string', 'preset': 'hi'}}")
        .ok();
  }

  private static byte[] json(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }

  TestApi.Answer define(String name, String fields) {
    return admin.send(
        "PUT /job-definitions/" + name, "{'kind': 'command', 'user': 'root', " + fields + "}");
  }

  long start(String fields) {
    return admin
        .send("POST /jobs", "{'definition': 'echo', " + fields + "}")
        .ok()
        .path("id")
        .asLong();
  }

  Map<String, String> states(long job) {
    Map<String, String> states = new TreeMap<>();
    admin
        .send("GET /jobs/" + job + "/runs")
        .ok()
        .path("items")
        .forEach(run -> states.put(run.path("node").asText(), run.path("state").asText()));
    return states;
  }

  String state(long job) {
    return admin.send("GET /jobs/" + job).ok().path("state").asText();
  }

  String log(long job, String stream) {
    return String.join(
        "",
        api.column(
            "SELECT text FROM job_event WHERE job_id = %d AND kind = '%s' ORDER BY number"
                .formatted(job, stream)));
  }

  void sql(String statement) {
    jobs.database().run(db -> db.execute(statement));
  }

  Response call(int server, Client client, String line, byte[] body) {
    String[] parts = line.split(" ");
    return servers
        .get(server)
        .handle(
            new Request(
                parts[0],
                JobServer.ROOT + parts[1],
                "",
                Map.of(),
                new ByteArrayInputStream(body),
                client));
  }

  /** One process of a node's agent. Its calls go to each server in turn. */
  final class Agent {
    private final Client client;
    private final UUID process = UUID.randomUUID();
    String token = "";

    Agent(String certname) {
      client = new Client(certname, true, null, "");
    }

    EventStream listen() {
      return (EventStream) call(0, client, "GET /events", new byte[0]).body();
    }

    JsonNode claim() {
      JsonNode answer = post("/claims", Map.of("process", process.toString()));
      answer.path("runs").forEach(run -> token = run.path("token").asText());
      return answer;
    }

    boolean gets() {
      return !claim().path("runs").isEmpty();
    }

    JsonNode print(long from, String text) {
      return post("/runs/" + token, Map.of("stdout", piece(from, text), "stderr", piece(0, "")));
    }

    JsonNode end(long size, String state, boolean cut) {
      return post(
          "/runs/" + token,
          Map.of(
              "stdout",
              piece(size, ""),
              "stderr",
              piece(0, ""),
              "end",
              Map.of("state", state, "message", "", "cut", cut)));
    }

    void end(String state) {
      assertThat(end(0, state, false).path("done").asBoolean()).isTrue();
    }

    private JsonNode post(String path, Object body) {
      Response response = call(calls++ & 1, client, "POST " + path, Json.write(body));
      byte[] answer = response.readBody();
      assertThat(response.status()).as(new String(answer, UTF_8)).isEqualTo(200);
      return Json.read(answer);
    }
  }

  private static Map<String, Object> piece(long from, String text) {
    return Map.of("from", from, "to", from + text.getBytes(UTF_8).length, "text", text);
  }

  Agent agent(String certname) {
    return new Agent(certname);
  }

  @Override
  public void close() {
    servers.forEach(JobServer::close);
    cluster.close();
    api.close();
  }
}
