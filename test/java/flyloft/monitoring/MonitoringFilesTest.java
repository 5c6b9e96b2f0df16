package flyloft.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MonitoringFilesTest {
  private static final Set<String> TARGET_LABELS = Set.of("job", "instance");
  private static final Pattern MATCHER = Pattern.compile("(\\w+)\\s*[=!~]+\\s*\"(.*?)\"");
  private static final Pattern CODE = Pattern.compile("`(\\w+)`");

  private static ExportedMetrics exported;

  @BeforeAll
  static void readTheCode() throws IOException {
    exported = new ExportedMetrics();
  }

  static Stream<Query> queries() throws IOException {
    return Stream.concat(Query.alerts().stream(), Query.dashboard().stream());
  }

  @ParameterizedTest
  @MethodSource("queries")
  void usesOnlyMetricsAndLabelsThatAreExported(Query query) throws IOException {
    assertThat(query.selectors()).isNotEmpty();
    for (Query.Selector selector : query.selectors()) {
      String metric = selector.metric();
      Set<String> labels = new TreeSet<>(TARGET_LABELS);
      if (!metric.equals("up")) {
        assertThat(exported.labels).containsKey(metric);
        labels.addAll(exported.labels.get(metric));
      }
      assertThat(labels).containsAll(query.groupedLabels()).containsAll(query.shownLabels());
      for (MatchResult matcher : MATCHER.matcher(selector.matchers()).results().toList()) {
        assertThat(matcher.group(1)).as("a label of " + metric).isIn(labels);
        if (!TARGET_LABELS.contains(matcher.group(1))) {
          assertThat(exported.possibleValues(metric)).contains(matcher.group(2).split("\\|"));
        }
      }
    }
  }

  @Test
  void theDashboardShowsEveryMetric() throws IOException {
    assertThat(Query.dashboard())
        .flatMap(Query::selectors)
        .map(Query.Selector::metric)
        .containsAll(exported.labels.keySet());
  }

  @Test
  void everyAlertIsFiredByATestAndExplained() throws IOException {
    List<String> alerts = Query.alerts().stream().map(Query::name).toList();

    assertThat(Query.yaml("alerts.test.yml").findParents("exp_alerts"))
        .map(test -> test.get("alertname").asText())
        .hasSameElementsAs(alerts);
    assertThat(Query.all(Pattern.compile("(?m)^\\| `(Flyloft\\w+)`"), page()))
        .containsExactlyElementsOf(alerts);
  }

  @Test
  void thePageListsEveryMetricWithItsLabels() throws IOException {
    Map<String, Set<String>> listed = new TreeMap<>();
    Pattern.compile("(?m)^\\| `(flyloft_\\w+)` \\|(.*?)\\|")
        .matcher(page())
        .results()
        .forEach(row -> listed.put(row.group(1), new TreeSet<>(Query.all(CODE, row.group(2)))));

    assertThat(listed).containsExactlyInAnyOrderEntriesOf(exported.labels);
  }

  static String page() throws IOException {
    return Files.readString(Path.of("docs/monitoring.md"));
  }
}
