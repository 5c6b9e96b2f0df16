package flyloft.adapters.deploy;

import static flyloft.access.Permission.DEPLOYS_READ;
import static flyloft.access.Permission.DEPLOYS_RUN;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Callers;
import flyloft.api.Adapter;
import flyloft.api.Adapter.Admitted;
import flyloft.api.Route;
import flyloft.db.Server;
import flyloft.deploy.Change;
import flyloft.deploy.Deploy;
import flyloft.deploy.Deployer;
import flyloft.deploy.Deploys;
import flyloft.deploy.TlsDates;
import flyloft.endpoints.Services;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Response;
import flyloft.puppet.PuppetSettings;
import flyloft.puppet.SavedSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/** The API of Stagehand's deploy agent. */
public final class DeployApi {
  private static final int LARGEST_BODY = 64 << 10;
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration RETRY_AFTER = Duration.ofSeconds(30);

  /** Each holds one of the threads that agents need. */
  private static final int MOST_WAITING_CALLERS = 16;

  private final Services services;
  private final Deploys deploys;
  private final Semaphore waiting = new Semaphore(MOST_WAITING_CALLERS);

  public DeployApi(Services services) {
    this.services = services;
    deploys = services.deploys();
  }

  public Adapter adapter() {
    return new Adapter(
        List.of("/api/v1/deploys", "/api/v1/removals", "/api/v1/environments", "/api/v1/info"),
        List.of(
            Route.of("POST /api/v1/deploys", DEPLOYS_RUN, "Deploys environments.")
                .applyingLimits()
                .adapts(this::start),
            Route.of("GET /api/v1/deploys", DEPLOYS_READ, "Lists deploys.").adapts(this::list),
            Route.of("GET /api/v1/deploys/{id}", DEPLOYS_READ, "Shows a deploy.")
                .adapts(call -> show(call, "deploy")),
            Route.of("DELETE /api/v1/environments/{name}", DEPLOYS_RUN, "Removes an environment.")
                .applyingLimits()
                .adapts(this::remove),
            Route.of("GET /api/v1/removals/{id}", DEPLOYS_READ, "Shows a removal.")
                .adapts(call -> show(call, "removal")),
            Route.of("GET /api/v1/info", DEPLOYS_READ, "Describes this server.")
                .adapts(call -> info())),
        new Deployers(deploys.settings(), new Callers(services.database()))::identify,
        DeployApi::render);
  }

  static Response render(Problem problem) {
    ObjectNode body = Json.MAPPER.createObjectNode().put("error", problem.getMessage());
    if (problem.status() == 422) {
      body.put("field", problem.getMessage().split(":", 2)[0]);
    }
    return Response.json(problem.status(), body);
  }

  private Response start(Admitted call) {
    DeployRequest request = DeployRequest.parse(call.request().readBody(LARGEST_BODY, "64 KiB"));
    if (!request.waits()) {
      return accepted(deploys.start(call.caller(), request.changes()), "deploys");
    }
    if (!waiting.tryAcquire()) {
      throw Problem.unavailable(MOST_WAITING_CALLERS + " callers are waiting", RETRY_AFTER);
    }
    try {
      long id = deploys.start(call.caller(), request.changes()).id();
      while (deploys.get(id).finishedAt() == null) {
        Thread.sleep(POLL.toMillis());
      }
      boolean reads = call.caller().has(DEPLOYS_READ);
      return Response.json(200, JobDocument.of(reads ? deploys.withOutput(id) : deploys.get(id)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Problem.unavailable("This server is stopping; the deploy goes on", RETRY_AFTER);
    } finally {
      waiting.release();
    }
  }

  private Response remove(Admitted call) {
    String name = DeployRequest.environment("env", call.name("name"));
    Change change = new Change(name, Change.Action.REMOVE, null);
    return accepted(deploys.start(call.caller(), List.of(change)), "removals");
  }

  private static Response accepted(Deploy deploy, String collection) {
    return Response.json(202, JobDocument.of(deploy))
        .withHeader("Location", "/api/v1/" + collection + "/" + deploy.token());
  }

  private Response show(Admitted call, String kind) {
    return deploys
        .withToken(call.name("id"))
        .map(deploys::withOutput)
        .filter(deploy -> deploy.removal() == kind.equals("removal"))
        .map(deploy -> Response.json(200, JobDocument.of(deploy)))
        .orElseThrow(() -> Problem.notFound(kind + " not found"));
  }

  private Response list(Admitted call) {
    String limit = call.request().params().text("limit").orElse("20");
    if (!limit.matches("100|[1-9]\\d?")) {
      throw DeployRequest.wrong("limit", "give a whole number from 1 to 100");
    }
    List<ObjectNode> jobs =
        deploys
            .list(new Deploys.Filter(null, false), Long.MAX_VALUE, Integer.parseInt(limit))
            .stream()
            .map(each -> JobDocument.of(deploys.withOutput(each.id())))
            .toList();
    return Response.json(200, Map.of("deploys", jobs));
  }

  private Response info() {
    PuppetSettings puppet =
        SavedSettings.read(services.settings())
            .orElseThrow(() -> Problem.unavailable("No server has started here", RETRY_AFTER));
    String server = puppet.get("certname");
    TlsDates tls = new TlsDates(puppet);
    Optional<String> version =
        Server.all(services.database()).stream()
            .filter(each -> each.name().equals(server))
            .map(Server::version)
            .findAny();
    return Response.json(
        200,
        Json.MAPPER
            .createObjectNode()
            .put("version", version.orElse(""))
            .put("engine", "r10k")
            .put("engine_version", deploys.r10kVersion(server).orElse(null))
            .put("environments_dir", Deployer.environmentsDir(puppet).toString())
            .put("cert_not_after", tls.certificateEnd().map(Instant::toString).orElse(null))
            .put("crl_next_update", tls.crlEnd().map(Instant::toString).orElse(null))
            .put("config_source", "flyloft.conf"));
  }
}
