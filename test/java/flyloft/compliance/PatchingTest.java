package flyloft.compliance;

import static flyloft.compliance.Estate.list;
import static flyloft.compliance.Estate.words;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PatchingTest {
  @AutoClose private static final TestApi API = new TestApi();
  private static final Sender ADMIN = API.user("admin", "*");
  private static final String CURRENT =
      "{'flyloft_patching': {'status': 'ok', 'available': 0, 'security': 0, 'reboot_status': 'unknown',"
          + " 'reboot_required': false}, 'patchbot': {'available': 9, 'security': 9}}";
  private static final String COUNTS =
      "nodes security updates current unknown reboot_required pending pending_security";

  @BeforeEach
  void beginAfresh() {
    Estate.sql(API, "DELETE FROM node");
    Estate.facts(
        API,
        "web1",
        """
        {'flyloft_patching': {'schema_version': 2, 'status': 'ok', 'manager': 'apt', 'available': 3,
          'security': 1, 'reboot_status': 'required', 'last_checked': '2030-01-01T00:00:00Z', 'packages': [
            {'name': 'openssl', 'arch': 'amd64', 'current': '1', 'available': '2', 'security': true},
            {'name': 'sed', 'arch': 'amd64', 'security': false}, {'name': 'sed', 'arch': 'i386'}]}}""");
    Estate.facts(
        API,
        "web2",
        """
        {'patchbot': {'available': 1, 'security': 0, 'reboot_required': false, 'manager': 'dnf',
          'truncated': true, 'packages': [{'name': 'sed', 'security': false}]}}""");
    Estate.facts(API, "db1", CURRENT);
    Estate.facts(API, "db2", "{'flyloft_patching': {'status': 'check_failed', 'error': 'locked'}}");
    Estate.facts(API, "plain", "{}");
  }

  @Test
  void eitherFactGivesANodesState() {
    assertThat(list(ADMIN, "/patching/nodes", "node state available reboot truncated fact problem"))
        .containsExactly(
            "db1 current 0 unknown false flyloft_patching ",
            "db2 unknown null unknown false flyloft_patching locked",
            "web1 security 3 required false flyloft_patching ",
            "web2 updates 1 not_required true patchbot ");
    assertThat(words(ADMIN.send("GET /patching/summary").ok(), COUNTS))
        .isEqualTo("4 1 1 1 1 1 4 1");
    assertThat(list(ADMIN, "/patching/nodes?pending=sed&reboot=not_required", "node"))
        .containsExactly("web2");
    assertThat(list(ADMIN, "/patching/nodes?state=security", "node")).containsExactly("web1");
    assertThat(list(ADMIN, "/patching/packages", "name nodes security"))
        .containsExactly("sed 2 0", "openssl 1 1");
    assertThat(list(ADMIN, "/patching/nodes/web1/updates", "name arch available security"))
        .containsExactlyInAnyOrder("openssl amd64 2 true", "sed amd64  false", "sed i386  false");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'text'",
        "null",
        "[1]",
        "{}",
        "{'available': -1, 'security': 0}",
        "{'available': 99999999999, 'security': 0}",
        "{'available': '1 2'}",
        "{'available': {}, 'security': [], 'packages': 3, 'status': [], 'reboot_status': 1}",
        "{'available': 0, 'security': 0, 'status': 'check_failed', 'packages': [{'name': 'sed'}]}",
        "{'available': 0, 'security': 0, 'cache_stale': true}",
        "{'available': 0, 'security': 0, 'scan_error': '0x8024402C'}"
      })
  void aFactThatSaysNothingNeverLooksClean(String fact) {
    Estate.facts(API, "odd", "{'patchbot': " + fact + "}");

    assertThat(list(ADMIN, "/patching/nodes?node=odd", "state problem"))
        .singleElement()
        .asString()
        .matches("unknown .+");
    assertThat(list(ADMIN, "/patching/packages", "name nodes")).contains("sed 2");
    assertThat(list(ADMIN, "/patching/nodes/odd/updates", "name")).isEmpty();
  }

  @Test
  void packagesThatAreNoHashesAreSkipped() {
    Estate.facts(
        API,
        "odd",
        "{'patchbot': {'available': 1, 'security': 0, 'packages': [1, null, [], {}, {'name': 7}]}}");

    assertThat(list(ADMIN, "/patching/nodes/odd/updates", "name")).containsExactly("7");
  }

  @Test
  void eachDayKeepsItsLastStateUntilTheRetention() {
    Compliance compliance = API.services.compliance();
    compliance.tend(Duration.ofDays(9));
    Estate.sql(API, "UPDATE patch_day SET day = day - 5");
    compliance.tend(Duration.ofDays(9));
    Estate.facts(API, "web1", CURRENT);
    compliance.tend(Duration.ofDays(9));

    assertThat(list(ADMIN, "/patching/trend", COUNTS))
        .containsExactly("4 1 1 1 1 1 4 1", "4 0 1 2 1 0 1 0");
    assertThat(list(ADMIN, "/patching/trend?node=web1", "pending")).containsExactly("3", "0");
    assertThat(list(ADMIN, "/patching/trend?days=3", "nodes")).containsExactly("4");

    ADMIN.send("DELETE /nodes/web2").ok();
    compliance.tend(Duration.ofDays(2));
    assertThat(API.column("SELECT count(*) FROM patch_day")).containsExactly("3");
  }

  @Test
  void postedResultsAreCheckedAndListed() {
    for (String result :
        List.of(
            "{'status': 'patched', 'applied': 'all', 'reboot_required': true, 'rebooted': false}",
            "{'status': 'failed', '_error': {'kind': 'flyloft/patch', 'msg': 'No space'}}",
            """
            {'status': 'patched', 'applied': 'security', 'reboot_status': 'not_required', 'packages':
              [{'name': 'sed', 'arch': null, 'before': '1', 'after': '2', 'status': 'updated'}]}""")) {
      post(result).ok();
    }

    post("{'status': 'done'}").refused(400, "one of [patched, failed] in 'status'");
    post("{'status': 'patched', 'packages': [{}]}").refused(400, "'packages[0].name'");
    post("[]").refused(400, "a JSON object");
    assertThat(list(ADMIN, "/patching/results", "failed applied reboot message"))
        .containsExactly(
            "false security not_required ", "true  unknown No space", "false all required ");
    assertThat(list(ADMIN, "/patching/results?touched=sed&node=web1", "packages/0/after job"))
        .containsExactly("2 null");
    assertThat(list(ADMIN, "/patching/results?failed=true", "node")).containsExactly("web1");
    assertThat(list(ADMIN, "/patching/results?until=2000-01-01T00:00:00Z", "node")).isEmpty();
    assertThat(list(ADMIN, "/audit?action=patching", "object")).hasSize(3);
  }

  private static TestApi.Answer post(String result) {
    return ADMIN.send("POST /patching/results", "{'node': 'web1', 'result': " + result + "}");
  }
}
