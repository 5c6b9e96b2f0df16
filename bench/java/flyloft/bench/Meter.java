package flyloft.bench;

import static org.awaitility.Awaitility.await;

import flyloft.sandbox.Call;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Sandbox;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** Measures a load on a sandbox, from rest to rest, so that work put off until later counts too. */
final class Meter {
  private static final Duration POLL = Duration.ofMillis(250);
  private static final int MOST_POLLS_UNTIL_REST = 120;
  private static final double RESTING_CPU_SECONDS_PER_POLL = 0.025;

  private final Sandbox sandbox;
  private final ServerProcesses processes;

  Meter(Sandbox sandbox) {
    this.sandbox = sandbox;
    this.processes = new ServerProcesses(sandbox);
  }

  Measurement measure(Load load) throws InterruptedException {
    long borrowsBefore = sandbox.borrows();
    drainPuppetDb();
    Map<String, Double> before = cpuAtRest();
    long began = System.nanoTime();

    long[] nanos = load.run();
    drainPuppetDb();

    Duration elapsed = Duration.ofNanos(System.nanoTime() - began);
    Map<String, Double> used = new LinkedHashMap<>(cpuAtRest());
    if (!used.keySet().equals(before.keySet())) {
      throw new IllegalStateException("of " + before.keySet() + ", only " + used.keySet() + " ran");
    }
    used.replaceAll((name, seconds) -> seconds - before.get(name));
    long borrows = sandbox.borrows() - borrowsBefore;
    return new Measurement(load.label(), nanos, elapsed, used, processes.residentBytes(), borrows);
  }

  /** PuppetDB acknowledges a command when it is queued, and does the work afterwards. */
  void drainPuppetDb() {
    if (sandbox.process("puppetdb").isEmpty()) {
      return;
    }
    Call status = Call.get("/status/v1/services/puppetdb-status");
    try (Connection puppetDb = sandbox.admin().at(URI.create(sandbox.env("PDB_URL"))).connect()) {
      await("PuppetDB's queue")
          .pollDelay(Duration.ZERO)
          .pollInterval(POLL)
          .atMost(Duration.ofMinutes(30))
          .until(
              () -> puppetDb.send(status).orThrow().json().requiredAt("/status/queue_depth"),
              depth -> depth.isNumber() && depth.asLong() == 0);
    }
  }

  private Map<String, Double> cpuAtRest() throws InterruptedException {
    Map<String, Double> now = processes.cpuSeconds();
    for (int poll = 0; poll < MOST_POLLS_UNTIL_REST; poll++) {
      double earlier = Measurement.sum(now);
      Thread.sleep(POLL.toMillis());
      now = processes.cpuSeconds();
      if (Measurement.sum(now) - earlier < RESTING_CPU_SECONDS_PER_POLL) {
        return now;
      }
    }
    throw new IllegalStateException("the servers stay busy without load, so no figure would hold");
  }
}
