package flyloft.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.contentOf;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.code.CodeDir;
import flyloft.code.CodeSnapshot;
import flyloft.code.Environments;
import flyloft.config.Settings;
import flyloft.endpoints.Services;
import flyloft.endpoints.TestApi;
import flyloft.http.Json;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.AlreadyStored;
import flyloft.inventory.CompiledCatalog;
import flyloft.inventory.Facts;
import flyloft.inventory.InventorySettings;
import flyloft.puppet.AgentRouter;
import flyloft.puppet.PuppetSettings;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A server whose background work moves only when a test says so. In Puppet's place stands a
 * compiler that makes one resource of the file that is named like the node, less its digits. A file
 * that begins with "exports" also exports its text, and one with "collects" adds what it gets.
 */
final class TestCompiler implements IdleJRubies, Programs, AutoCloseable {
  /** The nodes that were compiled without an agent. */
  final List<String> inBackground = new ArrayList<>();

  final TestApi api;
  final CacheUpkeep upkeep;
  int idle = 1;

  /** Goes into each catalog, unseen by the trace. */
  String hidden = "";

  Runnable duringCompile = () -> {};

  private final Environments environments;
  private final Interpreters interpreters = new Interpreters(List.of());
  private final LoadedRuby ruby = interpreters.add();
  private final AgentRouter router;

  TestCompiler(Settings settings, CodeDir code) {
    api = new TestApi(settings);
    Services services = api.services;
    PuppetSettings puppet =
        new PuppetSettings(
            code.settings(CodeDir.PUPPET_7).values(),
            Set.of(),
            Map.of("facts", "json", "catalog", "compiler", "node", "plain"),
            Map.of(),
            CodeDir.PUPPET_7);
    environments = new Environments(puppet);
    ThisServer server =
        new ThisServer(
            puppet,
            environments,
            services.classifier(),
            interpreters,
            this,
            null,
            new OtherNodes(services.inventory().exports(), null));
    CacheSettings cached = CacheSettings.from(settings);
    CatalogCache cache =
        new CatalogCache(cached, services.database(), services.keyring(), Clock.systemUTC());
    PrometheusRegistry metrics = new PrometheusRegistry();
    AlreadyStored stored = new AlreadyStored();
    upkeep =
        new CacheUpkeep(
            settings,
            services.database(),
            services.keyring(),
            services.inventory(),
            stored,
            server,
            cache,
            this,
            new Capacity(1, 200, 10),
            metrics);
    router = new AgentRouter(metrics);
    new CatalogRoute(
            InventorySettings.from(settings),
            cached,
            server,
            services.inventory(),
            stored,
            cache,
            new CacheCounters(metrics),
            upkeep)
        .register(router);
  }

  /** The verdict and the catalog's message. */
  String ask(String node) {
    ObjectNode none = Json.MAPPER.createObjectNode();
    Asker asker = new Asker(node, true, new byte[0], "", "production", "*/*", Map.of());
    Request request =
        new Replay(asker, new Facts(node, none, none, Instant.now()), false).toRequest();
    Response response = router.handle(request, body -> compile(node, "production"));
    return response.headers().get("X-Flyloft-Cache")
        + ": "
        + Json.read(response.readBody()).at("/resources/0/parameters/message").asText();
  }

  private Response compile(String node, String environment) {
    CodeSnapshot code = environments.snapshot(environment).orElseThrow();
    Recording recording = interpreters.recording();
    recording.begin(code, List.of(), "");
    Path file = code.root().resolve(node.replaceAll("\\d", ""));
    recording.path(file.toString());
    String message = contentOf(file.toFile(), UTF_8) + hidden;
    duringCompile.run();
    if (message.contains("broken")) {
      return Response.json(500, Map.of("message", message));
    }
    if (message.startsWith("collects")) {
      message += Json.read(recording.collect("Host", node, "null")).findValuesAsText("title");
    } else if (message.startsWith("clock")) {
      recording.uncacheable("clock", "reads the clock");
    }
    var exported = Map.of("type", "Host", "title", message, "parameters", Map.of());
    recording.storedAs(
        CompiledCatalog.of(
            Json.write(
                message.startsWith("exports") ? Map.of("exports", List.of(exported)) : Map.of())));
    recording.finish("[]", ruby);
    var resource = Map.of("type", "Notify", "title", "n", "parameters", Map.of("message", message));
    return Response.json(
        200, Map.of("environment", environment, "version", 1, "resources", List.of(resource)));
  }

  @Override
  public int size() {
    return 1;
  }

  @Override
  public int idle() {
    return idle;
  }

  @Override
  public Optional<Response> askIfIdle(Request request) {
    String node = request.client().name();
    inBackground.add(node);
    return Optional.of(compile(node, request.params().text("environment").orElseThrow()));
  }

  @Override
  public String codeId(String environment) {
    return null;
  }

  @Override
  public String output(List<String> command, boolean withErrorOutput) {
    return null;
  }

  @Override
  public void close() {
    environments.close();
    api.close();
  }
}
