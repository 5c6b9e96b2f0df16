package flyloft.console.editors;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Url;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;

/** How many nodes a rule that is being typed would find, and the first of them. */
public final class MatchingNodes {
  private static final int SHOWN = 10;

  private MatchingNodes() {}

  /** {@code nodes} is a list of the API, and {@code counts} has its total. */
  public static DomContent of(Visit visit, Url nodes, JsonNode counts) {
    long total = counts.path("total").asLong();
    return each(
        Ui.figures(Ui.figure("Nodes that match", Ui.count(total), Tone.PLAIN)),
        first(visit, nodes, total));
  }

  public static DomContent first(Visit visit, Url nodes, long total) {
    if (total == 0) {
      return p("No active node matches.").withClass("muted");
    }
    return div(
            each(Names.in(visit.api().first(SHOWN, nodes), "name"), name -> Ui.node(name)),
            Ui.when(total > SHOWN, () -> Ui.muted("and " + Ui.count(total - SHOWN) + " more")))
        .withClass("names");
  }
}
