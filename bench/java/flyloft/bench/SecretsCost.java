package flyloft.bench;

import static flyloft.bench.Measurement.format;

import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.sandbox.Sandbox;
import flyloft.secrets.Keyring;
import flyloft.secrets.Registry;
import flyloft.secrets.Secret;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The steady state with many secrets and with none. A warming JVM gets faster, so the side with
 * secrets goes first, and whatever warming is left counts against it.
 */
@Command(
    name = "secrets",
    description = "Flyloft's steady state with 10,000 secrets and with none.")
final class SecretsCost implements Callable<Integer> {
  private static final int CLIENTS = 4;
  private static final String ALPHABET =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/!@";

  @Option(names = "--secrets", paramLabel = "N", description = "Secrets (default 10000).")
  int secrets = 10_000;

  @Option(names = "--nodes", paramLabel = "N", description = "Distinct nodes (default 20).")
  int nodes = 20;

  @Option(names = "--warm-up", paramLabel = "N", description = "Runs at first (default 3000).")
  int warmUp = 3000;

  @Option(names = "--runs", paramLabel = "N", description = "Runs for each row (default 2000).")
  int runs = 2000;

  @Mixin Stacks stacks = new Stacks();

  private final List<SimulatedAgent> fleet = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Sandbox sandbox = stacks.start("secrets");
    fleet.addAll(AgentRuns.enrol(sandbox, AgentKeys.first(nodes), stacks.puppet));
    new Load("first runs", nodes, CLIENTS, i -> fleet.get(i).run()).run();

    Settings settings = Settings.load(sandbox.directory().resolve("server1/conf.d"));
    Measurement many;
    Measurement none;
    try (Database database = Database.visit(settings)) {
      Registry registry = new Registry(database, Keyring.open(settings, database));
      registry.importAll(Actor.SYSTEM, "benchmark", values(secrets));
      hits("warm-up", warmUp).run();
      many = new Meter(sandbox).measure(hits(secrets + " secrets", runs));

      // All but the last go unannounced, so that the server rebuilds only once.
      database.run(db -> db.execute("DELETE FROM secret WHERE id < (SELECT max(id) FROM secret)"));
      Secret last = registry.list(null, null, 0, 1).get(0);
      registry.remove(Actor.SYSTEM, last.id());
      hits("settling", runs / 10).run();
      none = new Meter(sandbox).measure(hits("no secrets", runs));
    }
    System.out.print(
        format(
            "%n%s; %d nodes, %d clients, %d warm-up runs%n%n%s%nWith secrets: %+.1f%% CPU a run.%n",
            stacks,
            nodes,
            CLIENTS,
            warmUp,
            Measurement.table("run", List.of(many, none)),
            (many.cpuSecondsEach() / none.cpuSecondsEach() - 1) * 100));
    stacks.finish();
    return 0;
  }

  /** Passwords of 12 to 40 characters, and one in a hundred a key of 25 lines. */
  static Map<String, String> values(int secrets) {
    Random random = new Random(1);
    Map<String, String> labels = new HashMap<>();
    while (labels.size() < secrets) {
      String value =
          labels.size() % 100 == 0
              ? text(random, 25 * 64).replaceAll(".{64}", "$0\n")
              : text(random, random.nextInt(12, 41));
      labels.put(value, "");
    }
    return labels;
  }

  private static String text(Random random, int length) {
    return random
        .ints(length, 0, ALPHABET.length())
        .mapToObj(at -> ALPHABET.substring(at, at + 1))
        .collect(Collectors.joining());
  }

  private Load hits(String label, int count) {
    return new Load(label, count, CLIENTS, i -> fleet.get(i % nodes).runFromCache());
  }
}
