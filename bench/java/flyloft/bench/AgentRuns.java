package flyloft.bench;

import static flyloft.bench.Measurement.format;

import flyloft.sandbox.Caller;
import flyloft.sandbox.Identity;
import flyloft.sandbox.Sandbox;
import java.security.KeyPair;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Whole agent runs: on the stock stack, on Flyloft when they miss, and when they hit. */
@Command(name = "runs", description = "Whole agent runs (the default scenario).")
final class AgentRuns implements Callable<Integer> {
  private static final List<String> ROLES = List.of("base", "web", "db", "cache");
  private static final Size FULL = new Size(100, 500, 200);
  private static final Size QUICK = new Size(20, 40, 40);
  private static final int CLIENTS = 4;
  // Hits are so short that the kernel's 10 ms ticks and one garbage collection would blur a few.
  private static final int HITS_PER_COMPILED_RUN = 10;

  private record Size(int nodes, int warmUp, int runs) {}

  private enum Only {
    STOCK,
    FLYLOFT,
    HITS
  }

  private enum Phase {
    STOCK("stock", "", SimulatedAgent::run),
    MISS("Flyloft, miss", "miss", SimulatedAgent::upgradeAndRun),
    HIT("Flyloft, hit", "hit", SimulatedAgent::run);

    final String label;
    final String verdict;
    final Function<SimulatedAgent, String> run;

    Phase(String label, String verdict, Function<SimulatedAgent, String> run) {
      this.label = label;
      this.verdict = verdict;
      this.run = run;
    }
  }

  @Option(names = "--quick", description = "Few nodes and little warm-up: a check, not a result.")
  boolean quick;

  @Option(names = "--only", paramLabel = "stock|flyloft|hits", description = "Measure only this.")
  @Nullable Only only;

  @Option(names = "--nodes", paramLabel = "N", description = "Distinct nodes (default 100).")
  @Nullable Integer nodes;

  @Option(
      names = "--warm-up",
      paramLabel = "N",
      description = "Runs before each measurement (default 500).")
  @Nullable Integer warmUp;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Measured runs (default 200), and ten times as many hits.")
  @Nullable Integer runs;

  @Mixin Stacks stacks = new Stacks();
  @Spec CommandSpec spec;

  private final Map<Phase, Measurement> results = new EnumMap<>(Phase.class);

  @Override
  public Integer call() throws InterruptedException {
    Size size = size();
    List<KeyPair> keys = AgentKeys.first(size.nodes());
    if (only == null || only == Only.STOCK) {
      measure(stacks.start("stock", "--stock"), keys, size, List.of(Phase.STOCK));
    }
    if (only != Only.STOCK) {
      List<Phase> phases = only == Only.HITS ? List.of(Phase.HIT) : List.of(Phase.MISS, Phase.HIT);
      measure(stacks.start("flyloft"), keys, size, phases);
    }
    print(size);
    stacks.finish();
    return 0;
  }

  private Size size() {
    Size base = quick ? QUICK : FULL;
    Size size =
        new Size(
            nodes == null ? base.nodes() : nodes,
            warmUp == null ? base.warmUp() : warmUp,
            runs == null ? base.runs() : runs);
    for (int count : List.of(size.nodes(), size.runs())) {
      if (count <= 0 || count % ROLES.size() != 0) {
        throw new ParameterException(
            spec.commandLine(), "--nodes and --runs must be positive multiples of the 4 roles");
      }
    }
    if (size.warmUp() < size.nodes()) {
      throw new ParameterException(
          spec.commandLine(), "--warm-up must give each of the " + size.nodes() + " nodes a run");
    }
    return size;
  }

  private void measure(Sandbox sandbox, List<KeyPair> keys, Size size, List<Phase> phases)
      throws InterruptedException {
    List<SimulatedAgent> fleet = enrol(sandbox, keys, stacks.puppet);
    for (Phase phase : phases) {
      Function<Integer, String> run = i -> phase.run.apply(fleet.get(i % fleet.size()));
      new Load(phase.label + ", warm-up", size.warmUp(), CLIENTS, run::apply).run();
      int count = size.runs() * (phase == Phase.HIT ? HITS_PER_COMPILED_RUN : 1);
      Load load = new Load(phase.label, count, CLIENTS, i -> expect(phase, run.apply(i)));
      Measurement result = new Meter(sandbox).measure(load);
      System.err.println(format("%s: %.4f CPU-s/run", phase.label, result.cpuSecondsEach()));
      results.put(phase, result);
    }
  }

  static List<SimulatedAgent> enrol(Sandbox sandbox, List<KeyPair> keys, int puppet) {
    Caller anonymous = sandbox.anonymous();
    List<SimulatedAgent> fleet = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      String certname = format("%s%03d.example.test", ROLES.get(i % ROLES.size()), i + 1);
      Identity identity = Identity.enrol(anonymous, certname, keys.get(i));
      fleet.add(new SimulatedAgent(certname, anonymous.as(identity), puppet));
    }
    return fleet;
  }

  private static void expect(Phase phase, String verdict) {
    if (!verdict.split(";")[0].equals(phase.verdict)) {
      throw new IllegalStateException(
          "X-Flyloft-Cache was '" + verdict + "', not '" + phase.verdict + "'");
    }
  }

  private void print(Size size) {
    if (size.nodes() < FULL.nodes() || size.warmUp() < FULL.warmUp() || size.runs() < FULL.runs()) {
      System.out.println("\nQUICK MODE: too little work for these figures to be quoted.");
    }
    System.out.printf(
        "%n%s; %d nodes, %d clients, %d warm-up runs for each row%n%n%s%n",
        stacks,
        size.nodes(),
        CLIENTS,
        size.warmUp(),
        Measurement.table("run", List.copyOf(results.values())));
    Measurement stock = results.get(Phase.STOCK);
    Measurement hit = results.get(Phase.HIT);
    if (stock != null && hit != null) {
      System.out.print(
          format(
              "Steady state against stock: %.1f times the runs per CPU-second,"
                  + " %.1f times the runs per second,%n"
                  + "  %.3f of the p50, %.3f of the p99, %.2f of the memory.%n"
                  + "A run that misses against a stock run: %+.1f%% CPU.%n",
              stock.cpuSecondsEach() / hit.cpuSecondsEach(),
              hit.perSecond() / stock.perSecond(),
              hit.percentileMillis(50) / stock.percentileMillis(50),
              hit.percentileMillis(99) / stock.percentileMillis(99),
              (double) hit.residentBytes() / stock.residentBytes(),
              (results.get(Phase.MISS).cpuSecondsEach() / stock.cpuSecondsEach() - 1) * 100));
    }
  }
}
