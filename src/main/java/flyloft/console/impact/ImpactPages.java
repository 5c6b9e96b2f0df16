package flyloft.console.impact;

import static flyloft.access.Permission.IMPACT_RUN;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.editors.RuleEditor;
import flyloft.console.editors.Suggestions;
import flyloft.console.fleet.Lists;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Form;
import flyloft.console.ui.Table;
import flyloft.console.ui.Times;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Analyses: the list, one between environments, and one's findings and nodes. */
public final class ImpactPages {
  private static final Url LIST = Url.of("/impact");
  private static final Url NEW = Url.of("/impact/new");
  private static final int ROWS = 50;

  private ImpactPages() {}

  public static List<Page> all() {
    List<Page> pages = new ArrayList<>();
    pages.add(
        Page.get("/impact", IMPACT_RUN, ImpactPages::list).inMenu(Page.Section.CHANGE, "Impact"));
    pages.addAll(Page.form("/impact/new", IMPACT_RUN, ImpactPages::compare, ImpactPages::start));
    pages.add(Page.get("/impact/{id}", IMPACT_RUN, ImpactPages::show));
    pages.add(Page.get("/impact/{id}/nodes", IMPACT_RUN, ImpactPages::nodes));
    pages.add(Page.get("/impact/{id}/text", IMPACT_RUN, ImpactPages::download));
    pages.add(Page.post("/impact/{id}/cancel", IMPACT_RUN, ImpactPages::cancel));
    return pages;
  }

  private static View list(Visit visit) {
    return View.of(
            "Impact",
            Table.paged("Analyses", visit, visit.page(LIST))
                .column(
                    "Analysis",
                    run ->
                        Ui.link(
                            Url.of("/impact/{}", run.path("id")),
                            "#%s %s".formatted(run.path("id"), run.path("title").asText())))
                .column("State", run -> Ui.badge(run.path("state").asText()))
                .number("Would fail", "failed")
                .number("Would change", "changed")
                .number("Nodes", "nodes")
                .minor()
                .column("By", "started_by")
                .minor()
                .ago("Started", "created_at")
                .minor()
                .orEmpty(
                    "No analyses in the last week",
                    "Compare a branch with an environment before you merge it. The forms of Hiera and of groups analyse their own changes."))
        .about(text("What a change would do to each node, before any node gets it."))
        .offering(Ui.primary(NEW, "Compare environments"));
  }

  private static View compare(Visit visit) {
    Form form = Form.to(visit, NEW);
    form.add(
            Editor.abreast(
                form,
                Field.text("from", "The nodes of")
                    .required()
                    .value("production")
                    .attr("list", "environments")
                    .hint("The environment that they are in now."),
                Field.text("to", "With the code of")
                    .required()
                    .value(visit.text("to"))
                    .attr("list", "environments")
                    .hint("A branch that is deployed on every server.")))
        .add(Suggestions.environments(visit))
        .add(
            Field.check("move", "The nodes would move there")
                .hint("Otherwise it is as if the branch were merged: $environment stays as it is."))
        .add(
            Editor.folded(
                "Only some of the nodes",
                visit.isPost(),
                RuleEditor.show(visit, form, MissingNode.getInstance())))
        .add(
            Editor.folded(
                "Riskier compiles",
                visit.isPost(),
                form.part(
                    Field.check("compile_uncacheable", "Also compile uncacheable nodes")
                        .hint("Their functions really run, and may write files or call services.")),
                form.part(
                    Field.check("load_libraries", "Load the branch's libraries and types")
                        .hint("A JRuby keeps them, so reload the server afterwards."))));
    return Editor.styled(View.of("Compare environments", form.cancel(LIST).submit("Analyse")))
        .under("Impact", LIST);
  }

  private static Reply start(Visit visit) {
    ObjectNode body = visit.body("POST", LIST);
    RuleEditor.read(visit).ifPresent(rule -> body.set("rule", rule));
    return new Reply.Redirect(Url.of("/impact/{}", visit.api().post(LIST, body).path("id")), "");
  }

  private static Url own(Visit visit, String tail) {
    return Url.of("/impact/{}" + tail, visit.name("id"));
  }

  private static View show(Visit visit) {
    JsonNode run = visit.api().get(own(visit, ""));
    return Editor.styled(
            View.of("Impact of " + run.path("title").asText(), Findings.of(visit, run)))
        .under("Impact", LIST)
        .about(
            span(
                text("Started by " + run.path("started_by").asText() + ", "),
                Times.ago(run.path("created_at"))))
        .offering(
            Ui.button(own(visit, "/text"), "Download as text"),
            Ui.button(own(visit, "/text").with("markdown", true), "As Markdown"));
  }

  private static View nodes(Visit visit) {
    // Callers with the same grants share a tally, but not their analyses.
    boolean ended = visit.api().get(own(visit, "")).hasNonNull("finished_at");
    JsonNode report =
        ended ? visit.tally(own(visit, "/report")) : visit.api().get(own(visit, "/report"));
    Map<String, String> outcomes = new LinkedHashMap<>();
    Findings.OUTCOMES.forEach(outcome -> outcomes.put(outcome, Findings.label(outcome)));
    String finding = visit.text("finding");
    Set<String> audience =
        finding.matches("\\d{1,9}")
            ? Set.copyOf(Names.in(report.at("/groups/" + finding + "/nodes")))
            : Set.of();
    List<JsonNode> rows =
        report
            .path("nodes")
            .valueStream()
            .filter(node -> finding.isEmpty() || audience.contains(node.path("name").asText()))
            .filter(node -> node.path("outcome").asText().startsWith(visit.text("outcome")))
            .toList();
    JsonNode page =
        Lists.page(visit, Lists.matching(visit, rows, node -> node.path("name").asText()), ROWS);
    Table table =
        Table.paged("Nodes", visit, page)
            .column("Node", node -> Ui.node(node.path("name").asText()))
            .column("Outcome", node -> outcome(node.path("outcome").asText()))
            .column("Environment", "environment")
            .minor()
            .number("Compiles", "compiles")
            .minor();
    return View.of(
            finding.isEmpty() ? "Nodes" : "Nodes with this finding",
            Filters.of(
                    visit,
                    Field.text("search", "Name"),
                    Field.select("outcome", "Outcome", outcomes).orNone("Any"))
                .keeping("finding")
                .over(
                    () ->
                        table.orEmpty(
                            "No such nodes", "Try another outcome, or another part of the name.")))
        .under("Impact", LIST)
        .under("Analysis " + report.at("/run/id"), own(visit, ""));
  }

  private static DomContent outcome(String outcome) {
    return Ui.badge(Findings.tone(outcome), Findings.label(outcome).toLowerCase(Locale.ROOT));
  }

  private static Reply download(Visit visit) {
    return Reply.download(
        visit.text("markdown").equals("true") ? "impact.md" : "impact.txt",
        visit.api().respond(visit.passing(own(visit, "/text"), "markdown"), Map.of()));
  }

  private static Reply cancel(Visit visit) {
    visit.api().post(own(visit, "/cancel"), Map.of());
    return new Reply.Fragment(each());
  }
}
