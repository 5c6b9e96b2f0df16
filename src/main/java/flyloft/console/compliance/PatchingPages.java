package flyloft.console.compliance;

import static flyloft.access.Permission.JOBS_READ;
import static flyloft.access.Permission.JOBS_RUN;
import static flyloft.access.Permission.NODES_READ;
import static j2html.TagCreator.details;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.editors.Names;
import flyloft.console.fleet.Choices;
import flyloft.console.fleet.NodeFrame;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tabs;
import flyloft.console.ui.Times;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The updates that wait across the fleet, and what patch tasks did. */
public final class PatchingPages {
  private static final Url OVERVIEW = Url.of("/patching");
  private static final Url NODES = Url.of("/patching/nodes");
  private static final Url PACKAGES = Url.of("/patching/packages");
  private static final Url RESULTS = Url.of("/patching/results");
  private static final String HOW =
      "Give your nodes the class flyloft::patching, and their next run says which updates wait.";
  private static final int RECENT = 10;

  private PatchingPages() {}

  public static List<Page> all() {
    return List.of(
        Page.get("/patching", NODES_READ, PatchingPages::overview)
            .inMenu(Page.Section.OPERATE, "Patching"),
        Page.get("/patching/nodes", NODES_READ, PatchingPages::nodes),
        Page.get("/patching/packages", NODES_READ, PatchingPages::packages),
        Page.get("/patching/results", NODES_READ, PatchingPages::results),
        Page.get("/nodes/{name}/patching", NODES_READ, PatchingPages::ofNode));
  }

  private static View tabbed(Visit visit, DomContent... content) {
    Tabs tabs =
        new Tabs(visit)
            .add("Overview", OVERVIEW)
            .add("Nodes", NODES)
            .add("Packages", PACKAGES)
            .add("Results", RESULTS);
    return View.of("Patching", tabs.done(), each(content));
  }

  private static DomContent patching(Visit visit, String label, Url job) {
    return Ui.when(visit.may(JOBS_RUN) && visit.may(JOBS_READ), () -> Ui.button(job, label));
  }

  private static View overview(Visit visit) {
    JsonNode sums = visit.tally(Url.of("/patching/summary"));
    if (sums.path("nodes").asLong() == 0) {
      return tabbed(visit, Ui.empty("No node reports its updates", HOW));
    }
    return tabbed(
            visit,
            Ui.figures(
                Trends.figure(
                    "Need security updates",
                    sums.path("security"),
                    Tone.BAD,
                    NODES.with("state", "security")),
                Trends.figure(
                    "Need other updates",
                    sums.path("updates"),
                    Tone.INFO,
                    NODES.with("state", "updates")),
                Trends.figure(
                    "Current", sums.path("current"), Tone.GOOD, NODES.with("state", "current")),
                Trends.figure(
                    "Unknown", sums.path("unknown"), Tone.WARN, NODES.with("state", "unknown")),
                Trends.figure(
                    "Need a reboot",
                    sums.path("reboot_required"),
                    Tone.WARN,
                    NODES.with("reboot", "required"))),
            Trends.card(
                visit,
                Url.of("/patching/trend"),
                day ->
                    Stream.of("security", "updates", "unknown", "current")
                        .map(state -> Trends.part(state, day.path(state).asLong(), Tone.of(state)))
                        .toList()),
            Ui.card(
                "Latest patch runs",
                runs(visit, Table.of("Results", visit.api().first(RECENT, RESULTS)), true),
                Ui.more(RESULTS, "All results")))
        .about(
            text(
                "%s in all, from %s. Of those, %s for security."
                    .formatted(
                        Ui.count(sums.path("pending").asLong(), "update"),
                        Ui.count(sums.path("nodes").asLong(), "node"),
                        Ui.count(sums.path("pending_security")))))
        .offering(
            Ui.when(
                sums.path("security").asLong() > 0,
                () ->
                    patching(
                        visit,
                        "Run a job where security updates wait",
                        Url.of("/jobs/new")
                            .with(
                                "rule",
                                "[\"or\", [\">\", [\"fact\", \"flyloft_patching\", \"security\"], \"0\"], [\">\", [\"fact\", \"patchbot\", \"security\"], \"0\"]]"))));
  }

  private static DomContent node(JsonNode row) {
    return Ui.link(Url.of("/nodes/{}/patching", row.path("node")), row.path("node").asText());
  }

  private static DomContent reboot(JsonNode row) {
    if (row.path("rebooting").asBoolean()) {
      return Ui.badge(Tone.INFO, "rebooting");
    }
    return switch (row.path("reboot").asText()) {
      case "required" -> Ui.badge(Tone.WARN, "needed");
      case "not_required" -> Ui.muted("No");
      default -> Ui.muted("Unknown");
    };
  }

