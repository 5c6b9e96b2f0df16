package flyloft.console.fleet;

import static flyloft.access.Permission.NODES_READ;
import static j2html.TagCreator.each;
import static j2html.TagCreator.li;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.ul;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.ui.Diffs;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Table;
import flyloft.console.ui.Times;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import j2html.tags.DomContent;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** One node's facts, and how they changed. */
public final class NodeFactPages {
  private static final int ROWS = 500;

  private NodeFactPages() {}

  public static List<Page> all() {
    return List.of(
        Page.get("/nodes/{name}/facts", NODES_READ, NodeFactPages::show),
        Page.get("/nodes/{name}/fact-changes", NODES_READ, NodeFactPages::history));
  }

  static ObjectNode facts(NodeFrame frame) {
    return Leaves.byName(frame.visit().api().all(frame.url("/facts")));
  }

  private static View show(Visit visit) {
    NodeFrame frame = NodeFrame.of(visit);
    List<JsonNode> rows =
        Lists.matching(
            visit,
            Leaves.of(facts(frame)),
            row -> row.path("name").asText() + " " + Ui.plain(row.path("value")));
    DomContent table =
        Table.paged("Facts", visit, Lists.page(visit, rows, ROWS))
            .column("Fact", row -> FactPages.link(row.path("name").asText()))
            .styled("long half")
            .column("Value", row -> Ui.value(row.path("value")))
            .styled("long")
            .orEmpty("No facts", "None matches the search, or the node has sent none yet.");
    return frame.view(
        Filters.of(visit, Field.text("search", "Search").example("A part of a name or a value"))
            .over(() -> table));
  }

  private static View history(Visit visit) {
    NodeFrame frame = NodeFrame.of(visit);
    return frame.view(
        Filters.of(visit, Field.text("search", "Fact").example("A part of its name"))
            .over(() -> changes(frame)));
  }

  private static DomContent changes(NodeFrame frame) {
    JsonNode page = frame.visit().page(frame.visit().passing(frame.url("/fact-changes"), "search"));
    if (page.path("items").isEmpty()) {
      return Ui.empty(
          "No fact has changed",
          "Changes are listed from the node's second run on. Uptime, free memory and the like are left out.");
    }
    return each(
        Ui.card(
            "Changes",
            ul(each(page.path("items").valueStream().map(NodeFactPages::change)))
                .withClass("entries")),
        Table.pager("Changes", frame.visit(), page));
  }

  /** Of a structured fact, only the parts that differ. */
  private static DomContent change(JsonNode change) {
    List<String> before = lines(change, "old_value");
    List<String> after = lines(change, "new_value");
    return li(
        Ui.row(
            strong(change.path("name").asText()),
            span(Times.exact(change.path("at"))).withClass("muted")),
        Diffs.between(onlyIn(before, after), onlyIn(after, before)));
  }

  private static List<String> lines(JsonNode change, String side) {
    ObjectNode fact = Json.MAPPER.createObjectNode();
    if (change.hasNonNull(side)) {
      fact.set(change.path("name").asText(), change.path(side));
    }
    return Leaves.of(fact).stream()
        .map(leaf -> leaf.path("name").asText() + " = " + Ui.pretty(leaf.path("value")))
        .toList();
  }

  private static String onlyIn(List<String> lines, List<String> others) {
    Set<String> shared = new HashSet<>(others);
    return lines.stream().filter(line -> !shared.contains(line)).collect(Collectors.joining("\n"));
  }
}
