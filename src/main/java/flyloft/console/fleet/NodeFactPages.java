package flyloft.console.fleet;

import static flyloft.access.Permission.NODES_READ;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.console.ui.Diffs;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Table;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import j2html.tags.DomContent;
import java.util.List;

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
    ObjectNode facts = Json.MAPPER.createObjectNode();
    frame
        .visit()
        .api()
        .forEach(
            frame.url("/facts"), fact -> facts.set(fact.path("name").asText(), fact.path("value")));
    return facts;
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
            .over(
                () ->
                    Table.paged(
                            "Changes",
                            visit,
                            visit.page(visit.passing(frame.url("/fact-changes"), "search")))
                        .ago("When", "at")
                        .styled("tight")
                        .column("Fact", "name")
                        .column(
                            "Change",
                            row ->
                                Diffs.between(
                                    present(row.path("old_value")), present(row.path("new_value"))))
                        .styled("wide")
                        .orEmpty(
                            "No fact has changed",
                            "Changes are listed from the node's second run on. Uptime, free memory and the like are left out.")));
  }

  private static JsonNode present(JsonNode value) {
    return value.isNull() ? MissingNode.getInstance() : value;
  }
}
