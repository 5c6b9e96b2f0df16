package flyloft.console.compliance;

import static flyloft.access.Permission.NODES_READ;
import static j2html.TagCreator.details;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.fleet.Choices;
import flyloft.console.fleet.NodeFrame;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tabs;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What scanners found: by control, by node, and result by result. */
public final class CompliancePages {
  private static final Url OVERVIEW = Url.of("/compliance");
  private static final Url CONTROLS = Url.of("/compliance/controls");
  private static final Url NODES = Url.of("/compliance/nodes");
  private static final Url RESULTS = Url.of("/compliance/results");
  private static final List<String> SEVERITIES = List.of("high", "medium", "low", "unknown");
  private static final String HOW =
      "Have a scanner post its results to /compliance/results, with a token for compliance:write.";
  private static final int WORST = 10;

  private CompliancePages() {}

  public static List<Page> all() {
    return List.of(
        Page.get("/compliance", NODES_READ, CompliancePages::overview)
            .inMenu(Page.Section.OPERATE, "Compliance"),
        Page.get("/compliance/controls", NODES_READ, CompliancePages::controls),
        Page.get("/compliance/nodes", NODES_READ, CompliancePages::nodes),
        Page.get("/compliance/results", NODES_READ, CompliancePages::results),
        Page.get("/nodes/{name}/compliance", NODES_READ, CompliancePages::ofNode));
  }

  private static View tabbed(Visit visit, DomContent... content) {
    Tabs tabs =
        new Tabs(visit)
            .add("Overview", OVERVIEW)
            .add("Controls", CONTROLS)
            .add("Nodes", NODES)
            .add("Results", RESULTS);
    return View.of("Compliance", tabs.done(), each(content));
  }

  private static Field status() {
    return Field.select(
            "status", "Status", List.of("fail", "error", "warn", "pass", "not_applicable"))
        .orNone("Any");
  }

  private static Field severity() {
    return Field.select("severity", "Severity", SEVERITIES).orNone("Any");
  }

  private static DomContent figures(JsonNode sums, Url results) {
    Url failures = results.with("status", "fail");
    return each(
        Trends.figure("High", sums.path("high"), Tone.BAD, failures.with("severity", "high")),
        Trends.figure(
            "Medium", sums.path("medium"), Tone.WARN, failures.with("severity", "medium")),
        Trends.figure("Low", sums.path("low"), Tone.INFO, failures.with("severity", "low")),
        Trends.figure("Passed", sums.path("passed"), Tone.GOOD, results.with("status", "pass")));
  }

  private static View overview(Visit visit) {
    JsonNode sums = visit.tally(Url.of("/compliance/summary"));
    if (sums.path("nodes").asLong() == 0) {
      return tabbed(visit, Ui.empty("No node has been scanned", HOW));
    }
    Url failing = CONTROLS.with("status", "fail");
    return tabbed(
            visit,
            Ui.figures(
                Trends.figure(
                    "Failing nodes",
                    sums.path("failing_nodes"),
                    Tone.BAD,
                    NODES.with("status", "fail")),
                figures(sums, RESULTS)),
            Ui.card(
                "Controls that fail most",
                byControl(
                        visit,
                        Table.of(
                            "Controls", visit.tally(failing.with("limit", WORST)).path("items")))
                    .orEmpty("No control fails", "The latest scan of every node passed."),
                Ui.more(failing, "All failing")),
            Trends.card(
                visit,
                Url.of("/compliance/trend"),
                day ->
                    List.of(
                        Trends.part("failing", day.path("failing_nodes").asLong(), Tone.BAD),
                        Trends.part(
                            "passing",
                            day.path("nodes").asLong() - day.path("failing_nodes").asLong(),
                            Tone.GOOD))))
        .about(
            text(
                "The latest scans of %s have %s."
                    .formatted(
                        Ui.count(sums.path("nodes").asLong(), "node"),
                        Ui.count(sums.path("failed").asLong(), "failure"))));
  }

  private static Table byControl(Visit visit, Table table) {
    return table
        .column(
            "Control",
            it ->
                Ui.link(
                    visit
                        .passing(RESULTS, "rule")
                        .with("control", it.path("control"))
                        .with("scanner", it.path("scanner")),
                    it.path("control").asText()))
        .styled("long")
        .column("Severity", it -> Ui.badge(it.path("severity").asText()))
        .number("Fails on", "failed")
        .number("Passes on", "passed")
        .minor()
        .column("Scanner", "scanner")
        .minor();
  }

