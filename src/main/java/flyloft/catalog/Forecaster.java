package flyloft.catalog;

import flyloft.catalog.ProposedExports.Exporter;
import flyloft.code.CodeSnapshot;
import flyloft.http.Problem;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/**
 * Forecasts one scenario, node by node and on several threads. It goes in rounds: what the nodes of
 * one round would export is what the collectors of the next one get.
 */
public final class Forecaster {
  private static final Duration POLL = Duration.ofMillis(50);

  /** A server's means to forecast. */
  public record Means(BackgroundCompiler compiler, CompileHistory history) {
    ThisServer server() {
      return compiler.server();
    }

    /** How many compiles may run at once. */
    public int lanes() {
      return compiler.lanes();
    }
  }

  final Means means;
  final Scenario scenario;
  final ProposedExports savedExports;

  private final BooleanSupplier wanted;
  private final AtomicInteger compiles = new AtomicInteger();
  private final Map<String, Optional<String>> codeDigests = new ConcurrentHashMap<>();
  private final Map<String, Exporter> exporters = new ConcurrentHashMap<>();
  private final Map<String, List<List<String>>> collectors = new ConcurrentHashMap<>();
  private final Map<List<String>, Optional<String>> foreignRuby = new ConcurrentHashMap<>();
  private volatile ProposedExports exports;

  /** Once {@code wanted} is false, a forecast that waits for a JRuby is cancelled. */
  public Forecaster(Means means, Scenario scenario, BooleanSupplier wanted) {
    this.means = means;
    this.scenario = scenario;
    this.wanted = wanted;
    savedExports = new ProposedExports(means.server().otherNodes(), Map.of());
    exports = savedExports;
    Optional<String> idle = means.server().whyIdle();
    if (idle.isPresent()) {
      throw new Problem(409, "The catalog cache is idle on this server: " + idle.get());
    }
    String to = scenario.to();
    if (to != null && code(to).isEmpty()) {
      throw Problem.invalid(
          means.server().environments().exists(to)
              ? "Flyloft cannot vouch for the files of " + to + "; the server's log says why"
              : "This server has no environment " + to + ". Deploy it first");
    }
  }

  /** {@code environment} is the one that the node is in now. */
  public Forecast forecast(String certname, String environment) {
    return new NodeForecast(this, certname, environment).make();
  }

  /** Ends a round, and gives the nodes that would collect something else than they did in it. */
  public List<String> nextRound() {
    ProposedExports earlier = exports;
    ProposedExports next = new ProposedExports(means.server().otherNodes(), exporters);
    exports = next;
    if (earlier.isEmpty() && next.isEmpty()) {
      return List.of();
    }
    return collectors.entrySet().stream()
        .filter(node -> node.getValue().stream().anyMatch(key -> next.differsFrom(earlier, key)))
        .map(Map.Entry::getKey)
        .toList();
  }

  ProposedExports exports() {
    return exports;
  }

  void collects(String certname, List<List<String>> keys) {
    collectors.compute(certname, (name, old) -> keys.isEmpty() ? null : keys);
  }

  /** Empty for a node whose exports stay as they are. */
  void exports(String certname, Optional<Exporter> changed) {
    exporters.compute(certname, (name, old) -> changed.orElse(null));
  }

  /** Half of a fleet held against other code than the rest would describe no change at all. */
  Optional<CodeSnapshot> code(String environment) {
    Optional<CodeSnapshot> code = means.server().environments().snapshot(environment);
    Optional<String> digest = code.flatMap(CodeSnapshot::digest);
    if (!codeDigests.computeIfAbsent(environment, unused -> digest).equals(digest)) {
      throw new Problem(409, "The code of " + environment + " changed meanwhile. Start again");
    }
    return code.filter(unused -> digest.isPresent());
  }

  /** A file that a compile in {@code to} could leave behind for the catalogs of {@code from}. */
  Optional<String> foreignRuby(CodeSnapshot from, CodeSnapshot to) {
    return foreignRuby.computeIfAbsent(
        List.of(from.name(), to.name()), unused -> LastingRuby.firstForeign(from, to));
  }

  /** Waits for an idle JRuby. Empty once the scenario's compiles are used up. */
  Optional<Replayed> compile(Replay replay, UnaryOperator<World> adjusted) {
    if (compiles.incrementAndGet() > scenario.maxCompiles()) {
      return Optional.empty();
    }
    BackgroundCompiler compiler = means.compiler;
    while (wanted.getAsBoolean()) {
      Optional<Replayed> done =
          compiler.hasIdleJRuby()
              ? compiler.compileIfIdle(replay, adjusted.apply(compiler.world(replay)))
              : Optional.empty();
      if (done.isPresent()) {
        return done;
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
    throw new CancellationException();
  }
}
