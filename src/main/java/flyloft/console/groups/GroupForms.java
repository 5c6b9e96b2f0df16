package flyloft.console.groups;

import static flyloft.access.Permission.GROUPS_WRITE;
import static flyloft.access.Permission.NODES_READ;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.li;
import static j2html.TagCreator.ul;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.classify.Group;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.editors.RuleEditor;
import flyloft.console.editors.Suggestions;
import flyloft.console.impact.ImpactPanel;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import java.util.List;
import java.util.stream.Stream;

/** Adding a group, changing its name, parent and environment, and removing it. */
final class GroupForms {
  private GroupForms() {}

  static List<Page> all() {
    return Stream.of(
            Page.form("/groups/new", GROUPS_WRITE, GroupForms::blank, GroupForms::add),
            List.of(
                Editor.panel(
                    "/groups/new/preview",
                    GROUPS_WRITE,
                    visit ->
                        MembershipForms.matching(
                            visit, visit.text("parent"), RuleEditor.read(visit))),
                ImpactPanel.page(
                    "/groups/new/impact",
                    visit -> OneGroup.proposal(visit.text("name"), added(visit).put("add", true)))),
            OneGroup.editing("/edit", GroupForms::edit, GroupForms::edited),
            Page.form(
                "/groups/{id}/remove",
                GROUPS_WRITE,
                visit -> removal(OneGroup.of(visit)),
                GroupForms::remove),
            List.of(
                OneGroup.analysing(
                    "/remove", group -> Json.MAPPER.createObjectNode().put("remove", true))))
        .flatMap(List::stream)
        .toList();
  }

  private static void describe(Visit visit, Form form, JsonNode group, boolean hasParent) {
    Field name = Field.text("name", "Name").required().value(group.path("name").asText());
    String parent = group.path("parent").asText(visit.text("parent"));
    form.add(
            hasParent
                ? Editor.abreast(
                    form,
                    name,
                    Suggestions.group(visit, "parent", "Parent")
                        .value(parent.isEmpty() ? Group.ROOT_ID.toString() : parent))
                : form.part(name))
        .add(
            Field.text("description", "Description").value(group.path("description").asText()),
            Field.text("environment", "Environment")
                .value(group.path("environment").asText(""))
                .attr("list", "environments")
                .hint("Empty takes the parent's. With agent-specified, the agent chooses."),
            Field.check("environment_trumps", "This environment wins over other groups'")
                .value(group.path("environment_trumps").asText()))
        .add(Suggestions.environments(visit));
  }

  private static View blank(Visit visit) {
    Form form = Form.of(visit);
    describe(visit, form, MissingNode.getInstance(), true);
    form.add(h2("Rule")).add(RuleEditor.show(visit, form, RuleEditor.linked(visit)));
    return Editor.view(
            "Add a group",
            form.cancel(OneGroup.LIST).submit("Add the group"),
            Ui.when(
                visit.may(NODES_READ),
                () -> Editor.following("Matching nodes", Url.of("/groups/new/preview"))),
            ImpactPanel.offer(visit, Url.of("/groups/new/impact")))
        .under("Groups", OneGroup.LIST);
  }

  private static ObjectNode added(Visit visit) {
    ObjectNode group = Json.MAPPER.createObjectNode();
    Stream.of("name", "parent", "description", "environment")
        .forEach(field -> group.put(field, visit.text(field)));
    RuleEditor.read(visit).ifPresent(rule -> group.set("rule", rule));
    return group.put("environment_trumps", visit.text("environment_trumps").equals("true"));
  }

  private static Reply add(Visit visit) {
    JsonNode group = visit.api().post(OneGroup.LIST, added(visit));
    return new Reply.Redirect(
        Url.of("/groups/{}", group.path("id")),
        "The group is added. Now give it classes or variables.");
  }

  private static View edit(OneGroup group) {
    Form form = group.form();
    describe(group.visit(), form, group.json(), !group.isRoot());
    return group.editor("Edit the group", form.submit("Save"), "/edit/impact");
  }

  // Naming a parent takes the right to read it, even if it stays.
  private static ObjectNode edited(OneGroup group) {
    ObjectNode delta = added(group.visit());
    boolean stays = group.isRoot() || delta.path("parent").equals(group.json().path("parent"));
    return stays ? delta.without("parent") : delta;
  }

  private static View removal(OneGroup group) {
    JsonNode json = group.json();
    List<String> children = Names.in(group.children(100), "name");
    Form form = group.form();
    if (!children.isEmpty()) {
      form.add(
          Ui.alert(Tone.WARN, "First move or remove the groups below it: " + Names.some(children)));
    }
    form.add(
        ul(
                li(group.audience() + " will no longer be in it, from their next run."),
                li(
                    "Its rule, %s, %s and %s are lost, and so is every grant on it."
                        .formatted(
                            Ui.count(json.path("pins").size(), "pin"),
                            Ui.count(json.path("variables").size(), "variable"),
                            json.path("classes").isEmpty()
                                ? "its data"
                                : "the classes " + Names.some(Names.keys(json.path("classes"))))))
            .withClass("effects"));
    return group.editor(
        "Remove " + group.name() + "?", form.destroy("Remove the group"), "/remove/impact");
  }

  private static Reply remove(Visit visit) {
    OneGroup group = OneGroup.of(visit);
    visit.submit("DELETE", group.url(""));
    return new Reply.Redirect(OneGroup.LIST, "The group " + group.name() + " is removed.");
  }
}
