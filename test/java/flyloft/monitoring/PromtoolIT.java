package flyloft.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.http.Json;
import flyloft.sandbox.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class PromtoolIT {
  @TempDir Path dir;

  @Test
  void theRulesAreValid() throws IOException {
    assertThat(promtool("check", "rules", "--lint-fatal", "monitoring/alerts.yml"))
        .contains("SUCCESS: " + Query.alerts().size() + " rules found");
  }

  @Test
  void eachAlertFiresWhenItShould() {
    assertThat(promtool("test", "rules", "monitoring/alerts.test.yml")).contains("SUCCESS");
  }

  @Test
  void theDashboardsQueriesAreValid() throws IOException {
    List<Map<String, String>> rules =
        Query.dashboard().stream()
            .map(query -> query.expression().replace("$__rate_interval", "5m"))
            .map(expression -> Map.of("record", "panel", "expr", expression))
            .toList();
    Path file = dir.resolve("panels.json");
    Files.write(file, Json.write(Map.of("groups", List.of(Map.of("name", "all", "rules", rules)))));

    assertThat(promtool("check", "rules", "--lint=none", file.toString()))
        .contains("SUCCESS: " + rules.size() + " rules found");
  }

  @Test
  void thePagesScrapeJobIsValid() throws IOException {
    Pattern example = Pattern.compile("(?s)```yaml\n(.*?)```");
    Path file = dir.resolve("prometheus.yml");
    Files.writeString(file, Query.all(example, MonitoringFilesTest.page()).get(0));

    assertThat(promtool("check", "config", "--syntax-only", file.toString())).contains("SUCCESS");
  }

  private static String promtool(String... arguments) {
    String script =
        "set -e; shopt -s inherit_errexit; source bin/lib/sandbox.sh; run_promtool \"$@\"";
    Stream<String> shell = Stream.of("bash", "-c", script, "promtool");
    return Outcome.run(Stream.concat(shell, Stream.of(arguments)).toList(), Map.of())
        .orThrow()
        .output();
  }
}
