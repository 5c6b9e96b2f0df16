package flyloft.console;

import static flyloft.console.SampleSite.ADMIN;
import static flyloft.console.SampleSite.LIMITED;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.console.Visitor.Seen;
import flyloft.console.web.Url;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the pages on the fleet show of the sample data. */
class FleetPagesTest {
  private static List<String> nodes(Seen seen) {
    seen.ok();
    return seen.links().stream()
        .filter(link -> link.matches("/nodes/\\w+\\.sample\\.test"))
        .map(link -> link.split("[/.]")[2])
        .toList();
  }

  private static String link(Seen seen, String pattern) {
    return seen.links().stream().filter(link -> link.matches(pattern)).findFirst().orElseThrow();
  }

  @Test
  void theOverviewGroupsFailuresByWhatWentWrongFirst() {
    assertThat(ADMIN.get("/").ok())
        .containsSubsequence(
            "3 nodes Package[nginx]",
            "Version '1.26.2' for 'nginx' was not found",
            "web03.sample.test web05.sample.test web07.sample.test")
        .containsSubsequence(
            "1 node The run as a whole",
            "'profile::db::replica_of' on node NODE",
            "db04.sample.test");
    assertThat(LIMITED.get("/").ok())
        .contains("4 active nodes", "Failed 1 Unreported 0")
        .doesNotContain("nginx");
  }

  @Test
  void nodesAreFilteredByStatusFactAndName() {
    assertThat(nodes(ADMIN.get("/nodes?status=failed")))
        .containsExactly("db04", "web03", "web05", "web07");
    assertThat(nodes(ADMIN.get("/nodes?status=unreported"))).containsExactly("cache03");
    assertThat(nodes(ADMIN.get("/nodes?rule=os.name%3DUbuntu&search=WEB")))
        .containsExactly("web03", "web06");
    assertThat(ADMIN.get("/nodes?search=nothing").ok())
        .contains("No node matches", "Clear the filters");
    assertThat(ADMIN.get("/nodes?rule=os.name").ok()).contains("A rule is one comparison");
  }

  @Test
  void aFactIsAColumnAndSortsAsANumber() {
    Seen seen =
        ADMIN.get(
            "/nodes?search=01.sample&facts=processors.count,+os.name&sort=-facts.processors.count");

    assertThat(nodes(seen)).containsExactly("db01", "web01", "cache01", "app01");
    assertThat(seen.text()).contains("processors.count ↓", "16 Rocky");
  }

  @Test
  void aReportShowsItsDiffAndItsTimings() {
    Seen report = ADMIN.get(link(ADMIN.get("/nodes/web01.sample.test/reports"), "/reports/\\w+"));

    assertThat(report.html())
        .contains("<span class=\"bad\">-MaxAuthTries 6", "<span class=\"good\">+MaxAuthTries 3");
    assertThat(report.text())
        .containsSubsequence("Where the time went", "Package 1.8 s", "Fact generation 1.4 s");
  }

  @Test
  void aNodesHistoryShowsWhatChangedInItsFactsAndCatalog() {
    assertThat(ADMIN.get("/nodes/web01.sample.test/fact-changes").ok())
        .contains("-kernelrelease = 6.1.0-30 +kernelrelease = 6.1.0-31", "+os.release.full = 12.9")
        .doesNotContain("os.family");
    assertThat(ADMIN.get("/nodes/web01.sample.test/catalog-changes").ok())
        .contains(
            "added Package[chrony]", "removed Package[ntp]", "-ensure => 1.26.1 +ensure => 1.26.2")
        .doesNotContain("User[deploy]");
    assertThat(ADMIN.get("/nodes/web01.sample.test/catalog?search=permitroot").ok())
        .contains("1 resource", "File[/etc/ssh/sshd_config]");
  }

  @Test
  void aNodesGroupsAndHieraAreExplained() {
    assertThat(ADMIN.get("/nodes/web01.sample.test/classification").ok())
        .containsSubsequence("Web servers", "os.family = Debian", "tier", "front", "Web servers");
    assertThat(ADMIN.get("/nodes/web01.sample.test/hiera?key=nginx::workers").ok())
        .contains("Value 8", "role/web used 8", "common overridden 2");
  }

  @Test
  void aFactsValuesAreChartedAndLeadToTheirNodes() {
    Seen chart = ADMIN.get(link(ADMIN.get("/facts?search=os.na"), "/facts/values\\?fact=os.name"));

    assertThat(chart.ok()).containsSubsequence("Debian 12", "Ubuntu 5", "Rocky 4");
    assertThat(nodes(ADMIN.get(link(chart, "/nodes\\?rule=.*Rocky.*"))))
        .containsExactly("db01", "db02", "db03", "db04");
  }

  @Test
  void aQueryIsAnsweredWithinTheGrantsOrRefusedInPlace() {
    String failed =
        "/query?"
            + Url.of("/")
                .with("query", "nodes[certname] { latest_report_status = 'failed' }")
                .query();

    assertThat(nodes(ADMIN.get(failed)))
        .containsExactlyInAnyOrder("db04", "web03", "web05", "web07");
    assertThat(nodes(LIMITED.get(failed))).containsExactly("db04");
    assertThat(ADMIN.get("/query?query=nodes%7Bcertname%3D%7D").html())
        .containsSubsequence(
            "aria-invalid", "nodes{certname=}</textarea>", "PQL parse error at line 1, column 16");
  }

  @Test
  void markupAndFormulasInFactsStayText() {
    assertThat(ADMIN.get("/nodes?facts=motd").ok()).contains(SampleSite.MARKUP);
    assertThat(ADMIN.get("/nodes.csv?search=img&facts=formula,%3Dodd").html().lines())
        .satisfiesExactly(
            headings -> assertThat(headings).endsWith("\"report_at\",\"formula\",\"'=odd\""),
            row -> assertThat(row).endsWith(",\"'=1+1\",\"\""));
    assertThat(
            ADMIN
                .get(
                    "/query.csv?"
                        + Url.of("/").with("query", "facts[value] { name = 'formula' }").query())
                .html())
        .isEqualTo("\uFEFF\"value\"\n\"'=1+1\"\n");
  }
}
