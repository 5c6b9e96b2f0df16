package flyloft.console.admin;

import static flyloft.access.Permission.AUDIT_READ;
import static j2html.TagCreator.details;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Field;
import flyloft.console.ui.Filters;
import flyloft.console.ui.Properties;
import flyloft.console.ui.Table;
import flyloft.console.ui.Times;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.List;

/** The audit trail. */
public final class AuditPage {
  static final Url LIST = Url.of("/audit");

  private AuditPage() {}

  public static List<Page> all() {
    return List.of(
        Page.get("/audit", AUDIT_READ, AuditPage::show)
            .inMenu(Page.Section.ADMINISTER, "Audit trail"));
  }

  private static View show(Visit visit) {
    Filters filters =
        Filters.of(
            visit,
            Field.text("actor", "Who"),
            Field.text("action", "Action").example("team, or team.grant"),
            Field.text("object", "On what"),
            Field.text("from", "From").attr("type", "date"),
            Field.text("to", "To").attr("type", "date"));
    return View.of("Audit trail", filters.over(() -> entries(visit)))
        .about(
            text(
                "Every change, and every refused sign-in. Nothing here is ever changed or removed."));
  }

  private static DomContent entries(Visit visit) {
    Url list =
        visit
            .passing(LIST, "actor", "action", "object")
            .with("since", visit.text("from").isEmpty() ? null : visit.text("from") + "T00:00:00Z")
            .with(
                "until",
                visit.text("to").isEmpty() ? null : visit.text("to") + "T23:59:59.999999Z");
    return Table.paged("Entries", visit, visit.page(list))
        .ago("When", "at")
        .column("Who", entry -> narrowing(visit, entry, "actor"))
        .column("Action", entry -> narrowing(visit, entry, "action"))
        .column("On what", entry -> narrowing(visit, entry, "object"))
        .styled("long")
        .column("Details", AuditPage::particulars)
        .styled("long")
        .orEmpty("No such entries", "Give whole names, or choose other days. Days are in UTC.");
  }

  private static DomContent narrowing(Visit visit, JsonNode entry, String field) {
    String value = entry.path(field).asText();
    return value.isBlank()
        ? Ui.muted("–")
        : Ui.link(visit.here().without("cursor").with(field, value), value);
  }

  private static DomContent particulars(JsonNode entry) {
    Properties facts =
        new Properties()
            .add("At", Times.exact(entry.path("at")))
            .add("By way of", entry.path("via"))
            .add("From", entry.path("address"));
    entry.path("details").forEachEntry((name, value) -> facts.add(name, Ui.value(value)));
    return details(summary("Show"), facts.done());
  }
}
