package flyloft.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Binder;
import flyloft.db.Database;
import flyloft.db.Scheduler;
import flyloft.http.Failures;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** What a server does for jobs: it answers agents, rings them, and keeps time. */
public final class JobServer implements AutoCloseable {
  public static final String ROOT = "/flyloft/agent/v1";

  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final int MAX_BODY = 1 << 20;
  private static final Pattern TOKEN = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  /** {@code process} is new each time that the agent starts. */
  record Claim(String process) {}

  private final JobSettings settings;
  private final Doorbells doorbells;
  private final Claims claims;
  private final Reports reports;
  // Agents queue for their job's row, and must not take the connections that compiles need.
  private final Semaphore connections = new Semaphore(3, true);
  // Its own, as these must neither wait for other work nor hold up the heartbeat.
  private final Scheduler scheduler;

  public JobServer(Jobs jobs, String server) {
    settings = jobs.settings();
    Database database = jobs.database();
    JobStore store = new JobStore(jobs.keyring());
    doorbells = new Doorbells(database, server);
    claims = new Claims(settings, database, store);
    reports = new Reports(settings, database, store, jobs.secrets(), jobs.results());
    scheduler = new Scheduler(database);
    scheduler.onThisServer("ring-job-agents", Duration.ofMillis(250), doorbells::tick);
    scheduler.onThisServer(
        "sweep-jobs", Duration.ofSeconds(3), () -> Progress.sweep(database, settings.lostAfter()));
    scheduler.oncePerCluster(
        "start-scheduled-jobs", Duration.ofSeconds(10), new Schedules(jobs)::fireDue);
    scheduler.oncePerCluster(
        "forget-jobs",
        Duration.ofHours(1),
        () -> database.run(db -> JobStore.forgetOlderThan(db, settings.retention())));
  }

  public int maxAgents() {
    return settings.maxAgents();
  }

  public int connectedAgents() {
    return doorbells.connected();
  }

  /** Answers a request under {@link #ROOT}. A node is who its certificate says. */
  public Response handle(Request request) {
    return Failures.guard(request, Failures::asText, () -> route(request));
  }

  private Response route(Request request) {
    String certname = request.client().name();
    if (!request.client().authenticated() || !request.header("origin").isEmpty()) {
      throw new Problem(403, "Only an agent with a node's certificate may call this");
    }
    String line = request.method() + " " + request.path();
    if (line.equals("GET " + ROOT + "/events")) {
      return doorbells.connect(certname).response();
    }
    if (line.equals("POST " + ROOT + "/claims")) {
      UUID process = token(body(request, Claim.class).process());
      try {
        return Response.json(200, Stored.tree(inTurn(() -> claims.claim(certname, process))));
      } finally {
        doorbells.answered(certname);
      }
    }
    String runs = "POST " + ROOT + "/runs/";
    if (line.startsWith(runs)) {
      UUID token = token(line.substring(runs.length()));
      Reports.Report report = body(request, Reports.Report.class);
      return Response.json(200, inTurn(() -> reports.take(certname, token, report)));
    }
    throw Problem.notFound("There is no such route");
  }

  private <T> T inTurn(Supplier<T> work) {
    try {
      if (connections.tryAcquire(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
        try {
          return work.get();
        } finally {
          connections.release();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw Problem.unavailable("Too many agents are calling at once", PATIENCE);
  }

  private static <T> T body(Request request, Class<T> type) {
    JsonNode json = Json.readSecret(request.readBody(MAX_BODY, "fixed"), "The body");
    JobParameter.require(json.isObject(), "body", "must be an object");
    return Binder.bind(type, json);
  }

  private static UUID token(String text) {
    JobParameter.require(TOKEN.matcher(text).matches(), text, "is not a UUID");
    return UUID.fromString(text);
  }

  @Override
  public void close() {
    scheduler.close();
  }
}
