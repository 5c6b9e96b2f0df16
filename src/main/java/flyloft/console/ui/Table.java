package flyloft.console.ui;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.span;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import j2html.tags.specialized.TrTag;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A table of the API's records. */
public final class Table {
  private record Column(DomContent heading, String css, Function<JsonNode, DomContent> cell) {}

  private final String label;
  private final List<JsonNode> rows;
  private final List<Column> columns = new ArrayList<>();
  private DomContent pager = each();
  private final List<DomContent> offers = new ArrayList<>();

  private Table(String label, List<JsonNode> rows) {
    this.label = label;
    this.rows = rows;
  }

  /** {@code label} names it to a screen reader. */
  public static Table of(String label, Iterable<JsonNode> rows) {
    List<JsonNode> all = new ArrayList<>();
    rows.forEach(all::add);
    return new Table(label, all);
  }

  /** Of what {@code Visit.page} gave, with links to the first page and the next. */
  public static Table paged(String label, Visit visit, JsonNode page) {
    Table paged = of(label, page.path("items"));
    paged.pager = pager(label, visit, page);
    return paged;
  }

  /** For a list that is no table. */
  public static DomContent pager(String label, Visit visit, JsonNode page) {
    boolean first = visit.text("cursor").isEmpty();
    String next = page.path("next").textValue();
    return Ui.when(
        !first || next != null,
        () ->
            nav(
                    Ui.when(!first, () -> Ui.button(visit.here().without("cursor"), "First page")),
                    Ui.when(
                        next != null,
                        () -> Ui.button(visit.here().with("cursor", next), "Next page")))
                .withClass("pager")
                .attr("aria-label", "Pages of " + label));
  }

  public Table column(String heading, Function<JsonNode, DomContent> cell) {
    return column(text(heading), cell);
  }

  public Table column(DomContent heading, Function<JsonNode, DomContent> cell) {
    columns.add(new Column(heading, "", cell));
    return this;
  }

  /** Of one field, as text. */
  public Table column(String heading, String field) {
    return column(heading, row -> Ui.text(row.path(field)));
  }

  public Table number(String heading, String field) {
    return column(heading, row -> text(Ui.count(row.path(field)))).styled("number");
  }

  public Table ago(String heading, String field) {
    return column(heading, row -> Times.ago(row.path(field)));
  }

  /** The last column, of buttons or links. */
  public Table actions(Function<JsonNode, DomContent> cell) {
    return column(span("Actions").withClass("unseen"), cell).styled("buttons");
  }

  /** The column that was just added is left out on a phone. */
  public Table minor() {
    return styled("minor");
  }

  /** Gives the column that was just added a class. */
  public Table styled(String css) {
    Column last = columns.remove(columns.size() - 1);
    columns.add(new Column(last.heading, (last.css + " " + css).strip(), last.cell));
    return this;
  }

  /** Buttons below it, for all its rows. */
  public Table offering(DomContent... buttons) {
    offers.addAll(List.of(buttons));
    return this;
  }

  /** The table, or without rows what {@code Ui.empty} shows. */
  public DomContent orEmpty(String what, String next, DomContent... buttons) {
    return rows.isEmpty() ? each(Ui.empty(what, next, buttons), pager) : done();
  }

  public DomContent done() {
    TrTag headings = tr();
    for (Column column : columns) {
      headings.with(
          th(column.heading).attr("scope", "col").withCondClass(!column.css.isEmpty(), column.css));
    }
    return each(
        div(table(thead(headings), tbody(each(rows, this::cells))))
            .withClass("table")
            .withTabindex(0)
            .attr("role", "group")
            .attr("aria-label", label),
        offers.isEmpty() ? pager : div().with(offers).with(pager).withClass("row"));
  }

  private DomContent cells(JsonNode row) {
    return tr(
        each(
            columns,
            column -> td(column.cell.apply(row)).withCondClass(!column.css.isEmpty(), column.css)));
  }
}
