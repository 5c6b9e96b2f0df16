package flyloft.impact;

import flyloft.catalog.Forecast;
import flyloft.catalog.Forecaster;
import flyloft.impact.Finding.Kind;
import flyloft.impact.ResultStore.Row;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Works through one run's nodes, and again through those that their exports reach. */
record Analysis(
    Forecaster forecaster,
    Results results,
    ExecutorService threads,
    int lanes,
    BooleanSupplier wanted) {
  private static final int MOST_ROUNDS = 5;

  void run(List<Row> nodes) {
    List<Row> due = nodes;
    for (int round = 0; round < MOST_ROUNDS && !due.isEmpty(); round++) {
      forecastAll(due);
      Set<String> reached = Set.copyOf(forecaster.nextRound());
      due = nodes.stream().filter(row -> reached.contains(row.node().name())).toList();
    }
    Finding endless = Finding.of(Kind.UNKNOWN, "what it collects changes again in every round");
    due.forEach(row -> results.conclude(row.id(), Outcome.UNKNOWN, 0, List.of(endless)));
  }

  private void forecastAll(List<Row> nodes) {
    AtomicInteger next = new AtomicInteger();
    Runnable lane =
        () -> {
          try {
            for (int at = next.getAndIncrement(); at < nodes.size(); at = next.getAndIncrement()) {
              forecast(nodes.get(at));
            }
          } finally {
            next.set(nodes.size());
          }
        };
    try {
      CompletableFuture.allOf(
              IntStream.range(0, lanes)
                  .mapToObj(unused -> CompletableFuture.runAsync(lane, threads))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void forecast(Row row) {
    if (!wanted.getAsBoolean()) {
      throw new CancellationException();
    }
    Forecast forecast = forecaster.forecast(row.node().name(), row.node().environment());
    results.conclude(
        row.id(),
        Differences.outcome(forecast),
        forecast.compiles(),
        Differences.findings(forecast));
  }
}
