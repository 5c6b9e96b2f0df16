package flyloft.compliance;

import static flyloft.compliance.Estate.batch;
import static flyloft.compliance.Estate.list;
import static flyloft.compliance.Estate.post;
import static flyloft.compliance.Estate.words;
import static java.time.temporal.ChronoUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComplianceTest {
  @AutoClose private static final TestApi API = new TestApi();
  private static final Sender ADMIN = API.user("admin", "*");
  private static final Instant TODAY = Instant.now().truncatedTo(DAYS);

  @BeforeEach
  void beginAfresh() {
    Estate.sql(API, "DELETE FROM compliance_scan; DELETE FROM node");
    Estate.facts(API, "web1", "{'role': 'web'}");
    Estate.facts(API, "web2", "{'role': 'web'}");
    Estate.facts(API, "db1", "{'role': 'db'}");
  }

  private static Instant daysAgo(int days) {
    return TODAY.minus(days, DAYS);
  }

  private static void scanFleet() {
    post(
            ADMIN,
            batch(
                "openscap",
                TODAY,
                "web1 ssh fail high",
                "web1 tmp pass low",
                "web1 usb not-applicable unknown",
                "web2 ssh fail high",
                "web2 tmp pass low",
                "web2 usb not-applicable unknown",
                "db1 ssh pass high",
                "db1 tmp warn low",
                "db1 usb error unknown"))
        .ok();
    post(
            ADMIN,
            batch(
                "Trivy",
                TODAY,
                "web1 CVE-1 fail medium in libssl",
                "web1 CVE-1 fail low in openssl",
                "web1 CVE-1 fail low in openssl"))
        .ok();
  }

  @Test
  void resultsAreFoundByNodeControlAndSeverity() {
    scanFleet();

    assertThat(list(ADMIN, "/compliance/results?node=web1", "scanner control status benchmark"))
        .containsExactly(
            "openscap ssh fail on web1",
            "openscap tmp pass on web1",
            "openscap usb not-applicable on web1",
            "trivy CVE-1 fail on web1",
            "trivy CVE-1 fail on web1");
    assertThat(list(ADMIN, "/compliance/results?control=ssh", "node status benchmark"))
        .containsExactly("db1 pass on db1", "web1 fail on web1", "web2 fail on web2");
    assertThat(list(ADMIN, "/compliance/results?status=fail&severity=low", "node message"))
        .containsExactly("web1 in openssl");
    assertThat(list(ADMIN, "/compliance/results?status=not-applicable&rule=name=web2", "control"))
        .containsExactly("usb");
    assertThat(list(ADMIN, "/compliance/results?control=%27;--", "node")).isEmpty();
  }

  @Test
  void theFleetIsSummedUp() {
    scanFleet();

    assertThat(
            words(
                ADMIN.send("GET /compliance/summary").ok(),
                "nodes failing_nodes passed failed warned errors not_applicable high medium low"))
        .isEqualTo("3 2 3 4 1 1 2 2 1 1");
    assertThat(list(ADMIN, "/compliance/controls", "control severity failed passed warned errors"))
        .containsExactly(
            "ssh high 2 1 0 0", "CVE-1 medium 1 0 0 0", "tmp low 0 2 1 0", "usb unknown 0 0 0 1");
    assertThat(list(ADMIN, "/compliance/controls?status=fail&scanner=openscap", "control passed"))
        .containsExactly("ssh 1");
    assertThat(list(ADMIN, "/compliance/nodes", "node scanner failed"))
        .containsExactly("db1 openscap 0", "web1 openscap 1", "web1 trivy 2", "web2 openscap 1");
    assertThat(list(ADMIN, "/compliance/nodes?severity=medium", "node")).containsExactly("web1");
    assertThat(list(ADMIN, "/compliance/scans?status=error", "node")).containsExactly("db1");
    assertThat(API.column("SELECT count(DISTINCT set_id) FROM compliance_scan"))
        .as("the two web nodes share a set")
        .containsExactly("3");
  }

  @Test
  void aScanHoldsUntilTheNextInWhateverOrderTheyCome() {
    post(ADMIN, batch("trivy", daysAgo(4), "web1 CVE-1 fail high", "db1 CVE-1 fail high")).ok();
    post(ADMIN, batch("trivy", daysAgo(1), "web1 no-findings pass unknown")).ok();
    post(ADMIN, batch("trivy", daysAgo(3), "web1 CVE-1 fail high", "web1 CVE-2 fail low")).ok();

    String web1 = "/compliance/results?node=web1";
    assertThat(list(ADMIN, web1, "control")).containsExactly("no-findings");
    assertThat(list(ADMIN, web1 + "&at=" + daysAgo(2), "control"))
        .containsExactly("CVE-1", "CVE-2");
    assertThat(list(ADMIN, web1 + "&control=CVE-1&since=" + daysAgo(9), "scanned_at"))
        .containsExactly(daysAgo(4).toString(), daysAgo(3).toString());
    assertThat(list(ADMIN, "/compliance/controls?at=" + daysAgo(4), "control failed"))
        .containsExactly("CVE-1 2");
    assertThat(list(ADMIN, "/compliance/scans?until=" + daysAgo(1), "node failed superseded_at"))
        .containsExactly("web1 2 " + daysAgo(1), "web1 1 " + daysAgo(3), "db1 1 null");
    assertThat(list(ADMIN, "/compliance/trend?days=9", "nodes failing_nodes failed high"))
        .startsWith("2 2 2 2", "2 2 3 2", "2 2 3 2", "2 1 1 1", "2 1 1 1");
    assertThat(list(ADMIN, "/compliance/trend", "day").get(0))
        .isEqualTo(daysAgo(4).toString().substring(0, 10));
    assertThat(list(ADMIN, "/compliance/trend?days=2&node=web1", "failed"))
        .containsExactly("0", "0");
  }

  @Test
  void aWrongOrMissingClockCannotHideLaterScans() {
    post(ADMIN, batch("openscap", "2999-01-01T00:00:00", "web1 ssh fail high")).ok();
    post(ADMIN, batch("openscap", "", "web1 ssh PASS High")).ok();
    post(ADMIN, batch("openscap", TODAY, "db1 ssh fail high")).ok();
    post(ADMIN, batch("openscap", TODAY, "db1 ssh warn high")).ok();

    assertThat(list(ADMIN, "/compliance/results", "node status"))
        .containsExactly("db1 warn", "web1 pass");
    assertThat(list(ADMIN, "/compliance/scans", "node")).hasSize(4);
  }

  @Test
  void scansThatComeAtOnceLeaveOneLatest() {
    IntStream.range(0, 12)
        .parallel()
        .mapToObj(at -> batch("trivy", daysAgo(at), "web1 a fail low " + at % 3, "db1 b pass low"))
        .forEach(batch -> post(ADMIN, batch).ok());

    assertThat(list(ADMIN, "/compliance/nodes", "scanned_at"))
        .containsExactly(TODAY.toString(), TODAY.toString());
    assertThat(list(ADMIN, "/compliance/scans?node=web1", "superseded_at").subList(1, 12))
        .isEqualTo(IntStream.range(0, 11).mapToObj(at -> daysAgo(at).toString()).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          ;schema_version;'compliance.v2';"compliance.v1" in 'schema_version'
          ;results;[];1 to 100000 results
          ;results;[1];a list of objects
          /source;scanner;'a/b';'source.scanner'
          /results/1;node;'a/b';a certname in 'results[1].node'
          /results/1;status;'ok';[fail, error, warn, pass, not-applicable] in 'results[1].status'
          /results/1;severity;'critical';'results[1].severity'
          /results/1;timestamp;'yesterday';an ISO 8601 time
          /results/1;control_id;7;a string in 'results[1].control_id'
          """)
  void aBadBatchIsRefusedWhole(String place, String field, String value, String cause) {
    ObjectNode batch = batch("openscap", TODAY, "db1 ssh pass high", "web1 ssh pass high");
    ((ObjectNode) batch.at(place == null ? "" : place)).set(field, Estate.json(value));

    post(ADMIN, batch).refused(400, cause);

    assertThat(list(ADMIN, "/compliance/scans", "node")).isEmpty();
  }

  @Test
  void noValueOfAnyFieldBreaksIt() {
    List<String> values =
        List.of("null", "1.5", "[]", "{}", "''", "'\\u0000\\ud800'", "'0001-01-02T00:00:00Z'");
    List<JsonNode> odd = new ArrayList<>(values.stream().map(Estate::json).toList());
    odd.add(Json.MAPPER.valueToTree("\"{,\\😀".repeat(5000)));
    List<String> fields =
        List.of(
            "node benchmark_id profile_id control_id status severity timestamp message remediation_ref"
                .split(" "));
    Random random = new Random(8);
    for (int round = 0; round < 100; round++) {
      ObjectNode batch = batch("fuzz", TODAY, "web1 a fail high", "web1 b pass low");
      ((ObjectNode) batch.at("/results/" + random.nextInt(2)))
          .set(fields.get(random.nextInt(fields.size())), odd.get(random.nextInt(odd.size())));

      assertThat(post(ADMIN, batch).status()).as("%.300s", batch).isIn(201, 400);
    }
    for (String list : List.of("scans", "controls", "results", "trend")) {
      ADMIN
          .send(
              "GET /compliance/"
                  + list
                  + (list.equals("results") ? "?since=1000-01-01T00:00:00Z" : ""))
          .ok();
    }
  }

  @Test
  void aLimitedCallerPostsAndForgetsOnlyForItsNodes() {
    Sender web = API.user("web", "compliance:write if role = web", "nodes:write if role = web");
    scanFleet();

    post(web, batch("own", TODAY, "web1 a pass low", "db1 a pass low")).refused(403, "db1");
    post(web, batch("own", TODAY, "stranger a pass low")).refused(403, "stranger");
    post(web, batch("own", TODAY, "web2 a pass low")).ok();
    web.send("DELETE /compliance/nodes/db1").refused(404, "db1");
    web.send("DELETE /compliance/nodes/web1?scanner=Trivy").ok();

    assertThat(list(ADMIN, "/compliance/nodes", "node scanner"))
        .containsExactly("db1 openscap", "web1 openscap", "web2 openscap", "web2 own");
    assertThat(list(ADMIN, "/audit?actor=web", "action object"))
        .containsExactly("compliance.forget web1", "compliance.post web2");
  }

  @Test
  void inactiveNodesAreLeftOutAndDeletedOnesAreGone() {
    scanFleet();
    post(ADMIN, batch("openscap", TODAY, "elsewhere ssh pass high")).ok();
    ADMIN.send("POST /patching/results", "{'node': 'web1', 'result': {'status': 'patched'}}").ok();

    ADMIN.send("POST /nodes/web2/deactivate").ok();
    ADMIN.send("DELETE /nodes/web1").ok();

    assertThat(list(ADMIN, "/compliance/nodes", "node")).containsExactly("db1", "elsewhere");
    assertThat(list(ADMIN, "/compliance/nodes?node=web2", "node")).containsExactly("web2");
    assertThat(
            API.column(
                "SELECT certname FROM compliance_scan UNION SELECT certname FROM patch_result"))
        .containsExactlyInAnyOrder("db1", "web2", "elsewhere");
  }

  @Test
  void secretsAreRedactedAndThoseRegisteredLaterAreScrubbed() {
    ADMIN.send("POST /secrets", "{'value': 'first-s3cret'}").ok();
    ObjectNode batch = batch("trivy", TODAY, "web1 key fail high has first-s3cret, later-s3cret");
    ((ObjectNode) batch.at("/results/0")).put("benchmark_id", "later-s3cret");
    post(ADMIN, batch).ok();
    ADMIN
        .send(
            "POST /patching/results",
            "{'node': 'web1', 'result': {'status': 'failed', '_error': {'msg': 'first-s3cret'},"
                + " 'packages': [{'name': 'later-s3cret'}]}}")
        .ok();
    assertThat(list(ADMIN, "/compliance/results", "message"))
        .containsExactly("has [redacted], later-s3cret");

    ADMIN.send("POST /secrets", "{'value': 'later-s3cret'}").ok();

    assertThat(list(ADMIN, "/compliance/results", "benchmark message"))
        .containsExactly("[redacted] has [redacted], [redacted]");
    assertThat(list(ADMIN, "/patching/results", "message packages/0/name"))
        .containsExactly("[redacted] [redacted]");
  }

  @Test
  void retentionKeepsWhatALaterScanStillUses() {
    post(ADMIN, batch("trivy", TODAY, "web1 old fail low", "web1 shared fail low")).ok();
    post(ADMIN, batch("trivy", TODAY, "db1 again fail low")).ok();
    Estate.sql(
        API,
        """
        UPDATE compliance_scan SET received_at = received_at - interval '20 days';
        UPDATE compliance_set SET used_at = used_at - interval '20 days';
        UPDATE compliance_finding SET used_at = used_at - interval '20 days';
        """);
    post(ADMIN, batch("trivy", TODAY, "web2 shared fail low", "db1 again fail low")).ok();

    API.services.compliance().tend(Duration.ofDays(10));

    assertThat(list(ADMIN, "/compliance/results?since=" + daysAgo(99), "node control"))
        .containsExactly("db1 again", "web2 shared");
    assertThat(API.column("SELECT control FROM compliance_finding"))
        .containsExactlyInAnyOrder("again", "shared");
    assertThat(API.column("SELECT count(*) FROM compliance_set")).containsExactly("2");
  }

  @Test
  void switchedOffItSaysSo() {
    try (TestApi off = new TestApi(TestPostgres.settings("compliance.enabled: false"))) {
      Sender admin = off.user("admin", "*");

      post(admin, batch("trivy", TODAY, "web1 a pass low")).refused(409, "compliance.enabled");
      admin.send("GET /patching/summary").refused(409, "compliance.enabled");
    }
  }
}
