package flyloft.bench;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** What one load took: each operation's time, and the servers' CPU-seconds by process. */
record Measurement(
    String label,
    long[] nanos,
    Duration elapsed,
    Map<String, Double> cpuSeconds,
    long residentBytes,
    long borrows) {

  double perSecond() {
    return nanos.length * 1e9 / elapsed.toNanos();
  }

  double cpuSecondsEach() {
    return sum(cpuSeconds) / nanos.length;
  }

  /** By the nearest-rank method. */
  double percentileMillis(int percent) {
    long[] sorted = Arrays.stream(nanos).sorted().toArray();
    return sorted[(percent * sorted.length + 99) / 100 - 1] / 1e6;
  }

  static double sum(Map<String, Double> seconds) {
    return seconds.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  /** A Markdown table, in which {@code unit} names one operation, such as "run". */
  static String table(String unit, List<Measurement> rows) {
    String heading =
        "| %2$-16s | %1$ss | %1$ss/s | p50 ms | p99 ms | CPU-s/%1$s | resident MB | borrows/%1$s |"
            + " CPU ms/%1$s by process |%n|---|--:|--:|--:|--:|--:|--:|--:|---|%n";
    return heading.formatted(unit, "")
        + rows.stream().map(Measurement::row).collect(Collectors.joining());
  }

  private String row() {
    String byProcess =
        cpuSeconds.entrySet().stream()
            .map(used -> format("%s %.1f", used.getKey(), used.getValue() * 1000 / nanos.length))
            .collect(Collectors.joining(", "));
    return format(
        "| %-16s | %4d | %6.2f | %6.0f | %6.0f | %9.4f | %11d | %11.2f | %s |%n",
        label,
        nanos.length,
        perSecond(),
        percentileMillis(50),
        percentileMillis(99),
        cpuSecondsEach(),
        residentBytes / 1_000_000,
        (double) borrows / nanos.length,
        byProcess);
  }

  static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
