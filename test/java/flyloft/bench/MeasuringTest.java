package flyloft.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The arithmetic and the accounting that the benchmark's figures rest on. */
class MeasuringTest {
  @Test
  void theTimeOfAChildThatHasExitedCounts(@TempDir Path directory) throws IOException {
    // The child spins until the kernel ends it, after one second of CPU time.
    String script = "(ulimit -t 1; while :; do :; done); echo spent; read -r";
    Process parent = new ProcessBuilder("bash", "-c", script, directory + "/").start();
    try {
      Path pids = Files.createDirectory(directory.resolve("pids"));
      Files.writeString(pids.resolve("postgres.pid"), parent.pid() + "\n");
      assertThat(parent.inputReader().readLine()).isEqualTo("spent");

      ServerProcesses processes = new ServerProcesses(new Sandbox(directory));

      assertThat(processes.cpuSeconds().get("postgres")).isBetween(0.8, 1.3);
      assertThat(processes.residentBytes()).isPositive();
    } finally {
      parent.destroy();
    }
  }

  @Test
  void figuresFollowFromTheSamples() {
    long[] nanos = LongStream.rangeClosed(1, 200).map(i -> (201 - i) * 1_000_000).toArray();
    Map<String, Double> cpu = Map.of("server1", 30.0, "postgres", 10.0);

    Measurement result = new Measurement("test", nanos, Duration.ofSeconds(50), cpu, 0, 0);

    assertThat(result.percentileMillis(50)).isEqualTo(100);
    assertThat(result.percentileMillis(99)).isEqualTo(198);
    assertThat(result.perSecond()).isEqualTo(4);
    assertThat(result.cpuSecondsEach()).isEqualTo(0.2);
  }

  @Test
  void oneFailedOperationFailsTheLoad() {
    Load load =
        new Load(
            "test",
            100,
            4,
            i -> {
              if (i == 7) {
                throw new IllegalStateException("a miss");
              }
            });

    assertThatThrownBy(load::run).hasRootCauseMessage("a miss");
  }
}
