package flyloft.console.fleet;

import static flyloft.access.Permission.CACHE_READ;
import static flyloft.access.Permission.CERTIFICATES_WRITE;
import static flyloft.access.Permission.GROUPS_READ;
import static flyloft.access.Permission.HIERA_READ;
import static flyloft.access.Permission.JOBS_RUN;
import static flyloft.access.Permission.NODES_WRITE;
import static j2html.TagCreator.a;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Tabs;
import flyloft.console.ui.Times;
import flyloft.console.ui.Ui;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;

/**
 * The heading and the tabs that all of one node's pages share.
 *
 * @param node as the API shows it
 */
public record NodeFrame(Visit visit, JsonNode node) {
  /** Of the path's {@code {name}}. It refuses a node that the visitor may not see. */
  public static NodeFrame of(Visit visit) {
    return new NodeFrame(visit, visit.api().get(Url.of("/nodes/{}", visit.name("name"))));
  }

  public String name() {
    return node.path("name").asText();
  }

  /** {@code rest} is like {@code /facts}. The API has most of the same paths. */
  public Url url(String rest) {
    return Url.of("/nodes/{}" + rest, name());
  }

  public View view(DomContent... content) {
    DomContent tabs =
        new Tabs(visit)
            .add("Summary", url(""))
            .add("Reports", url("/reports"))
            .add("Facts", url("/facts"))
            .add("Fact history", url("/fact-changes"))
            .add("Catalog", url("/catalog"))
            .add("Catalog history", url("/catalog-changes"))
            .add("Classification", url("/classification"), GROUPS_READ)
            .add("Hiera", url("/hiera"), HIERA_READ)
            .add("Cache", url("/cache"), CACHE_READ)
            .add("Patching", url("/patching"))
            .add("Compliance", url("/compliance"))
            .done();
    return View.of(name(), tabs, each(content))
        .under("Nodes", Url.of("/nodes"))
        .about(
            status(node),
            span(Ui.text(node.path("environment"))),
            Ui.when(
                node.hasNonNull("report_at"),
                () -> span(text("ran "), Times.ago(node.path("report_at")))))
        .offering(
            Ui.when(visit.may(JOBS_RUN), () -> Ui.primary(url("/run"), "Run Puppet")),
            Ui.when(
                visit.may(NODES_WRITE) && isActive(node),
                () -> Ui.button(url("/deactivate"), "Deactivate")),
            Ui.when(
                visit.may(NODES_WRITE) && visit.may(CERTIFICATES_WRITE),
                () -> Ui.danger(url("/decommission"), "Decommission")));
  }

  private static boolean isActive(JsonNode node) {
    return node.path("state").asText().equals("active");
  }

  static DomContent status(JsonNode node) {
    return Ui.badge(node.path(isActive(node) ? "status" : "state").asText());
  }

  static DomContent lastRun(JsonNode node) {
    return node.hasNonNull("report")
        ? a(Times.ago(node.path("report_at")))
            .withHref(Url.of("/reports/{}", node.path("report")).href())
        : Ui.muted("never");
  }
}
