package flyloft.console.fleet;

import static flyloft.access.Permission.NODES_READ;
import static flyloft.access.Permission.SIGNED_IN;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.List;
import java.util.stream.Stream;

/** What is wrong right now. */
public final class OverviewPage {
  private OverviewPage() {}

  public static List<Page> all() {
    return List.of(
        Page.get("/", SIGNED_IN, OverviewPage::show).inMenu(Page.Section.FLEET, "Overview"));
  }

  private static View show(Visit visit) {
    return View.of("Overview", Ui.when(visit.may(NODES_READ), () -> counts(visit)));
  }

  private static DomContent counts(Visit visit) {
    JsonNode counts = visit.api().get(Url.of("/node-counts"));
    return Ui.figures(
        Stream.of("failed", "unreported", "changed", "noop", "unchanged")
            .map(
                status ->
                    Ui.figure(Ui.words(status), Ui.count(counts.path(status)), Tone.of(status)))
            .toArray(DomContent[]::new));
  }
}
