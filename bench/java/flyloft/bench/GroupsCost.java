package flyloft.bench;

import static flyloft.bench.Measurement.format;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Caller;
import flyloft.audit.Actor;
import flyloft.classify.Classifier;
import flyloft.classify.Group;
import flyloft.classify.GroupTree;
import flyloft.classify.Groups;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.rules.Subject;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Identity;
import flyloft.sandbox.Sandbox;
import flyloft.secrets.Keyring;
import flyloft.secrets.Secrets;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The steady state with many groups and with none. Each side has its own nodes, whose catalogs stay
 * cached, so the sides can take turns as ABBA and a JVM that is still warming favours neither.
 */
@Command(name = "groups", description = "Flyloft's steady state with 2,000 groups and with none.")
final class GroupsCost implements Callable<Integer> {
  private static final int CLIENTS = 4;
  private static final int ALONE = 2000;

  @Option(names = "--groups", paramLabel = "N", description = "Groups (default 2000).")
  int groups = 2000;

  @Option(names = "--warm-up", paramLabel = "N", description = "Runs at first (default 400).")
  int warmUp = 400;

  @Option(names = "--runs", paramLabel = "N", description = "Runs in each turn (default 100).")
  int runs = 100;

  @Mixin Stacks stacks = new Stacks();

  private record Side(
      String label, List<Group> tree, List<SimulatedAgent> agents, List<Measurement> turns) {
    double millisEach() {
      return turns.stream().mapToDouble(Measurement::cpuSecondsEach).average().orElseThrow() * 1000;
    }

    Load hits(int count) {
      return new Load(label, count, CLIENTS, i -> agents.get(i % agents.size()).runFromCache());
    }
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    // Pre-warming would replace the catalogs of the side that is waiting for its turn, and
    // one shadow compile would outweigh what is measured.
    Path conf =
        Files.writeString(
            Sandbox.ROOT.resolve("target/bench-groups.conf"),
            "flyloft.catalog-cache { prewarm.enabled: false, shadow.enabled: false }\n");
    Sandbox sandbox = stacks.start("groups", "--conf", conf.toString());
    List<SimulatedAgent> agents = enrol(sandbox);
    Side many =
        new Side(
            groups + " groups",
            GroupMix.groups(groups),
            agents.subList(0, CLIENTS),
            new ArrayList<>());
    Side none =
        new Side("no groups", List.of(), agents.subList(CLIENTS, 2 * CLIENTS), new ArrayList<>());

    Settings settings = Settings.load(sandbox.directory().resolve("server1/conf.d"));
    List<Measurement> turns = new ArrayList<>();
    try (Database database = Database.visit(settings)) {
      Keyring keyring = Keyring.open(settings, database);
      Groups saved =
          new Classifier(
                  settings, database, keyring, new Secrets(database, keyring), Optional.empty())
              .groups(Caller.unlimited(Actor.SYSTEM), Optional.empty());
      for (Side side : List.of(none, many)) {
        saved.replaceAll(side.tree);
        new Load("first runs", CLIENTS, CLIENTS, i -> side.agents.get(i).run()).run();
      }
      many.hits(warmUp).run();
      for (Side side : List.of(many, none, none, many, none, many, many, none)) {
        saved.replaceAll(side.tree);
        side.hits(2 * CLIENTS).run();
        Measurement turn = new Meter(sandbox).measure(side.hits(runs));
        side.turns.add(turn);
        turns.add(turn);
        System.err.print(
            format("%s: %.1f ms of CPU a run%n", side.label, turn.cpuSecondsEach() * 1000));
      }
    }

    System.out.print(
        format(
            "%n%s; %d clients, %d warm-up runs%n%n%s%n"
                + "A run takes %.1f ms of CPU with the groups and %.1f ms without: %+.1f%%.%n",
            stacks,
            CLIENTS,
            warmUp,
            Measurement.table("run", turns),
            many.millisEach(),
            none.millisEach(),
            (many.millisEach() / none.millisEach() - 1) * 100));
    printAlone(GroupTree.EMPTY.replacedBy(many.tree));
    stacks.finish();
    return 0;
  }

  // The role with the smallest catalog, beside which classifying weighs the most.
  private List<SimulatedAgent> enrol(Sandbox sandbox) throws IOException {
    List<SimulatedAgent> agents = new ArrayList<>();
    for (KeyPair key : AgentKeys.first(2 * CLIENTS)) {
      String certname = format("base%03d.example.test", agents.size() + 1);
      Identity identity = Identity.enrol(sandbox.anonymous(), certname, key);
      agents.add(new SimulatedAgent(certname, sandbox.anonymous().as(identity), stacks.puppet));
    }
    return agents;
  }

  /** The difference above is near its noise, so this times the classifier by itself. */
  private static void printAlone(GroupTree tree) {
    JsonNode trusted = Json.object().put("domain", "example.test");
    List<Subject> nodes = new ArrayList<>();
    while (nodes.size() < ALONE) {
      String name = format("base%05d.example.test", nodes.size());
      nodes.add(new Subject(name, AgentCalls.facts(name), trusted));
    }
    double first = millisEach(tree, nodes);
    System.out.print(
        format(
            "Alone, for %d nodes in %d groups each: %.3f ms of CPU at a node's first run after an"
                + " edit, and %.3f ms at its next.%n",
            ALONE, tree.outcome(nodes.get(0)).groups().size(), first, millisEach(tree, nodes)));
  }

  private static double millisEach(GroupTree tree, List<Subject> nodes) {
    long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    nodes.forEach(tree::classify);
    return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before)
        / 1e6
        / nodes.size();
  }
}
