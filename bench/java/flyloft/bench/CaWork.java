package flyloft.bench;

import static flyloft.bench.Measurement.format;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The CA: beside the stock one at 10,000 certificates, and beside itself at 1,000 and 100,000. */
@Command(name = "ca", description = "Enrolling, listing, signing and revoking.")
final class CaWork implements Callable<Integer> {
  private static final Path CADIRS = Sandbox.ROOT.resolve("target/bench-cadirs");
  private static final int LISTINGS = 5;

  private enum Part {
    STOCK,
    SCALE
  }

  @Option(names = "--quick", description = "A tenth of everything: a check, not a result.")
  boolean quick;

  @Option(names = "--only", paramLabel = "stock|scale", description = "Make only this comparison.")
  List<Part> parts = List.of(Part.values());

  @Mixin Stacks stacks = new Stacks();

  @Override
  public Integer call() throws InterruptedException {
    List<KeyPair> keys = AgentKeys.first(8);
    CaLoads loads = new CaLoads(keys, scaled(500), scaled(500));
    StringBuilder report =
        new StringBuilder(format("%n%s%s%n", stacks, quick ? " (quick: not a result)" : ""));
    try {
      if (parts.contains(Part.STOCK)) {
        report.append(besideStock(loads, new Population(keys.get(0).getPublic())));
      }
      if (parts.contains(Part.SCALE)) {
        report.append(atTwoSizes(loads, new Population(keys.get(0).getPublic())));
      }
    } finally {
      System.out.print(report);
      Outcome.run("rm", "-rf", CADIRS.toString());
    }
    stacks.finish();
    return 0;
  }

  private int scaled(int full) {
    return quick ? full / 10 : full;
  }

  private String besideStock(CaLoads loads, Population population) throws InterruptedException {
    int size = scaled(10_000);
    String cadir = population.growTo(size, CADIRS.resolve("both")).toString();
    List<Measurement> listings = new ArrayList<>();
    List<Measurement> enrolments = new ArrayList<>();
    for (String side : List.of("stock", "Flyloft")) {
      Sandbox sandbox =
          side.equals("stock")
              ? stacks.start("ca-stock", "--cadir", cadir, "--stock", "--no-puppetdb")
              : stacks.start("ca-flyloft", "--cadir", cadir);
      listings.add(loads.list(sandbox, side, size, LISTINGS));
      enrolments.add(loads.enrol(sandbox, side));
    }
    return format(
        "%n%s%nEnrolments per CPU-second: %.2f times the stock CA's%n%n%s%nListing %d certificates: %.1f times as fast%n",
        Measurement.table("enrolment", enrolments),
        enrolments.get(0).cpuSecondsEach() / enrolments.get(1).cpuSecondsEach(),
        Measurement.table("listing", listings),
        size,
        listings.get(0).percentileMillis(50) / listings.get(1).percentileMillis(50));
  }

  private String atTwoSizes(CaLoads loads, Population population) throws InterruptedException {
    int small = scaled(1000);
    int large = scaled(100_000);
    String first = population.growTo(small, CADIRS.resolve("small")).toString();
    Sandbox sandbox = stacks.start("ca-scale", "--cadir", first);
    List<Measurement> rows = new ArrayList<>(loads.signAndRevoke(sandbox, small));
    sandbox
        .cli(
            "flyloft", "ca", "import", population.growTo(large, CADIRS.resolve("large")).toString())
        .orThrow();
    // In the same JVM the JIT would be further along, and the second size would look too cheap.
    sandbox.stop();
    sandbox.start();
    rows.addAll(loads.signAndRevoke(sandbox, large));
    return format(
        "%n%s%nCPU at %d certificates over that at %d: signing %.2f, revoking %.2f%n",
        Measurement.table("call", rows),
        large,
        small,
        rows.get(2).cpuSecondsEach() / rows.get(0).cpuSecondsEach(),
        rows.get(3).cpuSecondsEach() / rows.get(1).cpuSecondsEach());
  }
}
