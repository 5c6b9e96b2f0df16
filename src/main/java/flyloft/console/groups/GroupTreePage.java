package flyloft.console.groups;

import static flyloft.access.Permission.GROUPS_WRITE;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.console.editors.Editor;
import flyloft.console.editors.Names;
import flyloft.console.editors.RuleEditor;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All groups: as a tree, or as a list when they are many or searched. */
final class GroupTreePage {
  static final String FIELDS =
      "id,name,description,parent,environment,environment_trumps,rule,classes";

  private static final int LARGEST_TREE = 500;

  private GroupTreePage() {}

  static View show(Visit visit) {
    return Editor.styled(
            View.of(
                "Groups",
                Filters.of(visit, Field.text("search", "Name")).over(() -> groups(visit))))
        .about(text("Groups give nodes their classes, parameters and environment."))
        .offering(
            Ui.button(Url.of("/groups/faults"), "Check against the code"),
            Ui.when(
                visit.may(GROUPS_WRITE), () -> Ui.primary(Url.of("/groups/new"), "Add a group")));
  }

  private static DomContent groups(Visit visit) {
    Url list = visit.passing(OneGroup.LIST, "search").with("fields", FIELDS);
    if (visit.text("search").isEmpty()) {
      JsonNode all = visit.api().get(list.with("limit", LARGEST_TREE));
      if (all.path("next").isNull()) {
        return each(
            columns(Table.of("Groups", asTree(all.path("items")))).done(),
            Ui.when(
                all.path("items").size() == 1
                    && all.at("/items/0/id").equals(all.at("/items/0/parent")),
                () ->
                    Ui.empty(
                        "Only the root so far",
                        "Add a group with a rule, such as os.family is Debian, and then give it classes.")));
      }
    }
    return columns(Table.paged("Groups", visit, visit.page(list)))
        .orEmpty("No group has such a name", "Try another part of the name.");
  }

  /** Each after its parent, and with its depth. */
  private static List<JsonNode> asTree(JsonNode groups) {
    Set<JsonNode> ids = groups.valueStream().map(it -> it.path("id")).collect(Collectors.toSet());
    Map<JsonNode, List<JsonNode>> children = new HashMap<>();
    List<JsonNode> tops = new ArrayList<>();
    for (JsonNode group : groups) {
      JsonNode parent = group.path("parent");
      boolean top = parent.equals(group.path("id")) || !ids.contains(parent);
      (top ? tops : children.computeIfAbsent(parent, unused -> new ArrayList<>())).add(group);
    }
    return below(tops, children, 0).toList();
  }

  private static Stream<JsonNode> below(
      List<JsonNode> groups, Map<JsonNode, List<JsonNode>> children, int depth) {
    return groups.stream()
        .flatMap(
            group ->
                Stream.concat(
                    Stream.of(((ObjectNode) group).put("depth", depth)),
                    below(
                        children.getOrDefault(group.path("id"), List.of()), children, depth + 1)));
  }

  static Table columns(Table table) {
    return table
        .column("Group", GroupTreePage::branch)
        .column(
            "Rule",
            group ->
                group.path("id").equals(group.path("parent"))
                    ? Ui.muted("Every node")
                    : RuleEditor.shown(group.path("rule")))
        .styled("long")
        .column("Environment", GroupTreePage::environment)
        .minor()
        .column(
            "Classes",
            group -> Ui.text(TextNode.valueOf(Names.some(Names.keys(group.path("classes"))))))
        .minor();
  }

  private static DomContent branch(JsonNode group) {
    return div(
            each(
                IntStream.range(0, group.path("depth").asInt())
                    .mapToObj(unused -> span().withClass("twig"))),
            OneGroup.link(group))
        .withClass("branch");
  }

  static DomContent environment(JsonNode group) {
    return each(
        Ui.text(group.path("environment")),
        Ui.when(
            group.path("environment_trumps").asBoolean(),
            () -> each(text(" "), Ui.badge(Tone.INFO, "trumps"))));
  }

  static View faults(Visit visit) {
    return View.of(
            "Groups against the code",
            Table.of("Faults", visit.api().get(Url.of("/group-faults")).path("faults"))
                .column("Fault", Ui::text)
                .orEmpty(
                    "No faults",
                    "Every class and parameter that a group names is in the code. Check again after a deploy."))
        .under("Groups", OneGroup.LIST)
        .about(
            text(
                "A node's run fails if its group names a class or a parameter that the code lacks."));
  }
}
