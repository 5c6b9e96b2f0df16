package flyloft.forwarding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.archive.MockPuppetDb;
import flyloft.archive.MockPuppetDb.Seen;
import flyloft.catalog.Scratch;
import flyloft.http.Response;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A real server that forwards to a mock and, by mistake, to itself. */
@Tag("full")
class ForwardingIT {
  @Test
  void compilesHitsAndQueriesAreForwardedButNotInCircles() throws IOException {
    Sandbox sandbox = Sandboxes.flyloft();
    Path conf = sandbox.directory().resolve("server1/conf.d/forwarding.conf");
    try (MockPuppetDb target = new MockPuppetDb()) {
      Files.writeString(
          conf,
          "flyloft.forwarding { urls: [\"%s\", \"%s\"], queries: true }"
              .formatted(sandbox.serverUrl(1), target.url()));
      sandbox.reload();
      Scratch scratch = new Scratch(sandbox, "notify { 'shown': message => Sensitive('hunter2') }");

      JsonNode compiled = scratch.ask().orThrow().json();
      JsonNode first = awaitCatalog(target, compiled);
      var hit = scratch.ask().orThrow();
      JsonNode second = awaitCatalog(target, hit.json());

      assertThat(hit.cacheVerdict()).isEqualTo("hit");
      assertThat(second.path("resources")).isEqualTo(first.path("resources"));
      assertThat(second.toString()).contains("shown").doesNotContain("hunter2");
      assertThat(target.commands()).contains("replace_facts " + Scratch.NODE);
      await().until(() -> sandbox.log("server1").contains("508 This is a Flyloft that forwards"));
      assertThat(sandbox.admin().get("/flyloft/metrics").text())
          .contains("destination=\"" + sandbox.serverUrl(1) + "\",outcome=\"sent\"} 0.0");

      target.answer(seen -> Response.json(200, List.of("from the mock")));
      assertThat(sandbox.admin().get("/pdb/query/v4/nodes").text()).contains("from the mock");
    } finally {
      Files.deleteIfExists(conf);
      sandbox.reload();
    }
  }

  private static JsonNode awaitCatalog(MockPuppetDb target, JsonNode served) {
    return await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                target.accepted.stream()
                    .map(Seen::payload)
                    .filter(sent -> served.get("catalog_uuid").equals(sent.get("catalog_uuid")))
                    .toList(),
            found -> !found.isEmpty())
        .get(0);
  }
}
