package flyloft.bench;

import static flyloft.bench.Measurement.format;

import flyloft.sandbox.Sandbox;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The inventory: beside PuppetDB at one size, and beside itself at ten times that. */
@Command(name = "puppetdb", description = "Ingest, a day's disk and WAL, and dashboard queries.")
final class PuppetDbWork implements Callable<Integer> {
  private enum Part {
    STOCK,
    FLYLOFT,
    SCALE
  }

  private record Side(
      Measurement newNodes, Measurement runs, Writes day, List<Dashboard.Timing> queries) {}

  @Option(names = "--nodes", paramLabel = "N", description = "The fleet's size (default 2000).")
  int nodes = 2000;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Unchanged runs of each node, scaled to a day's 48 (default 2).")
  int rounds = 2;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "stock|flyloft|scale",
      description = "Run only these parts. Scale includes Flyloft.")
  List<Part> parts = List.of(Part.values());

  @Mixin Stacks stacks = new Stacks();

  private final Instant now = Instant.now();

  @Override
  public Integer call() throws InterruptedException {
    System.out.printf("%n%s, %d nodes%n", stacks, nodes);
    Side stock =
        parts.contains(Part.STOCK)
            ? measure("PuppetDB", stacks.start("pdb-stock", "--stock"))
            : null;
    if (parts.contains(Part.FLYLOFT) || parts.contains(Part.SCALE)) {
      Sandbox sandbox = stacks.start("pdb-flyloft");
      Side flyloft = measure("Flyloft", sandbox);
      if (stock != null) {
        compare(stock, flyloft);
      }
      if (parts.contains(Part.SCALE)) {
        grow(sandbox, flyloft.queries());
      }
    }
    stacks.finish();
    return 0;
  }

  private Side measure(String name, Sandbox sandbox) throws InterruptedException {
    Fleet fleet = new Fleet(1, nodes, now);
    try (PdbClient client = new PdbClient(sandbox)) {
      Ingest ingest = new Ingest(sandbox, client);
      Measurement newNodes = ingest.measure(name + ", new", fleet, -rounds - 2);
      Measurement runs = ingest.measure(name, fleet, -rounds - 1);
      Writes day = ingest.day(fleet.unchanged(), -rounds, rounds);
      // The dashboards need failures and changes among the latest reports.
      ingest.sendReports(fleet, 0, nodes, 0);
      Side side = new Side(newNodes, runs, day, new Dashboard(fleet, now).time(sandbox));
      System.out.printf(
          "%n%s%n%s, a day: %s%n%n%s",
          Measurement.table("run", List.of(newNodes, runs)),
          name,
          day,
          Dashboard.table(side.queries()));
      return side;
    }
  }

  private static void compare(Side stock, Side flyloft) {
    System.out.print(
        format(
            "%nIngest per CPU-second: %.1f times PuppetDB's; of new nodes, %.1f times%n"
                + "A day: %.3f of PuppetDB's disk, %.3f of its WAL%n%n%s",
            stock.runs().cpuSecondsEach() / flyloft.runs().cpuSecondsEach(),
            stock.newNodes().cpuSecondsEach() / flyloft.newNodes().cpuSecondsEach(),
            flyloft.day().disk() / stock.day().disk(),
            flyloft.day().wal() / stock.day().wal(),
            Dashboard.besideStock(stock.queries(), flyloft.queries())));
  }

  /** The added nodes get as many reports as the first ones have. */
  private void grow(Sandbox sandbox, List<Dashboard.Timing> small) throws InterruptedException {
    Fleet fleet = new Fleet(1, 10 * nodes, now);
    try (PdbClient client = new PdbClient(sandbox)) {
      Ingest ingest = new Ingest(sandbox, client);
      int first = -rounds - 2;
      new Load(
              "More nodes",
              9 * nodes,
              PdbClient.CLIENTS,
              index -> client.sendRun(fleet, nodes + index, first))
          .run();
      for (int run = first + 1; run <= 0; run++) {
        boolean quiet = run >= -rounds && run < 0;
        ingest.sendReports(quiet ? fleet.unchanged() : fleet, nodes, 10 * nodes, run);
      }
    }
    System.out.printf(
        "%nAt %d nodes:%n%n%s",
        10 * nodes, Dashboard.atTwoSizes(small, new Dashboard(fleet, now).time(sandbox)));
  }
}
