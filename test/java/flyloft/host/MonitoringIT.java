package flyloft.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.catalog.Scratch;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import org.junit.jupiter.api.Test;

class MonitoringIT {
  @Test
  void statusMetricsAndTheCommandTellTheSameStory() {
    Sandbox sandbox = Sandboxes.flyloft();
    long before = status(sandbox).at("/status/catalog_hits").asLong();

    new Scratch(sandbox, Scratch.show("1")).assertMissThenHit("new", "1");

    assertThat(status(sandbox).path("state").asText()).isEqualTo("running");
    assertThat(status(sandbox).at("/status/catalog_hits").asLong()).isEqualTo(before + 1);
    assertThat(sandbox.admin().get("/flyloft/metrics").orThrow().text())
        .contains(
            "flyloft_catalog_hits_total " + (before + 1) + ".0",
            "flyloft_catalog_misses_total{reason=\"new\"}",
            "flyloft_passed_on_total{reason=\"compile\",route=\"catalog\"}");
    assertThat(sandbox.cli("flyloft", "status").orThrow().output())
        .contains("is running", "catalog-cache: on")
        .containsPattern("Catalog hits +" + (before + 1) + "\n");
  }

  @Test
  void metricsAreNotForAgents() {
    Sandbox sandbox = Sandboxes.flyloft();

    assertThat(sandbox.anonymous().get("/flyloft/metrics").status()).isEqualTo(403);
    assertThat(sandbox.node(Scratch.NODE).get("/flyloft/metrics").status()).isEqualTo(403);
  }

  private static JsonNode status(Sandbox sandbox) {
    return sandbox.anonymous().get("/status/v1/services").orThrow().json().path("flyloft");
  }
}
