package flyloft.console.compliance;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Charts;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Url;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.List;
import java.util.function.Function;

/** How a count of nodes went over the last days. */
final class Trends {
  private static final int DAYS = 14;

  private Trends() {}

  static DomContent card(Visit visit, Url trend, Function<JsonNode, List<Charts.Part>> parts) {
    List<Charts.Column> days =
        visit
            .tally(trend.with("days", DAYS))
            .path("items")
            .valueStream()
            .map(
                day ->
                    new Charts.Column(
                        day.path("day").asText().substring("2030-".length()),
                        visit.here(),
                        parts.apply(day)))
            .toList();
    return Ui.when(days.size() > 1, () -> Ui.card("Nodes, day by day", Charts.levels(days)));
  }

  static Charts.Part part(String name, long nodes, Tone tone) {
    return new Charts.Part(name, nodes, tone);
  }

  /** It has its colour only if it counts something. */
  static DomContent figure(String label, JsonNode count, Tone tone, Url to) {
    return Ui.figure(label, Ui.count(count), count.asLong() == 0 ? Tone.PLAIN : tone, to);
  }
}