  private static View controls(Visit visit) {
    Url list = visit.passing(CONTROLS, "status", "severity", "scanner", "rule");
    return tabbed(
        visit,
        Filters.of(visit, status(), severity(), Field.text("scanner", "Scanner"), Choices.rule())
            .over(
                () ->
                    byControl(
                            visit, Table.paged("Controls", visit, visit.tally(visit.pageOf(list))))
                        .orEmpty("No such controls", HOW)));
  }

  private static Table scans(Table table) {
    return table
        .column("Scanner", "scanner")
        .minor()
        .number("Failed", "failed")
        .number("High", "high")
        .number("Medium", "medium")
        .minor()
        .number("Low", "low")
        .minor()
        .number("Passed", "passed")
        .minor();
  }

  // A scanner may know a node that the inventory does not.
  private static DomContent node(JsonNode row) {
    return Ui.link(RESULTS.with("node", row.path("node")), row.path("node").asText());
  }

  private static View nodes(Visit visit) {
    Url list = visit.passing(NODES, "status", "severity", "scanner", "rule");
    return tabbed(
        visit,
        Filters.of(visit, status(), severity(), Field.text("scanner", "Scanner"), Choices.rule())
            .over(
                () ->
                    scans(
                            Table.paged("Scans", visit, visit.page(list))
                                .column("Node", CompliancePages::node))
                        .ago("Scanned", "scanned_at")
                        .minor()
                        .orEmpty("No such scans", HOW)));
  }

  private static Table findings(Table table) {
    return table
        .column("Control", CompliancePages::finding)
        .styled("long")
        .column("Status", it -> Ui.badge(it.path("status").asText()))
        .column("Severity", "severity")
        .minor()
        .column("Benchmark", "benchmark")
        .minor();
  }

  private static DomContent finding(JsonNode result) {
    String control = result.path("control").asText();
    List<String> notes =
        Stream.of("message", "remediation")
            .map(field -> result.path(field).asText())
            .filter(note -> !note.isEmpty())
            .toList();
    return notes.isEmpty()
        ? text(control)
        : details(summary(control), Ui.block(String.join("\n\n", notes)));
  }

  private static View results(Visit visit) {
    Url list = visit.passing(RESULTS, "node", "control", "status", "severity", "scanner", "rule");
    String node = visit.text("node");
    Supplier<DomContent> table =
        () ->
            each(
                Ui.when(
                    !node.isEmpty() && visit.api().find(Url.of("/nodes/{}", node)).isPresent(),
                    () ->
                        p(
                            Ui.link(
                                Url.of("/nodes/{}/compliance", node),
                                "This node's page, with its earlier scans"))),
                findings(
                        Table.paged("Results", visit, visit.tally(visit.pageOf(list)))
                            .column("Node", CompliancePages::node))
                    .orEmpty("No such results", HOW));
    return tabbed(
        visit,
        Filters.of(
                visit,
                Field.text("node", "Node").example("Its whole name"),
                Field.text("control", "Control").example("Its whole id"),
                status(),
                severity(),
                Choices.rule())
            .keeping("scanner")
            .over(table));
  }

  private static View ofNode(Visit visit) {
    NodeFrame frame = NodeFrame.of(visit);
    String name = frame.name();
    JsonNode sums = visit.api().get(Url.of("/compliance/summary").with("node", name));
    if (sums.path("nodes").asLong() == 0) {
      return frame.view(Ui.empty("This node has not been scanned", HOW));
    }
    Url list = visit.passing(RESULTS, "status", "severity").with("node", name);
    return frame.view(
        Ui.figures(figures(sums, frame.url("/compliance"))),
        Filters.of(visit, status(), severity())
            .over(
                () ->
                    findings(Table.paged("Results", visit, visit.page(list)))
                        .orEmpty("No such results", "Choose another status or severity.")),
        Ui.card(
            "Its latest scans",
            scans(
                    Table.of(
                            "Scans",
                            visit
                                .api()
                                .first(WORST, Url.of("/compliance/scans").with("node", name)))
                        .ago("Scanned", "scanned_at"))
                .done()));
  }
}