  private static View nodes(Visit visit) {
    Supplier<DomContent> table =
        () ->
            Table.paged(
                    "Nodes",
                    visit,
                    visit.tally(
                        visit.pageOf(visit.passing(NODES, "state", "reboot", "pending", "rule"))))
                .column("Node", PatchingPages::node)
                .column("State", it -> Ui.badge(it.path("state").asText()))
                .column("Security", "security")
                .styled("number minor")
                .column("Updates", "available")
                .styled("number")
                .column("Reboot", PatchingPages::reboot)
                .minor()
                .ago("Checked", "last_checked")
                .minor()
                .column("Problem", "problem")
                .minor()
                .orEmpty("No such nodes", HOW);
    return tabbed(
        visit,
        Filters.of(
                visit,
                Field.select("state", "State", List.of("security", "updates", "current", "unknown"))
                    .orNone("Any"),
                Field.select(
                        "reboot",
                        "Reboot",
                        Names.labelled(
                            "required",
                            "Needed",
                            "not_required",
                            "Not needed",
                            "unknown",
                            "Unknown"))
                    .orNone("Any"),
                Field.text("pending", "Waits for the package").example("openssl"),
                Choices.rule())
            .over(table));
  }

  private static View packages(Visit visit) {
    Supplier<DomContent> table =
        () ->
            Table.paged(
                    "Packages", visit, visit.tally(visit.pageOf(visit.passing(PACKAGES, "rule"))))
                .column(
                    "Package",
                    it ->
                        Ui.link(
                            visit.passing(NODES, "rule").with("pending", it.path("name")),
                            it.path("name").asText()))
                .styled("long")
                .number("Nodes", "nodes")
                .number("For security", "security")
                .orEmpty("No update is waiting", HOW);
    return tabbed(visit, Filters.of(visit, Choices.rule()).over(table));
  }

  private static View results(Visit visit) {
    return tabbed(
        visit,
        Filters.of(
                visit,
                Field.text("node", "Node").example("Its whole name"),
                Field.text("touched", "Package"),
                Choices.rule(),
                Field.check("failed", "Only failures"))
            .over(
                () ->
                    runs(
                        visit,
                        Table.paged(
                            "Results",
                            visit,
                            visit.page(
                                visit.passing(RESULTS, "node", "touched", "failed", "rule"))),
                        true)));
  }

  private static DomContent runs(Visit visit, Table table, boolean withNode) {
    if (withNode) {
      table.column("Node", PatchingPages::node);
    }
    return table
        .ago("When", "at")
        .column(
            "Result",
            it ->
                it.path("failed").asBoolean() ? Ui.badge("failed") : Ui.badge(Tone.GOOD, "patched"))
        .column("Packages", PatchingPages::touched)
        .styled("long")
        .column("Reboot", PatchingPages::reboot)
        .minor()
        .column(
            "Job",
            it ->
                it.hasNonNull("job") && visit.may(JOBS_READ)
                    ? Ui.link(Url.of("/jobs/{}", it.path("job")), "#" + it.path("job"))
                    : Ui.muted("–"))
        .minor()
        .orEmpty("No such patch runs", "Define a job with the task flyloft::patch, and run it.");
  }

  private static DomContent touched(JsonNode result) {
    JsonNode packages = result.path("packages");
    String lines =
        packages
            .valueStream()
            .map(
                it ->
                    "%s: %s, %s → %s"
                        .formatted(
                            it.path("name").asText(),
                            it.path("status").asText(),
                            it.path("before").asText(),
                            it.path("after").asText()))
            .collect(Collectors.joining("\n"));
    String message = result.path("message").asText();
    return each(
        packages.isEmpty()
            ? Ui.muted("None")
            : details(summary(Ui.count(packages.size(), "package")), Ui.block(lines)),
        Ui.when(!message.isEmpty(), () -> p(message).withClass("error")));
  }

  private static View ofNode(Visit visit) {
    NodeFrame frame = NodeFrame.of(visit);
    JsonNode state = visit.api().get(NODES.with("node", frame.name())).at("/items/0");
    Url results = RESULTS.with("node", frame.name());
    return frame.view(
        state.isMissingNode()
            ? Ui.empty("This node does not report its updates", HOW)
            : updates(frame, state),
        Ui.card(
            "Patch runs",
            runs(visit, Table.of("Results", visit.api().first(RECENT, results)), false),
            Ui.more(results, "All of them")));
  }

  private static DomContent updates(NodeFrame frame, JsonNode state) {
    Visit visit = frame.visit();
    String problem = state.path("problem").asText();
    return each(
        Ui.row(
            Ui.badge(state.path("state").asText()),
            Ui.when(
                state.path("reboot").asText().equals("required"),
                () -> Ui.badge(Tone.WARN, "needs a reboot")),
            span(
                    text("Checked with " + state.path("manager").asText() + ", "),
                    Times.ago(state.path("last_checked")))
                .withClass("muted"),
            patching(visit, "Run a job here", Url.of("/jobs/new").with("nodes", frame.name()))),
        Ui.when(!problem.isEmpty(), () -> Ui.alert(Tone.WARN, problem)),
        Ui.when(
            state.path("truncated").asBoolean(),
            () ->
                Ui.alert(
                    Tone.INFO,
                    "The node lists only some of its "
                        + Ui.count(state.path("available").asLong(), "update")
                        + ".")),
        Table.paged(
                "Updates", visit, visit.page(Url.of("/patching/nodes/{}/updates", frame.name())))
            .column(
                "Package",
                it ->
                    Ui.row(
                        span(it.path("name").asText()),
                        Ui.when(it.path("security").asBoolean(), () -> Ui.badge("security"))))
            .styled("long")
            .column("Installed", "current")
            .minor()
            .column("Available", "available")
            .column("From", "repo")
            .minor()
            .orEmpty(
                "No update is listed",
                "The node checks again by itself, and reports at its next run."));
  }
}
