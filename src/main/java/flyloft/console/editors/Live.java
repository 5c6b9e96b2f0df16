package flyloft.console.editors;

import static j2html.TagCreator.div;
import static j2html.TagCreator.progress;

import flyloft.console.ui.Ui;
import flyloft.console.web.Url;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import j2html.tags.specialized.DivTag;

/** The part of a page that follows work under way. A page has one at most. */
public final class Live {
  private Live() {}

  /** Until the work has ended, it is replaced by the same part of {@code page}. */
  public static DomContent part(boolean underWay, Url page, DomContent... content) {
    DivTag part = div(content).withId("live").withClass("stack");
    return underWay
        ? part.attr("hx-get", page.href())
            .attr("hx-trigger", "every 1500ms")
            .attr("hx-sync", "this:drop")
            .attr("hx-select", "#live")
            .attr("hx-swap", "outerHTML")
        : part;
  }

  /** Whether only that part will be used. */
  public static boolean isRefresh(Visit visit) {
    return visit.request().header("hx-trigger").equals("live");
  }

  public static DomContent bar(long done, long all) {
    String words = "%s of %s done".formatted(Ui.count(done), Ui.count(all, "node"));
    return div(
            progress().attr("value", done).attr("max", all).attr("aria-label", "Progress"),
            Ui.muted(words))
        .withClass("progress");
  }
}
