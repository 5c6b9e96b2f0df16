package flyloft.console.fleet;

import static flyloft.access.Permission.NODES_READ;
import static j2html.TagCreator.button;
import static j2html.TagCreator.code;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.li;
import static j2html.TagCreator.ul;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Field;
import flyloft.console.ui.Table;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Csv;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Response;
import j2html.tags.DomContent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** PQL, with its answer below. The query is in the address, so a link shares it. */
public final class QueryPage {
  private static final int ROWS = 100;
  private static final List<Map.Entry<String, String>> EXAMPLES =
      List.of(
          Map.entry(
              "Nodes by operating system",
              "inventory[facts.os.name, count()] { group by facts.os.name }"),
          Map.entry(
              "What failed in the latest runs",
              "events[certname, resource_type, resource_title, message] { status = \"failure\" and latest_report? = true }"),
          Map.entry(
              "Nodes that manage a package",
              "resources[certname, parameters.ensure] { type = \"Package\" and title = \"nginx\" }"),
          Map.entry(
              "The nodes that ran longest ago",
              "nodes[certname, report_timestamp] { order by report_timestamp limit 20 }"));

  private QueryPage() {}

  public static List<Page> all() {
    return List.of(
        Page.get("/query", NODES_READ, QueryPage::show).inMenu(Page.Section.FLEET, "Query"),
        Page.get("/query.csv", NODES_READ, QueryPage::csv),
        Page.get("/query/words", NODES_READ, QueryPage::words));
  }

  private static View show(Visit visit) {
    String query = visit.text("query");
    DomContent answer;
    String mistake = "";
    try {
      answer = query.isEmpty() ? examples() : results(visit);
    } catch (Problem refusal) {
      mistake = refusal.getMessage();
      answer = each();
    }
    Field editor =
        Field.area("query", "PQL", 4)
            .value(query)
            .example("nodes[certname] { latest_report_status = \"failed\" }")
            .hint(
                "Ctrl+Enter runs it. Ctrl+Space suggests entities, fields and facts. The page's address shares it.")
            .attr("data-words", Url.of("/query/words").href());
    return View.of(
            "Query",
            SavedViewPages.links(visit),
            form(editor.render(mistake), Ui.row(button("Run").withClass("primary")))
                .withAction(Url.of("/query").href())
                .withClass("form query"),
            answer)
        .using("query.js");
  }

  private static DomContent examples() {
    return Ui.card(
        "Examples",
        ul(each(
                EXAMPLES,
                example ->
                    li(
                        Ui.link(
                            Url.of("/query").with("query", example.getValue()), example.getKey()),
                        code(example.getValue()))))
            .withClass("entries"));
  }

  /** Each is an object. */
  private static List<JsonNode> rows(Visit visit) {
    return visit
        .api()
        .post(Url.of("/query"), Map.of("query", visit.text("query")))
        .path("rows")
        .valueStream()
        .map(
            row ->
                row.isObject() ? row : Json.MAPPER.createObjectNode().<JsonNode>set("value", row))
        .toList();
  }

  private static List<String> fields(List<JsonNode> rows) {
    return rows.stream().limit(1).flatMap(JsonNode::propertyStream).map(Map.Entry::getKey).toList();
  }

  private static DomContent results(Visit visit) {
    List<JsonNode> rows = rows(visit);
    Table table = Table.paged("Rows", visit, Lists.page(visit, rows, ROWS));
    fields(rows).forEach(field -> table.column(field, row -> cell(field, row.path(field))));
    Url whole = visit.here().without("cursor");
    return table
        .offering(
            Ui.button(whole.at("/query.csv"), "Export as CSV"),
            SavedViewPages.saving(visit, whole),
            Ui.muted(Ui.count(rows.size(), "row")))
        .orEmpty("No rows", "The query is valid, and nothing that you may read matches it.");
  }

  private static DomContent cell(String field, JsonNode value) {
    if (field.equals("certname") && !value.asText("").isEmpty()) {
      return Ui.node(value.asText());
    }
    return value.isNull() ? Ui.text(value) : Ui.value(value);
  }

  private static Reply csv(Visit visit) {
    List<JsonNode> rows = rows(visit);
    List<String> fields = fields(rows);
    StringBuilder csv = new StringBuilder(Csv.headings(fields));
    rows.forEach(row -> csv.append(Csv.line(fields.stream().map(row::path).toList())));
    return Reply.csv("query.csv", csv.toString());
  }

  /** What query.js suggests from. */
  private static Reply words(Visit visit) {
    Map<String, JsonNode> entities = new LinkedHashMap<>();
    visit
        .api()
        .forEach(
            Url.of("/query/entities"),
            entity -> entities.put(entity.path("name").asText(), entity.path("fields")));
    List<JsonNode> facts = FactPages.paths(visit).stream().map(row -> row.path("name")).toList();
    return new Reply.Raw(Response.json(200, Map.of("entities", entities, "facts", facts)));
  }
}
