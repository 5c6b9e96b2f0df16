package flyloft.bench;

import flyloft.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Fills a running sandbox with a generated fleet, for {@code bin/demo start --fleet N}. */
@Command(name = "fleet", description = "Posts generated nodes to a running sandbox's PDB_URL.")
public final class LoadFleet implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "DIR", description = "The sandbox's directory.")
  Path directory = Path.of("");

  @Parameters(index = "1", paramLabel = "NODES", description = "How many nodes.")
  int nodes;

  @Option(names = "--runs", paramLabel = "N", description = "Runs of each node (default 1).")
  int runs = 1;

  @Option(names = "--seed", paramLabel = "N", description = "Chooses the fleet (default 1).")
  long seed = 1;

  public static void main(String[] args) {
    System.exit(new CommandLine(new LoadFleet()).execute(args));
  }

  @Override
  public Integer call() throws InterruptedException {
    if (nodes < 1 || runs < 1) {
      System.err.println("The numbers of nodes and of runs must be 1 or more.");
      return 2;
    }
    Sandbox sandbox = new Sandbox(directory);
    Fleet fleet = new Fleet(seed, nodes, Instant.now());
    try (PdbClient client = new PdbClient(sandbox)) {
      new Load(
              "Generated runs",
              Math.multiplyExact(nodes, runs),
              PdbClient.CLIENTS,
              i -> client.sendRun(fleet, i % nodes, i / nodes - runs + 1))
          .run();
    }
    new Meter(sandbox).drainPuppetDb();
    return 0;
  }
}
