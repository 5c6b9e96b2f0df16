package flyloft.compliance;

import static flyloft.compliance.Estate.words;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Answer;
import flyloft.endpoints.TestApi.Sender;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** 20,000 nodes, with 10 million current results in 1,000 sets, and a month of daily scans. */
@Tag("full")
class LargeFleetTest {
  @AutoClose private final TestApi api = new TestApi();
  private final Sender admin = api.user("admin", "*");

  private Answer get(String target) {
    return admin.send("GET " + target);
  }

  @Test
  void everyReadIsAnswered() {
    load();

    assertThat(words(get("/compliance/summary").ok(), "nodes failed passed"))
        .isEqualTo("20000 20000 9980000");
    assertThat(get("/compliance/trend").items("nodes")).hasSize(30).containsOnly("20000");
    assertThat(get("/compliance/nodes?severity=high").items("node")).hasSize(100);
    assertThat(get("/compliance/scans").items("node")).hasSize(100);
    assertThat(get("/compliance/controls").items("failed")).hasSize(100).containsOnly("40");
    assertThat(get("/compliance/results").items("node")).hasSize(100);
    assertThat(get("/compliance/results?status=fail").items("node")).hasSize(100);
    assertThat(get("/compliance/results?status=error").items("node")).isEmpty();
    assertThat(get("/compliance/results?control=c7&status=fail").items("node")).hasSize(40);
    assertThat(
            get("/compliance/results?node=7-7&control=c7&since=2000-01-01T00:00:00Z").items("node"))
        .hasSize(30);
    assertThat(get("/compliance/results?status=fail&rule=name~-7$").items("node")).hasSize(100);
    assertThat(words(get("/patching/summary").ok(), "nodes pending")).isEqualTo("20000 800000");
    assertThat(get("/patching/nodes?state=security").items("node")).hasSize(100);
    assertThat(get("/patching/packages").items("nodes")).hasSize(40).containsOnly("20000");
    assertThat(get("/patching/nodes/7-7/updates").items("name")).hasSize(40);
    api.services.compliance().tend(Duration.ofDays(90));
    assertThat(get("/patching/trend").items("nodes")).containsOnly("20000");
  }

  // Only the first node of each set is posted, and the rest are copies of its row.
  private void load() {
    for (int set = 0; set < 1000; set++) {
      int own = set;
      String[] results =
          IntStream.range(0, 500)
              .mapToObj(
                  at ->
                      "%d c%d %s high %s"
                          .formatted(
                              own, at, at == own % 500 ? "fail" : "pass", at == 0 ? own : ""))
              .toArray(String[]::new);
      Estate.post(admin, Estate.batch("openscap", Instant.now(), results)).ok();
    }
    Estate.sql(
        api,
        """
        INSERT INTO compliance_scan (set_id, scanned_at, superseded_at, passed, failed, warned, errors,
          not_applicable, high, medium, low, certname, scanner, scanner_version, benchmarks, profiles)
        SELECT set_id, scanned_at - back * interval '24 hours',
          scanned_at - nullif(back - 1, -1) * interval '24 hours', passed, failed, 0, 0, 0, high, 0, 0,
          certname || '-' || copy, scanner, '', benchmarks, profiles
        FROM generate_series(29, 0, -1) AS back, compliance_scan, generate_series(1, 20) AS copy
        ORDER BY back DESC;
        DELETE FROM compliance_scan WHERE certname NOT LIKE '%-%';
        INSERT INTO node (certname) SELECT certname FROM compliance_scan WHERE superseded_at IS NULL;
        INSERT INTO fact SELECT id, 'flyloft_patching', (
          SELECT jsonb_build_object('available', 40, 'security', 40, 'packages', jsonb_agg(
            jsonb_build_object('name', 'package' || n, 'arch', 'amd64', 'current', '1.2.3-4',
              'available', '1.2.3-5', 'repo', 'stable-security', 'security', true)))
          FROM generate_series(1, 40) AS n) FROM node;
        ANALYZE;
        """);
  }
}
