package flyloft.console.fleet;

import static flyloft.access.Permission.GROUPS_READ;
import static flyloft.access.Permission.HIERA_READ;
import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import flyloft.console.editors.RuleEditor;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Properties;
import flyloft.console.ui.Table;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Why a node gets what it gets: from its groups, and from Hiera. */
public final class NodeExplainPages {
  private NodeExplainPages() {}

  public static List<Page> all() {
    return List.of(
        Page.get("/nodes/{name}/classification", GROUPS_READ, NodeExplainPages::classification),
        Page.get("/nodes/{name}/hiera", HIERA_READ, NodeExplainPages::hiera));
  }

  private static View classification(Visit visit) {
    NodeFrame frame = NodeFrame.of(visit);
    return frame.view(
        Ui.orReason(() -> classified(visit.api().post(frame.url("/explain"), Map.of()))));
  }

  private static DomContent classified(JsonNode why) {
    return each(
        Ui.when(
            !why.path("conflicts").isEmpty(),
            () ->
                Ui.card(
                    "Conflicts",
                    Ui.alert(
                        Tone.BAD,
                        "These values contradict each other. The node's runs fail until one of its groups changes."),
                    values("Conflicts", why.path("conflicts")).done())),
        Ui.card(
            "Groups",
            Table.of("Groups", why.path("groups"))
                .column(
                    "Group",
                    group ->
                        Ui.link(
                            Url.of("/groups/{}", group.path("id")), group.path("name").asText()))
                .column(
                    "Why",
                    group ->
                        group.path("pinned").asBoolean()
                            ? text("Pinned")
                            : RuleEditor.shown(group.path("rule")))
                .styled("long")
                .column("What the rule saw", NodeExplainPages::seen)
                .styled("long")
                .minor()
                .orEmpty(
                    "The node is in no group",
                    "Give a group a rule that it matches, or pin it there.")),
        Ui.card(
            "What it is given",
            values("Values", why.path("values"))
                .orEmpty("Nothing", "Its groups set no class, parameter or variable.")));
  }

  private static DomContent seen(JsonNode group) {
    return each(
        group
            .path("fields")
            .propertyStream()
            .map(field -> div(code(field.getKey() + " = " + field.getValue().asText()))));
  }

  private static Table values(String label, JsonNode values) {
    return Table.of(label, values)
        .column("What", "place")
        .column("Value", given -> Ui.value(given.path("value")))
        .styled("long")
        .column("Set by", given -> text(given.path("defined_by").asText("The ENC")))
        .column("Through", "from")
        .minor();
  }

  private static View hiera(Visit visit) {
    NodeFrame frame = NodeFrame.of(visit);
    String key = visit.text("key");
    return frame.view(
        Filters.of(visit, Field.text("key", "Key").example("ntp::servers"))
            .over(
                () ->
                    each(
                        Ui.when(!key.isEmpty(), () -> Ui.orReason(() -> lookup(frame, key))),
                        keys(frame, key))));
  }

  private static DomContent keys(NodeFrame frame, String typed) {
    Visit visit = frame.visit();
    List<JsonNode> keys =
        new ArrayList<>(visit.api().first(50, Url.of("/hiera/keys").with("search", typed)));
    keys.removeIf(key -> key.path("key").asText().equals(typed));
    return Ui.when(
        typed.isEmpty() || !keys.isEmpty(),
        () ->
            Table.of("Keys", keys)
                .column(
                    "Explain a key",
                    key ->
                        Ui.link(
                            frame.url("/hiera").with("key", key.path("key")),
                            key.path("key").asText()))
                .styled("long")
                .column("Description", "description")
                .minor()
                .orEmpty(
                    "Flyloft's Hiera has no keys",
                    "Set a value under Hiera, and see here what this node gets for it, and why."));
  }

  private static DomContent lookup(NodeFrame frame, String key) {
    JsonNode why =
        frame
            .visit()
            .api()
            .get(Url.of("/hiera/explain").with("node", frame.name()).with("key", key));
    String outcome = why.path("outcome").asText();
    return Ui.card(
        key,
        new Properties()
            .add(
                "Outcome",
                Ui.badge(
                    outcome.equals("found")
                        ? Tone.GOOD
                        : outcome.equals("fails") ? Tone.BAD : Tone.PLAIN,
                    outcome))
            .add(
                "Value",
                Ui.value(outcome.equals("found") ? why.path("value") : MissingNode.getInstance()))
            .add("Merge", why.path("merge"))
            .done(),
        each(why.path("notes").valueStream().map(note -> Ui.alert(Tone.WARN, note.asText()))),
        Table.of("Levels", why.path("levels"))
            .column("Level, highest first", "level")
            .styled("long")
            .column(
                "Part",
                level ->
                    Ui.badge(
                        level.path("part").asText().equals("used") ? Tone.GOOD : Tone.PLAIN,
                        level.path("part").asText()))
            .column(
                "Value",
                level ->
                    Ui.when(
                        !level.path("part").asText().equals("absent"),
                        () -> Ui.value(level.path("value"))))
            .styled("long")
            .orEmpty("No level applies to this node", "Add a level under Hiera."));
  }
}
