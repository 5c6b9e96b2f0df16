package flyloft.console.fleet;

import static flyloft.access.Permission.NODES_READ;
import static flyloft.access.Permission.SIGNED_IN;
import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.li;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Charts;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What is wrong right now. */
public final class OverviewPage {
  private static final int MOST_CAUSES = 6;
  private static final int MOST_EXAMPLES = 4;
  private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("d MMM", Locale.ENGLISH);

  private OverviewPage() {}

  public static List<Page> all() {
    return List.of(
        Page.get("/", SIGNED_IN, OverviewPage::show).inMenu(Page.Section.FLEET, "Overview"),
        Page.get("/daily-runs", NODES_READ, visit -> new Reply.Fragment(chart(visit))));
  }

  private static View show(Visit visit) {
    List<DomContent> upkeep = UpkeepCards.of(visit);
    DomContent aside = Ui.stack(upkeep.toArray(DomContent[]::new));
    if (!visit.may(NODES_READ)) {
      return View.of(
          "Overview",
          Ui.empty(
              "You may not read any nodes",
              "An administrator can grant one of your teams nodes:read."),
          aside);
    }
    JsonNode counts = visit.tally(Url.of("/node-counts"));
    long total = counts.path("total").asLong();
    DomContent fleet =
        total == 0
            ? Ui.empty(
                "No node has run yet",
                "Point an agent at this server, run 'puppet agent --test' there, and sign its certificate.")
            : Ui.stack(failures(visit), runs(visit));
    return View.of(
            "Overview",
            Ui.when(total > 0, () -> statuses(counts)),
            upkeep.isEmpty() ? fleet : div(fleet, aside).withClass("split"))
        .about(text(Ui.count(total, "active node") + ", by their latest run"));
  }

  private static DomContent statuses(JsonNode counts) {
    return Ui.figures(
        NodeListPage.STATUSES.stream()
            .map(
                status ->
                    Ui.figure(
                        Ui.words(status),
                        Ui.count(counts.path(status)),
                        Tone.of(status),
                        Url.of("/nodes").with("status", status)))
            .toArray(DomContent[]::new));
  }

  private static DomContent failures(Visit visit) {
    JsonNode failures = visit.tally(Url.of("/failures"));
    List<JsonNode> causes = failures.path("causes").valueStream().limit(MOST_CAUSES).toList();
    if (causes.isEmpty()) {
      return Ui.card(
          "Failures by cause",
          Ui.empty(
              "No node is failing",
              "When runs fail, they are grouped here by what went wrong first."));
    }
    long others =
        failures.path("nodes").asLong()
            - causes.stream().mapToLong(cause -> cause.path("nodes").asLong()).sum();
    return Ui.card(
        "Failures by cause",
        ul(each(causes, OverviewPage::cause)).withClass("entries"),
        Ui.when(others > 0, () -> Ui.muted("And " + Ui.count(others, "other failing node"))),
        Ui.more(Url.of("/nodes").with("status", "failed"), "Failed nodes"));
  }

  private static DomContent cause(JsonNode cause) {
    List<JsonNode> examples = cause.path("examples").valueStream().limit(MOST_EXAMPLES).toList();
    long nodes = cause.path("nodes").asLong();
    return li(
        Ui.row(
            Ui.badge(Tone.BAD, Ui.count(nodes, "node")),
            strong(cause.path("resource").asText("The run as a whole"))),
        code(Ui.shortened(cause.path("message").asText(), 300)),
        div(
                each(
                    examples,
                    run ->
                        Ui.link(
                            Url.of("/reports/{}", run.path("report")), run.path("node").asText())),
                Ui.when(
                    nodes > examples.size(),
                    () -> Ui.muted("and " + Ui.count(nodes - examples.size()) + " more")))
            .withClass("about"));
  }

  /** Only the whole fleet's runs are counted as they come, so a limited user's chart follows. */
  private static DomContent runs(Visit visit) {
    return Ui.card(
        "Runs each day",
        visit.caller().has(NODES_READ)
            ? chart(visit)
            : div(Ui.muted("Counting…"))
                .attr("hx-get", Url.of("/daily-runs").href())
                .attr("hx-trigger", "load"),
        Ui.more(Url.of("/reports"), "Reports"));
  }

  private static DomContent chart(Visit visit) {
    List<Charts.Column> days =
        visit
            .tally(Url.of("/report-counts"))
            .path("items")
            .valueStream()
            .map(OverviewPage::day)
            .toList();
    return Charts.columns(days);
  }

  private static Charts.Column day(JsonNode counts) {
    LocalDate day = LocalDate.parse(counts.path("day").asText());
    return new Charts.Column(
        DAY.format(day),
        Url.of("/reports").with("day", day),
        Stream.of("failed", "changed", "noop", "unchanged")
            .map(status -> new Charts.Part(status, counts.path(status).asLong(), Tone.of(status)))
            .toList());
  }
}
