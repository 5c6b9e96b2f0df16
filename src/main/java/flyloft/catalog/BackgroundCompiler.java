package flyloft.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Response;
import flyloft.inventory.AlreadyStored;
import flyloft.inventory.Inventory;
import flyloft.secrets.Redactor;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Compiles without an agent, on a JRuby that nobody else wants. Nothing is stored: no facts,
 * catalog, exports or secrets. Functions do run.
 */
public final class BackgroundCompiler {
  private static final Duration POLL = Duration.ofMillis(50);

  private final ThisServer server;
  private final CatalogCache cache;
  private final Inventory inventory;
  private final LastRequests lastRequests;
  private final AlreadyStored alreadyStored;
  private final IdleJRubies jrubies;
  private final TracedCompiler compiler;

  BackgroundCompiler(
      ThisServer server,
      CatalogCache cache,
      Inventory inventory,
      LastRequests lastRequests,
      AlreadyStored alreadyStored,
      IdleJRubies jrubies) {
    this.server = server;
    this.cache = cache;
    this.inventory = inventory;
    this.lastRequests = lastRequests;
    this.alreadyStored = alreadyStored;
    this.jrubies = jrubies;
    compiler = new TracedCompiler(server, cache);
  }

  ThisServer server() {
    return server;
  }

  /** Empty for a node that has no facts, or has never asked Flyloft for a catalog. */
  Optional<Replay> lastRequest(String certname) {
    return inventory.findFacts(certname).flatMap(lastRequests::of);
  }

  /** As things are now. A world reads each input once, so make a new one for each question. */
  World world(Replay replay) {
    return compiler.world(replay.understoodBy(server), new Outputs(server.programs()), () -> {});
  }

  CatalogRequest understood(Replay replay) {
    return replay.understoodBy(server);
  }

  /** The cached catalog that this request would get in that world, or why it would miss. */
  CatalogCache.Lookup cached(Replay replay, World world) {
    return cache.peek(replay.understoodBy(server), world);
  }

  /** One JRuby is left for the agents, unless there is only one. */
  int lanes() {
    return Math.max(1, jrubies.size() - 1);
  }

  boolean hasIdleJRuby() {
    return jrubies.idle() > jrubies.size() - lanes();
  }

  /**
   * Waits for an idle JRuby, or else refuses with 503.
   *
   * @param proposal gives the world to compile in, from the current one
   */
  Replayed compile(Replay replay, UnaryOperator<World> proposal, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    do {
      Optional<Replayed> replayed =
          hasIdleJRuby() ? compileIfIdle(replay, proposal.apply(world(replay))) : Optional.empty();
      if (replayed.isPresent()) {
        return replayed.get();
      }
    } while (System.nanoTime() - deadline < 0 && pause());
    throw Problem.unavailable("No JRuby is idle, as agents come first", Duration.ofSeconds(30));
  }

  private static boolean pause() {
    try {
      Thread.sleep(POLL.toMillis());
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Empty, at once, if no JRuby is idle. */
  Optional<Replayed> compileIfIdle(Replay replay, World world) {
    Optional<String> idle = server.whyIdle();
    if (idle.isPresent()) {
      throw new Problem(409, "This server cannot compile without an agent: " + idle.get());
    }
    Background background = new Background(replay);
    Supplier<Response> puppet =
        () ->
            Optional.of(replay.toRequest())
                .filter(unused -> hasIdleJRuby())
                .flatMap(jrubies::askIfIdle)
                .orElseThrow(NoneIdle::new);
    server.interpreters().enter(background);
    try {
      Compilation done =
          alreadyStored.during(
              Optional.of(replay.facts()),
              () -> compiler.compile(replay.understoodBy(server), world, puppet));
      List<String> secrets = background.secrets();
      String error = done.catalog().isPresent() ? "" : redactor(secrets).text(errorOf(done));
      return Optional.of(new Replayed(done, error, secrets));
    } catch (NoneIdle busy) {
      return Optional.empty();
    } finally {
      server.interpreters().leave();
    }
  }

  private static String errorOf(Compilation failed) {
    Response response = failed.response();
    if (response.status() == 200) {
      return failed.uncacheable().orElseThrow().describe();
    }
    return response.headers().getOrDefault("Content-Type", "").contains("json")
        ? Json.read(response.readBody()).path("message").asText()
        : new String(response.readBody(), UTF_8);
  }

  /** For every known secret, and those of a compile without an agent. */
  Redactor redactor(List<String> secrets) {
    return inventory.secrets().current().redactor().andLearned(secrets);
  }

  private static final class NoneIdle extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
