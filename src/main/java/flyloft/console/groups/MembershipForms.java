package flyloft.console.groups;

import static flyloft.access.Permission.GROUPS_READ;
import static flyloft.access.Permission.GROUPS_WRITE;
import static flyloft.access.Permission.NODES_READ;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.MatchingNodes;
import flyloft.console.editors.Names;
import flyloft.console.editors.RuleEditor;
import flyloft.console.fleet.Lists;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Form;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Which nodes a group holds: its rule, with a preview, and its pins. */
final class MembershipForms {

  private static final int ROWS = 50;

  private MembershipForms() {}

  static List<Page> all() {
    return Stream.of(
            OneGroup.editing("/rule", MembershipForms::rule, MembershipForms::changedRule),
            List.of(
                Editor.panel(
                    "/groups/{id}/rule/preview",
                    GROUPS_WRITE,
                    visit -> preview(OneGroup.of(visit))),
                Page.get("/groups/{id}/pins", GROUPS_READ, visit -> pins(OneGroup.of(visit)))),
            pinning("pin"),
            pinning("unpin"))
        .flatMap(List::stream)
        .toList();
  }

  private static View rule(OneGroup group) {
    Form form = group.form();
    form.add(RuleEditor.show(group.visit(), form, group.json().path("rule")));
    return group.editor(
        "Edit the rule",
        form.submit("Save"),
        "/rule/impact",
        Ui.when(
            group.visit().may(NODES_READ),
            () -> Editor.following("Matching nodes", group.url("/rule/preview"))));
  }

  private static ObjectNode changedRule(OneGroup group) {
    return Json.MAPPER
        .createObjectNode()
        .set("rule", RuleEditor.read(group.visit()).orElse(TextNode.valueOf("")));
  }

  /** For a group that is not there yet. */
  static DomContent matching(Visit visit, String parent, Optional<JsonNode> rule) {
    if (rule.isEmpty()) {
      return p("Add a condition to see its nodes. Without one, the group holds only the nodes that you pin.")
          .withClass("muted");
    }
    Url nodes = Url.of("/groups/{}/nodes", parent).with("child", true).with("rule", rule.get());
    JsonNode counts = visit.api().get(nodes.at("/groups/{}/node-counts", parent));
    return each(MatchingNodes.of(visit, nodes, counts), RuleEditor.caution(rule.get()));
  }

  private static DomContent preview(OneGroup group) {
    Visit visit = group.visit();
    Optional<JsonNode> rule = RuleEditor.read(visit);
    Url trial = group.url("/nodes").with("rule", rule.map(JsonNode::toString).orElse("\"\""));
    JsonNode counts = visit.api().get(trial.at("/groups/{}/node-counts", group.id()));
    long joining = counts.path("joining").asLong();
    long leaving = counts.path("leaving").asLong();
    return each(
        Ui.figures(
            Ui.figure("Would be in it", Ui.count(counts.path("total")), Tone.PLAIN),
            Ui.figure("Would join", Ui.count(joining), joining > 0 ? Tone.INFO : Tone.PLAIN),
            Ui.figure("Would leave", Ui.count(leaving), leaving > 0 ? Tone.WARN : Tone.PLAIN)),
        MatchingNodes.first(visit, trial, counts.path("total").asLong()),
        rule.map(RuleEditor::caution).orElse(each()));
  }

  private static View pins(OneGroup group) {
    Visit visit = group.visit();
    boolean writer = visit.may(GROUPS_WRITE);
    List<JsonNode> pins =
        Lists.matching(visit, group.json().path("pins").valueStream().toList(), JsonNode::asText);
    DomContent table =
        Table.paged("Pinned nodes", visit, Lists.page(visit, pins, ROWS))
            .column("Certname", Ui::text)
            .actions(
                pin ->
                    Ui.when(
                        writer, () -> Ui.button(group.url("/unpin").with("nodes", pin), "Unpin")))
            .orEmpty(
                "No pinned nodes",
                "A pinned node counts as matching the rule, whatever its facts say.");
    return GroupPages.tabbed(
        group,
        Ui.when(writer, () -> Ui.row(Ui.button(group.url("/pin"), "Pin nodes"))),
        Filters.of(visit, Field.text("search", "Name")).over(() -> table));
  }

  /** {@code verb} is pin or unpin. */
  private static List<Page> pinning(String verb) {
    List<Page> pages =
        new ArrayList<>(
            Page.form(
                "/groups/{id}/" + verb,
                GROUPS_WRITE,
                visit -> pinForm(OneGroup.of(visit), verb),
                visit -> {
                  OneGroup group = OneGroup.of(visit);
                  visit
                      .api()
                      .post(group.url("/" + verb), Map.of("nodes", Names.typed(visit, "nodes")));
                  return group.saved();
                }));
    pages.add(
        OneGroup.analysing(
            "/" + verb,
            group -> Json.MAPPER.valueToTree(Map.of(verb, Names.typed(group.visit(), "nodes")))));
    return pages;
  }

  private static View pinForm(OneGroup group, String verb) {
    String effect =
        verb.equals("pin")
            ? "Each joins the group if it is in the parent. It need not have run yet."
            : "Each leaves the group at its next run, unless it matches the rule.";
    Field nodes = Field.area("nodes", "Certnames", 5).required().value(group.visit().text("nodes"));
    return group.editor(
        Ui.words(verb) + " nodes",
        Form.of(group.visit())
            .add(nodes.hint(effect))
            .cancel(group.url("/pins"))
            .submit(Ui.words(verb)),
        "/" + verb + "/impact");
  }
}
