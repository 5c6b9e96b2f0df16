package flyloft.console.fleet;

import static flyloft.access.Permission.NODES_READ;
import static j2html.TagCreator.a;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Properties;
import flyloft.console.ui.Table;
import flyloft.console.ui.Times;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Problem;
import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.function.UnaryOperator;

/** Lists of reports, and one report. */
public final class ReportPages {
  /** In a list of one node's reports. */
  static final UnaryOperator<Table> NO_NODE = table -> table;

  private ReportPages() {}

  public static List<Page> all() {
    return List.of(
        Page.get("/reports", NODES_READ, ReportPages::ofFleet)
            .inMenu(Page.Section.FLEET, "Reports"),
        Page.get("/nodes/{name}/reports", NODES_READ, ReportPages::ofNode),
        Page.get("/reports/{hash}", NODES_READ, ReportPages::show));
  }

  private static View ofFleet(Visit visit) {
    UnaryOperator<Table> node =
        table -> table.column("Node", row -> Ui.node(row.path("node").asText())).styled("long");
    return View.of(
        "Reports",
        Filters.of(visit, status(), Choices.environment(visit), day(), Choices.rule())
            .over(
                () -> list(visit, visit.passing(Url.of("/reports"), "environment", "rule"), node)));
  }

  private static View ofNode(Visit visit) {
    NodeFrame frame = NodeFrame.of(visit);
    return frame.view(
        Filters.of(visit, status(), day())
            .over(() -> list(visit, Url.of("/reports").with("node", frame.name()), NO_NODE)));
  }

  private static Field status() {
    return Field.select("status", "Status", List.of("failed", "changed", "unchanged"))
        .orNone("Any");
  }

  private static Field day() {
    return Field.text("day", "Day (UTC)").attr("type", "date");
  }

  private static DomContent list(Visit visit, Url reports, UnaryOperator<Table> node) {
    Url wanted = visit.passing(reports, "status");
    if (!visit.text("day").isEmpty()) {
      Instant start = startOf(visit.text("day"));
      wanted = wanted.with("since", start).with("until", start.plus(Duration.ofDays(1)));
    }
    return columns(
            Table.paged(
                "Reports",
                visit,
                visit.names().isEmpty() ? visit.pageOfFleet(wanted, "rule") : visit.page(wanted)),
            node)
        .orEmpty(
            "No reports",
            "A report comes at the end of each Puppet run. Loosen a filter, or run an agent.");
  }

  private static Instant startOf(String day) {
    try {
      return LocalDate.parse(day).atStartOfDay().toInstant(ZoneOffset.UTC);
    } catch (DateTimeParseException e) {
      throw Problem.invalid("Give a day such as 2030-01-31");
    }
  }

  /** {@code node} adds the column that says whose each report is. */
  static Table columns(Table table, UnaryOperator<Table> node) {
    table.column(
        "Ended",
        row ->
            a(Times.ago(row.path("end_time")))
                .withHref(Url.of("/reports/{}", row.path("hash")).href()));
    return node.apply(table)
        .column("Status", ReportPages::outcome)
        .column("Environment", "environment")
        .minor()
        .number("Events", "event_count")
        .minor()
        .column("Took", row -> text(took(row)))
        .styled("number")
        .minor();
  }

  private static DomContent outcome(JsonNode report) {
    String status = report.path("status").asText("unknown");
    boolean noop = report.path("noop").asBoolean();
    return each(
        Ui.when(!noop || !status.equals("unchanged"), () -> Ui.badge(status)),
        Ui.when(noop, () -> Ui.badge("noop")));
  }

  private static String took(JsonNode report) {
    return Times.length(
        Duration.between(
            Instant.parse(report.path("start_time").asText()),
            Instant.parse(report.path("end_time").asText())));
  }

  private static View show(Visit visit) {
    JsonNode report = visit.api().get(Url.of("/reports/{}", visit.name("hash")));
    String node = report.path("node").asText();
    DomContent details =
        new Properties()
            .add("Started", Times.exact(report.path("start_time")))
            .add("Environment", report.path("environment"))
            .add("Configuration", report.path("configuration_version"))
            .add("Code", report.path("code_id"))
            .add("Catalog", report.path("catalog_uuid"))
            .add("Agent", report.path("puppet_version"))
            .add("Server", report.path("producer"))
            .done();
    return View.of(
            "Run of " + node,
            Ui.when(
                report.path("status").asText().equals("failed"),
                () -> Ui.card("Why it failed", ReportParts.errors(report))),
            Ui.card("Events", ReportParts.events(report)),
            Ui.card("Log", ReportParts.log(report)),
            Ui.columns(
                Ui.card("Where the time went", ReportParts.timings(report)),
                Ui.card("Details", details)))
        .under("Reports", Url.of("/reports"))
        .under(node, Url.of("/nodes/{}", node))
        .about(
            outcome(report),
            span(text("ended "), Times.ago(report.path("end_time"))),
            span("took " + took(report)));
  }
}
