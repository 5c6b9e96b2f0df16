package flyloft.console.groups;

import static flyloft.access.Permission.GROUPS_READ;
import static flyloft.access.Permission.GROUPS_WRITE;
import static flyloft.access.Permission.JOBS_READ;
import static flyloft.access.Permission.JOBS_RUN;
import static flyloft.access.Permission.NODES_READ;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Notation;
import flyloft.console.editors.RuleEditor;
import flyloft.console.ui.Properties;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tabs;
import flyloft.console.ui.Times;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The table of the groups' pages, and those that show one group. */
public final class GroupPages {
  private static final int MOST_CHILDREN = 100;

  private GroupPages() {}

  public static List<Page> all() {
    return Stream.of(
            List.of(
                Page.get("/groups", GROUPS_READ, GroupTreePage::show)
                    .inMenu(Page.Section.CHANGE, "Groups"),
                Page.get("/groups/faults", GROUPS_READ, GroupTreePage::faults)),
            GroupForms.all(),
            List.of(
                Page.get("/groups/{id}", GROUPS_READ, visit -> show(OneGroup.of(visit))),
                Page.get("/groups/{id}/nodes", GROUPS_READ, visit -> nodes(OneGroup.of(visit)))),
            MembershipForms.all(),
            ClassForms.all(),
            VariableForm.all())
        .flatMap(List::stream)
        .toList();
  }

  static View tabbed(OneGroup group, DomContent... content) {
    Visit visit = group.visit();
    JsonNode edited = group.json().path("last_edited");
    Tabs tabs =
        new Tabs(visit)
            .add("Settings", group.url(""))
            .add("Nodes", group.url("/nodes"), NODES_READ);
    if (!group.isRoot()) {
      tabs.add("Pins", group.url("/pins"));
    }
    return Editor.styled(View.of(group.name(), tabs.done(), each(content)))
        .under("Groups", OneGroup.LIST)
        .about(
            span(group.json().path("description").asText()),
            Ui.when(
                !edited.asText().equals(Instant.EPOCH.toString()),
                () -> span(text("Edited "), Times.ago(edited))))
        .offering(
            Ui.when(
                visit.may(JOBS_RUN) && visit.may(JOBS_READ),
                () -> Ui.button(Url.of("/jobs/new").with("group", group.id()), "Run a job")),
            ifWriter(group, Ui.button(group.url("/edit"), "Edit")),
            Ui.when(
                !group.isRoot(), () -> ifWriter(group, Ui.danger(group.url("/remove"), "Remove"))));
  }

  private static DomContent ifWriter(OneGroup group, DomContent content) {
    return Ui.when(group.visit().may(GROUPS_WRITE), () -> content);
  }

  private static View show(OneGroup group) {
    return tabbed(
        group,
        Ui.columns(
            Ui.stack(membership(group), classes(group, "classes")),
            Ui.stack(variables(group), classes(group, "config_data"), inherited(group))),
        Ui.card(
            "Groups below it",
            GroupTreePage.columns(Table.of("Children", group.children(MOST_CHILDREN)))
                .orEmpty(
                    "None",
                    "A child holds some of this group's nodes, and inherits all that it gives."),
            ifWriter(
                group, Ui.more(Url.of("/groups/new").with("parent", group.id()), "Add a child"))));
  }

  private static DomContent membership(OneGroup group) {
    JsonNode json = group.json();
    Properties facts = new Properties();
    group.parent().ifPresent(parent -> facts.add("Parent", OneGroup.link(parent)));
    if (group.isRoot()) {
      facts.add("Rule", "It holds every node.");
    } else {
      facts
          .add(
              "Rule",
              json.hasNonNull("rule")
                  ? RuleEditor.shown(json.path("rule"))
                  : Ui.muted("None, so it holds only its pinned nodes."))
          .add("Pinned", Ui.count(json.path("pins").size(), "node"));
    }
    facts.add(
        "Environment",
        json.hasNonNull("environment")
            ? GroupTreePage.environment(json)
            : Ui.muted(group.isRoot() ? "The agent's choice" : "As its parent"));
    return Ui.card(
        "Membership",
        facts.done(),
        Ui.when(
            !group.isRoot(), () -> ifWriter(group, Ui.more(group.url("/rule"), "Edit the rule"))));
  }

  /** {@code section} is classes or config_data. */
  private static DomContent classes(OneGroup group, String section) {
    boolean declared = section.equals("classes");
    JsonNode classes = group.json().path(section);
    Url editor = group.url("/class").with("in", section);
    return Ui.card(
        declared ? "Classes" : "Hiera data",
        Ui.when(
            classes.isEmpty(),
            () ->
                p(declared
                        ? "None. Add a class to declare it on every node of the group."
                        : "None. Data sets a class's parameters without declaring it.")
                    .withClass("muted")),
        each(
            classes
                .propertyStream()
                .map(
                    one ->
                        div(
                                div(
                                        h3(one.getKey()),
                                        ifWriter(
                                            group,
                                            Ui.row(
                                                Ui.link(editor.with("class", one.getKey()), "Edit"),
                                                Ui.link(
                                                    editor
                                                        .with("class", one.getKey())
                                                        .at("/groups/{}/class/remove", group.id()),
                                                    "Remove"))))
                                    .withClass("apart"),
                                values(one.getValue()))
                            .withClass("entry"))),
        ifWriter(group, Ui.more(editor, declared ? "Add a class" : "Add data")));
  }

  private static DomContent values(JsonNode byName) {
    Properties values = new Properties();
    byName.forEachEntry((name, value) -> values.add(name, Notation.shown(value)));
    return Ui.when(!byName.isEmpty(), values::done);
  }

  private static DomContent variables(OneGroup group) {
    JsonNode variables = group.json().path("variables");
    return Ui.card(
        "Variables",
        variables.isEmpty()
            ? p("None. Manifests and Hiera's levels can read a group's variables at top scope.")
                .withClass("muted")
            : values(variables),
        ifWriter(group, Ui.more(group.url("/variables"), "Edit variables")));
  }

  private static DomContent inherited(OneGroup group) {
    List<JsonNode> values =
        group
            .visit()
            .api()
            .get(group.url("/values"))
            .path("values")
            .valueStream()
            .filter(value -> !value.path("defined_by").asText().equals(group.name()))
            .toList();
    return Ui.when(
        !values.isEmpty(),
        () ->
            Ui.card(
                "Inherited",
                Table.of("Inherited values", values)
                    .column("What", "place")
                    .column(
                        "Value",
                        value ->
                            value.path("place").asText().startsWith("class ")
                                ? Ui.muted("–")
                                : Notation.shown(value.path("value")))
                    .styled("long")
                    .column("From", "defined_by")
                    .done()));
  }

  private static View nodes(OneGroup group) {
    Visit visit = group.visit();
    return tabbed(
        group,
        Table.paged("Nodes", visit, visit.page(group.url("/nodes")))
            .column("Node", node -> Ui.node(node.path("name").asText()))
            .column("Status", node -> Ui.badge(node.path("status").asText()))
            .column("Environment", "environment")
            .minor()
            .ago("Last report", "report_at")
            .minor()
            .orEmpty("No nodes", "A node must be in the parent, and match the rule or be pinned."));
  }
}
