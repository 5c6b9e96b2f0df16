package flyloft.bench;

import static flyloft.bench.Measurement.format;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.host.Tuning;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Sandbox;
import flyloft.secrets.Keyring;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * One server with many job agents connected. The steady state is measured with them first and then
 * without, so whatever the JVM still gains counts against them.
 */
@Command(name = "jobs", description = "One server with 10,000 connected job agents, and a job.")
final class JobAgents implements Callable<Integer> {
  private static final int CLIENTS = 4;
  private static final int CALLERS = 16;
  private static final int TURNS = 3;
  private static final int KEYS = 100;
  private static final Duration IDLE = Duration.ofSeconds(5);

  @Option(names = "--agents", paramLabel = "N", description = "Job agents (default 10000).")
  int agents = 10_000;

  @Option(names = "--warm-up", paramLabel = "N", description = "Runs at first (default 1000).")
  int warmUp = 1000;

  @Option(names = "--runs", paramLabel = "N", description = "Runs in each turn (default 500).")
  int runs = 500;

  @Mixin Stacks stacks = new Stacks();

  private final List<SimulatedAgent> steady = new ArrayList<>();
  private Sandbox sandbox;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Tuning.chooseTlsProvider(Settings.of(Map.of()));
    // One shadow compile would outweigh what is measured.
    Path conf =
        Files.writeString(
            Sandbox.ROOT.resolve("target/bench-jobs.conf"),
            "flyloft.catalog-cache.shadow.enabled: false\n");
    sandbox = stacks.start("jobs", "--conf", conf.toString());
    Caller[] callers = enrol();
    new Load("first runs", CLIENTS, CLIENTS, i -> steady.get(i).run()).run();
    hits("warming", warmUp).run();
    Footprint before = Footprint.of(sandbox);
    say("%s; %d agents, %d clients, %d warm-up runs", stacks, agents, CLIENTS, warmUp);

    JobFleet fleet = new JobFleet(sandbox.serverUrl(1));
    long began = System.nanoTime();
    new Load("connecting", agents, CALLERS, i -> fleet.connect(callers[i])).run();
    say("Connected in %.0f s: %s", secondsSince(began), Footprint.of(sandbox).beyond(before));
    runJob(fleet);
    say("After the job: %s", Footprint.of(sandbox).beyond(before));

    hits("settling", warmUp).run();
    List<Measurement> with = turns(agents);
    fleet.leave();
    hits("settling", runs).run();
    await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> connected() == 0);
    List<Measurement> without = turns(0);

    say(
        "Beside the agents, a run takes %+.1f%% CPU, and there are %+.1f%% runs a second.",
        (cpu(with) / cpu(without) - 1) * 100, (rate(with) / rate(without) - 1) * 100);
    stacks.finish();
    return 0;
  }

  /** The steady runs are of the role with the smallest catalog, beside which agents weigh most. */
  private Caller[] enrol() throws IOException, InterruptedException {
    List<KeyPair> keys = AgentKeys.first(KEYS);
    Caller anonymous = sandbox.anonymous();
    Caller[] callers = new Caller[agents];
    Settings settings = Settings.load(sandbox.directory().resolve("server1/conf.d"));
    try (Database database = Database.visit(settings)) {
      DirectCa ca = new DirectCa(settings, database, Keyring.open(settings, database));
      for (int i = 0; i < CLIENTS; i++) {
        String name = format("base%03d.example.test", i + 1);
        steady.add(
            new SimulatedAgent(name, anonymous.as(ca.issue(name, keys.get(i))), stacks.puppet));
      }
      String name = "agent%s.example.test";
      new Load(
              "certificates",
              agents,
              2,
              i -> callers[i] = anonymous.as(ca.issue(name.formatted(i), keys.get(i % KEYS))))
          .run();
      String nodes = "INSERT INTO node (certname) SELECT format(?, generate_series(0, ?))";
      database.run(db -> db.execute(nodes, name, agents - 1));
    }
    return callers;
  }

  private void runJob(JobFleet fleet) throws InterruptedException {
    api(
        "PUT",
        "/job-definitions/ping",
        "{'kind': 'command', 'command': ['/bin/echo', 'pong'], 'user': 'nobody'}");
    double cpuBefore = cpuSeconds();
    long began = System.nanoTime();
    String id =
        api("POST", "/jobs", "{'definition': 'ping', 'rule': 'name ~ ^agent'}").path("id").asText();
    new Load("job", agents, CALLERS, i -> fleet.doOneRun()).run();
    double seconds = secondsSince(began);
    JsonNode job = sandbox.admin().get("/flyloft/api/v1/jobs/" + id).orThrow().json();
    if (job.at("/runs/succeeded").asInt() != agents) {
      throw new IllegalStateException("the job did not succeed everywhere: " + job);
    }
    say(
        "The job succeeded on all %d in %.0f s, with %d calls and %.1f ms of CPU a node.",
        agents, seconds, fleet.calls(), (cpuSeconds() - cpuBefore) * 1000 / agents);
  }

  private JsonNode api(String method, String path, String body) {
    byte[] json = body.replace('\'', '"').getBytes(UTF_8);
    Call call = Call.of(method, "/flyloft/api/v1" + path).withBody("application/json", json);
    return sandbox.admin().send(call).orThrow().json();
  }

  private List<Measurement> turns(int expected) throws InterruptedException {
    List<Measurement> turns = new ArrayList<>();
    for (int turn = 0; turn < TURNS; turn++) {
      turns.add(new Meter(sandbox).measure(hits(expected + " agents", runs)));
    }
    double before = cpuSeconds();
    Thread.sleep(IDLE.toMillis());
    double idle = (cpuSeconds() - before) / IDLE.toSeconds();
    if (connected() != expected) {
      throw new IllegalStateException(connected() + " agents are connected, not " + expected);
    }
    say("%n%sIdle: %.1f%% of a core.", Measurement.table("run", turns), idle * 100);
    return turns;
  }

  private Load hits(String label, int count) {
    return new Load(label, count, CLIENTS, i -> steady.get(i % CLIENTS).runFromCache());
  }

  private int connected() {
    String metrics = sandbox.admin().get("/flyloft/metrics").orThrow().text();
    return (int)
        Double.parseDouble(metrics.replaceAll("(?s).*\nflyloft_job_agents (\\S+).*", "$1"));
  }

  private double cpuSeconds() {
    return Measurement.sum(new ServerProcesses(sandbox).cpuSeconds());
  }

  private static double cpu(List<Measurement> turns) {
    return turns.stream().mapToDouble(Measurement::cpuSecondsEach).sum();
  }

  private static double rate(List<Measurement> turns) {
    return turns.stream().mapToDouble(Measurement::perSecond).sum();
  }

  private static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }

  private static void say(String pattern, Object... values) {
    System.out.println(format(pattern, values));
  }
}
