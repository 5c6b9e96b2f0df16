package flyloft.console.impact;

import static flyloft.access.Permission.IMPACT_RUN;
import static flyloft.access.Permission.NODES_READ;

import flyloft.console.editors.Editor;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.function.Function;

/** Analyses a form's unsaved change beside the form, which stays as it is. */
public final class ImpactPanel {
  private ImpactPanel() {}

  /** {@code panel} is the address of a {@link #page}. */
  public static DomContent offer(Visit visit, Url panel) {
    return Ui.when(
        visit.may(IMPACT_RUN) && visit.may(NODES_READ),
        () ->
            Editor.onRequest(
                "Impact",
                "Compiles the nodes that this change reaches, and saves nothing.",
                "Analyse impact",
                panel));
  }

  /** {@code change} makes the body of POST /impact from the form. */
  public static Page page(String path, Function<Visit, Object> change) {
    return Editor.panel(
        path,
        IMPACT_RUN,
        visit -> Findings.of(visit, visit.api().post(Url.of("/impact"), change.apply(visit))));
  }
}
