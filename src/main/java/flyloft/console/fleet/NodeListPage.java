package flyloft.console.fleet;

import static flyloft.access.Permission.GROUPS_READ;
import static flyloft.access.Permission.NODES_READ;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Table;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import flyloft.http.Csv;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The list of nodes, with any facts as columns. */
public final class NodeListPage {
  static final List<String> STATUSES =
      List.of("failed", "unreported", "changed", "noop", "unchanged");

  private static final List<String> FIELDS =
      List.of("name", "state", "status", "environment", "report_at");

  private NodeListPage() {}

  public static List<Page> all() {
    return List.of(
        Page.get("/nodes", NODES_READ, NodeListPage::show).inMenu(Page.Section.FLEET, "Nodes"),
        Page.get("/nodes.csv", NODES_READ, NodeListPage::csv));
  }

  private static List<String> facts(Visit visit) {
    return Stream.of(visit.text("facts").split(","))
        .map(String::strip)
        .filter(each -> !each.isEmpty())
        .distinct()
        .toList();
  }

  private static Url endpoint(Visit visit) {
    return visit
        .passing(
            Url.of("/node-table"),
            "search",
            "status",
            "environment",
            "group",
            "rule",
            "state",
            "sort")
        .withAll("facts", facts(visit));
  }

  private static View show(Visit visit) {
    List<Field> fields = new ArrayList<>();
    fields.add(Field.text("search", "Name").example("A part of it"));
    fields.add(Field.select("status", "Status", STATUSES).orNone("Any"));
    fields.add(Choices.environment(visit));
    if (visit.may(GROUPS_READ)) {
      fields.add(Choices.group(visit));
    }
    fields.add(Field.select("state", "State", List.of("inactive", "any")).orNone("active"));
    fields.add(Choices.rule());
    fields.add(Field.text("facts", "Facts as columns").example("os.name, kernelrelease"));
    return View.of(
        "Nodes",
        SavedViewPages.links(visit),
        Filters.of(visit, fields.toArray(Field[]::new)).keeping("sort").over(() -> results(visit)));
  }

  private static DomContent results(Visit visit) {
    JsonNode page = visit.pageOfFleet(endpoint(visit), "sort", "status", "state", "rule", "group");
    Table table =
        Table.paged("Nodes", visit, page)
            .column(sorting(visit, "Name", "name"), row -> Ui.node(row.path("name").asText()))
            .column(sorting(visit, "Status", "status"), NodeFrame::status)
            .column(
                sorting(visit, "Environment", "environment"),
                row -> Ui.text(row.path("environment")))
            .minor()
            .column(sorting(visit, "Last run", "report_at"), NodeFrame::lastRun);
    for (String fact : facts(visit)) {
      table.column(
          sorting(visit, fact, "facts." + fact), row -> cell(row.path("facts").path(fact)));
    }
    Url whole = visit.here().without("cursor");
    return table
        .offering(
            Ui.button(whole.at("/nodes.csv"), "Export as CSV"), SavedViewPages.saving(visit, whole))
        .orEmpty(
            whole.parameters().isEmpty() ? "No node has run yet" : "No node matches",
            whole.parameters().isEmpty()
                ? "A node is listed here after its first Puppet run."
                : "Loosen a filter, or look among inactive nodes too.",
            Ui.when(
                !whole.parameters().isEmpty(),
                () -> Ui.button(Url.of("/nodes"), "Clear the filters")));
  }

  private static DomContent cell(JsonNode fact) {
    return fact.isNull() ? Ui.text(fact) : Ui.value(fact);
  }

  private static DomContent sorting(Visit visit, String heading, String key) {
    String now = visit.text("sort").isEmpty() ? "name" : visit.text("sort");
    String arrow = now.equals(key) ? " ↑" : now.equals("-" + key) ? " ↓" : "";
    String next = now.equals(key) ? "-" + key : key;
    return Ui.link(
        visit.here().without("cursor").with("sort", next.equals("name") ? null : next),
        heading + arrow);
  }

  private static Reply csv(Visit visit) {
    List<String> facts = facts(visit);
    StringBuilder csv =
        new StringBuilder(Csv.headings(Stream.concat(FIELDS.stream(), facts.stream()).toList()));
    visit
        .api()
        .forEach(
            endpoint(visit),
            row ->
                csv.append(
                    Csv.line(
                        Stream.concat(
                                FIELDS.stream().map(row::path),
                                facts.stream().map(row.path("facts")::path))
                            .toList())));
    return Reply.csv("nodes.csv", csv.toString());
  }
}
