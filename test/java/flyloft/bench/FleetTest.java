package flyloft.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FleetTest {
  private static final Instant NOW = Instant.parse("2025-03-01T12:00:00Z");

  private final Fleet fleet = new Fleet(1, 200, NOW);

  @Test
  void theSeedAloneChoosesThePayloads() {
    for (Fleet.Kind kind : Fleet.Kind.values()) {
      assertThat(fleet.payload(kind, 7, 3))
          .isEqualTo(new Fleet(1, 8, NOW).payload(kind, 7, 3))
          .isNotEqualTo(new Fleet(2, 8, NOW).payload(kind, 7, 3));
    }
  }

  @Test
  void onlyVolatileFactsMoveBetweenRuns() {
    JsonNode before = fleet.facts(5, 0).path("values");
    JsonNode after = fleet.facts(5, 1).path("values");

    assertThat(before.properties())
        .filteredOn(fact -> !fact.getValue().equals(after.get(fact.getKey())))
        .extracting(fact -> fact.getKey())
        .contains("memory", "mountpoints", "load_averages", "system_uptime")
        .allMatch(name -> name.matches(".*(memory|swap|uptime|mountpoints|load_averages).*"));
    assertThat(fleet.catalog(5, 1).get("resources"))
        .isEqualTo(fleet.catalog(5, 0).get("resources"));
  }

  @Test
  void edgesJoinResourcesOfTheCatalog() {
    for (int node = 0; node < 20; node++) {
      JsonNode catalog = fleet.catalog(node, 0);
      List<String> resources = new ArrayList<>();
      catalog.path("resources").forEach(resource -> resources.add(reference(resource)));
      List<String> ends = new ArrayList<>();
      for (JsonNode edge : catalog.path("edges")) {
        ends.addAll(List.of(reference(edge.path("source")), reference(edge.path("target"))));
      }

      assertThat(resources).doesNotHaveDuplicates().hasSizeBetween(150, 400).containsAll(ends);
      assertThat(resources).contains("Sshkey[" + fleet.certname(node) + "]");
      assertThat(catalog.toString()).doesNotContain("@");
    }
  }

  @Test
  void reportsHaveEveryStatusUnlessTheFleetIsUnchanged() {
    assertThat(statuses(fleet)).containsOnly("unchanged", "changed", "failed");
    assertThat(statuses(fleet.unchanged())).containsOnly("unchanged");
  }

  @Test
  void runZeroEndsInTheHalfHourBeforeNow() {
    for (int node = 0; node < 50; node++) {
      String produced = fleet.report(node, 0).path("producer_timestamp").asText();
      assertThat(OffsetDateTime.parse(produced).toInstant())
          .isBetween(NOW.minus(Duration.ofMinutes(30)), NOW);
    }
  }

  private static List<String> statuses(Fleet fleet) {
    return IntStream.range(0, fleet.nodes())
        .mapToObj(node -> fleet.report(node, 0).path("status").asText())
        .toList();
  }

  private static String reference(JsonNode resource) {
    return resource.path("type").asText() + "[" + resource.path("title").asText() + "]";
  }
}
