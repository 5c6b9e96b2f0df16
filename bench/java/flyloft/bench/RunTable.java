package flyloft.bench;

import static flyloft.bench.Measurement.format;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The rows of {@link AgentRuns}, printed as they come, and the ratios between them. */
final class RunTable {
  enum Row {
    STOCK("stock"),
    MISS("miss"),
    HIT("hit"),
    FLOOR("floor"),
    SMALL_FLEET("hit, small fleet"),
    LARGE_FLEET("hit, large fleet"),
    LATER_HIT("hit, later"),
    P256_HIT("hit, P-256"),
    P256_FLOOR("floor, P-256");

    final String label;

    Row(String label) {
      this.label = label;
    }
  }

  private final Map<Row, Measurement> rows = new EnumMap<>(Row.class);

  void add(Row row, Measurement result) {
    rows.put(row, result);
    System.out.println(Measurement.table("run", List.of(result)).lines().toList().get(2));
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(Measurement.table("run", List.copyOf(rows.values())));
    text.append('\n');
    for (Row row : rows.keySet()) {
      if (rows.containsKey(Row.STOCK) && row != Row.STOCK) {
        text.append(
            format(
                "%s: %.2f times stock's runs per CPU-second%n", row.label, ratio(Row.STOCK, row)));
      }
    }
    if (rows.containsKey(Row.LARGE_FLEET)) {
      double more = ratio(Row.LARGE_FLEET, Row.SMALL_FLEET) - 1;
      text.append(format("The large fleet against the small: %+.1f%% CPU a run%n", more * 100));
    }
    return text.toString();
  }

  private double ratio(Row one, Row other) {
    return rows.get(one).cpuSecondsEach() / rows.get(other).cpuSecondsEach();
  }
}
