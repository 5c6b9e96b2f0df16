package flyloft.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("full")
class ExportedMetricsIT {
  private static final Pattern LABEL = Pattern.compile("[{,](\\w+)=\"");

  @Test
  void aRealScrapeHasTheNamesAndLabelsThatWereReadFromTheSource() throws IOException {
    String scrape = Sandboxes.flyloft().admin().get("/flyloft/metrics").orThrow().text();
    Map<String, Set<String>> scraped = new TreeMap<>();
    Pattern.compile("(?m)^(\\w+)(.*)")
        .matcher(scrape)
        .results()
        .forEach(it -> scraped.put(it.group(1), new TreeSet<>(Query.all(LABEL, it.group(2)))));

    assertThat(scraped).containsKeys("flyloft_catalog_hits_total", "flyloft_spooled");
    assertThat(new ExportedMetrics().labels).containsAllEntriesOf(scraped);
  }
}
