package flyloft.console.fleet;

import static flyloft.access.Permission.SELF_MANAGE;
import static j2html.TagCreator.nav;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Table;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A user's named lists of nodes and queries. */
public final class SavedViewPages {
  private static final Url VIEWS = Url.of("/me/views");

  private SavedViewPages() {}

  public static List<Page> all() {
    List<Page> pages =
        new ArrayList<>(
            Page.form("/views", SELF_MANAGE, SavedViewPages::show, SavedViewPages::save));
    pages.add(Page.post("/views/remove", SELF_MANAGE, SavedViewPages::remove));
    return pages;
  }

  /** To the views of the page that is visited. */
  static DomContent links(Visit visit) {
    List<DomContent> links = new ArrayList<>();
    for (JsonNode view : visit.may(SELF_MANAGE) ? visit.api().all(VIEWS) : List.<JsonNode>of()) {
      Url url = Url.parse(view.path("address").asText());
      if (url.path().equals(visit.here().path())) {
        links.add(
            Ui.link(url, view.path("name").asText())
                .withClass("chip")
                .condAttr(url.equals(visit.here().without("cursor")), "aria-current", "true"));
      }
    }
    return Ui.when(
        !links.isEmpty(),
        () ->
            nav()
                .with(links)
                .with(Ui.link(Url.of("/views"), "Edit views"))
                .withClass("row")
                .attr("aria-label", "Saved views"));
  }

  static DomContent saving(Visit visit, Url view) {
    Url form = Url.of("/views").with("address", view.href().substring(Url.ROOT.length()));
    return Ui.when(visit.may(SELF_MANAGE), () -> Ui.button(form, "Save this view"));
  }

  private static View show(Visit visit) {
    DomContent saved =
        Table.of("Saved views", visit.api().all(VIEWS))
            .column(
                "Name",
                view ->
                    Ui.link(Url.parse(view.path("address").asText()), view.path("name").asText()))
            .column("Address", view -> Ui.value(view.path("address")))
            .styled("long")
            .minor()
            .actions(
                view ->
                    Form.action(
                        visit, Url.of("/views/remove").with("name", view.path("name")), "Remove"))
            .orEmpty(
                "You have no saved views",
                "Filter the nodes or run a query, and choose 'Save this view' below the results.");
    Supplier<DomContent> form =
        () ->
            Form.of(visit)
                .hidden("address", visit.text("address"))
                .add(
                    Field.text("name", "Name of the new view")
                        .required()
                        .attr("autofocus", "")
                        .hint("Only you see it. It replaces a view of the same name."))
                .submit("Save");
    return View.of("Saved views", Ui.when(!visit.text("address").isEmpty(), form), saved)
        .under("Nodes", Url.of("/nodes"));
  }

  private static Reply save(Visit visit) {
    JsonNode view = visit.submit("PUT", Url.of("/me/views/{}", visit.text("name")));
    return new Reply.Redirect(
        Url.parse(view.path("address").asText()), "Saved the view " + visit.text("name"));
  }

  private static Reply remove(Visit visit) {
    visit.api().delete(Url.of("/me/views/{}", visit.text("name")));
    return new Reply.Redirect(Url.of("/views"), "Removed the view " + visit.text("name"));
  }
}
