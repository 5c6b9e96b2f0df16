package flyloft.bench;

import flyloft.sandbox.Sandbox;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The loads of commands. Nodes run in the order of their splay, as in a real half hour. */
record Ingest(Sandbox sandbox, PdbClient client) {
  private static final int ROUNDS_IN_A_DAY = 86_400 / Run.INTERVAL_SECONDS;
  // Postgres's checkpoint_timeout is five minutes, and each page's first write after one is whole.
  private static final int CHECKPOINTS_IN_A_ROUND = Run.INTERVAL_SECONDS / 300;

  Measurement measure(String label, Fleet fleet, int run) throws InterruptedException {
    Measurement measured = new Meter(sandbox).measure(load(label, fleet, inOrder(fleet), run));
    Writes.sql(sandbox, "VACUUM ANALYZE");
    return measured;
  }

  /** What a day of these rounds writes, with the checkpoints and vacuums that real time brings. */
  Writes day(Fleet fleet, int firstRun, int rounds) throws InterruptedException {
    List<Integer> nodes = inOrder(fleet);
    Writes before = Writes.soFar(sandbox);
    for (int run = firstRun; run < firstRun + rounds; run++) {
      for (int part = 0; part < CHECKPOINTS_IN_A_ROUND; part++) {
        Writes.sql(sandbox, "CHECKPOINT");
        List<Integer> due =
            nodes.subList(
                nodes.size() * part / CHECKPOINTS_IN_A_ROUND,
                nodes.size() * (part + 1) / CHECKPOINTS_IN_A_ROUND);
        load("Unchanged runs", fleet, due, run).run();
        new Meter(sandbox).drainPuppetDb();
      }
      Writes.sql(sandbox, "VACUUM");
    }
    return Writes.soFar(sandbox).since(before, (double) ROUNDS_IN_A_DAY / rounds);
  }

  /** Only the reports of one run, for the nodes from {@code first} up to {@code end}. */
  void sendReports(Fleet fleet, int first, int end, int run) throws InterruptedException {
    new Load(
            "Reports",
            end - first,
            PdbClient.CLIENTS,
            index -> client.send(fleet, Fleet.Kind.REPORT, first + index, run))
        .run();
    new Meter(sandbox).drainPuppetDb();
  }

  private Load load(String label, Fleet fleet, List<Integer> nodes, int run) {
    return new Load(
        label,
        nodes.size(),
        PdbClient.CLIENTS,
        index -> client.sendRun(fleet, nodes.get(index), run));
  }

  private static List<Integer> inOrder(Fleet fleet) {
    return IntStream.range(0, fleet.nodes())
        .boxed()
        .sorted(Comparator.comparing(node -> fleet.run(node, 0).start()))
        .toList();
  }
}
