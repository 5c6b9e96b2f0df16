package flyloft.console.fleet;

import static j2html.TagCreator.code;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.li;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Charts;
import flyloft.console.ui.Diffs;
import flyloft.console.ui.Table;
import flyloft.console.ui.Times;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import j2html.tags.DomContent;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The parts of one report. */
final class ReportParts {
  private static final int MOST_ERRORS = 5;
  private static final int MOST_TIMINGS = 12;
  private static final List<String> WORST_FIRST =
      List.of("failure", "success", "noop", "audit", "skipped");

  // Each holds others of the timings.
  private static final Set<String> SUMS =
      Set.of("total", "catalog_application", "transaction_evaluation");

  private static final Pattern DIFF = Pattern.compile("\\s*--- .*\\R\\+\\+\\+ ");

  private ReportParts() {}

  /** Of a resource, an event or a line of the log. */
  static DomContent place(JsonNode thing) {
    String line = thing.hasNonNull("line") ? ":" + thing.path("line").asText() : "";
    return Ui.when(thing.hasNonNull("file"), () -> Ui.muted(thing.path("file").asText() + line));
  }

  static DomContent errors(JsonNode report) {
    List<JsonNode> errors =
        report
            .path("logs")
            .valueStream()
            .filter(log -> Tone.of(log.path("level").asText()) == Tone.BAD)
            .toList();
    return each(
        Ui.when(errors.isEmpty(), () -> Ui.muted("The log holds no error.")),
        each(errors.stream().limit(MOST_ERRORS).map(ReportParts::error)),
        Ui.when(
            errors.size() > MOST_ERRORS,
            () -> Ui.muted("The log has " + Ui.count(errors.size(), "error") + ".")));
  }

  private static DomContent error(JsonNode log) {
    return div(source(log), code(log.path("message").asText()), div(place(log)))
        .withClass("alert bad");
  }

  private static DomContent source(JsonNode log) {
    String source = log.path("source").asText("Puppet");
    return Ui.when(!source.equals("Puppet"), () -> div(source).withClass("source"));
  }

  static DomContent events(JsonNode report) {
    // A file's diff is in the log, under the path of its resource.
    Map<String, String> diffs = new HashMap<>();
    for (JsonNode log : report.path("logs")) {
      String source = log.path("source").asText();
      if (isDiff(log) && source.contains("/File[")) {
        diffs.put(source.substring(source.indexOf("/File[") + 1), log.path("message").asText());
      }
    }
    List<JsonNode> events =
        report
            .path("events")
            .valueStream()
            .sorted(
                Comparator.comparing(event -> WORST_FIRST.indexOf(event.path("status").asText())))
            .toList();
    return events.isEmpty()
        ? Ui.muted("No resource changed, failed or was skipped.")
        : ul(each(events, event -> event(event, diffs))).withClass("entries");
  }

  private static boolean isDiff(JsonNode log) {
    return DIFF.matcher(log.path("message").asText()).lookingAt();
  }

  private static DomContent event(JsonNode event, Map<String, String> diffs) {
    String status = event.path("status").asText();
    String resource =
        event.path("resource_type").asText() + "[" + event.path("resource_title").asText() + "]";
    String property = event.path("property").asText("");
    String diff = diffs.get(resource + "/" + property);
    return li(
        Ui.row(
            Ui.badge(status.equals("success") ? "changed" : status),
            strong(resource),
            Ui.muted(property),
            Ui.when(
                event.path("corrective_change").asBoolean(),
                () -> Ui.badge(Tone.WARN, "corrective"))),
        Ui.when(event.hasNonNull("message"), () -> code(event.path("message").asText())),
        diff != null
            ? Diffs.unified(diff.strip())
            : Ui.when(
                !event.path("old_value").equals(event.path("new_value")),
                () -> Diffs.between(event.path("old_value"), event.path("new_value"))),
        div(
                Ui.when(
                    event.hasNonNull("containing_class"),
                    () -> span(event.path("containing_class").asText())),
                place(event))
            .withClass("about"));
  }

  static DomContent log(JsonNode report) {
    return Table.of("Log", report.path("logs"))
        .column("Time", log -> Times.clock(log.path("time")))
        .styled("tight muted")
        .minor()
        .column("Level", log -> Ui.badge(log.path("level").asText()))
        .styled("tight")
        .column("Message", log -> each(source(log), message(log)))
        .styled("long wide")
        .orEmpty("The log is empty", "The agent's log_level decides what it sends.");
  }

  private static DomContent message(JsonNode log) {
    String message = log.path("message").asText();
    return isDiff(log)
        ? details(summary("Diff"), Diffs.unified(message.strip()))
        : code(message).withClass("lines");
  }

  static DomContent timings(JsonNode report) {
    List<Charts.Bar> bars =
        report
            .path("metrics")
            .valueStream()
            .filter(metric -> metric.path("category").asText().equals("time"))
            .filter(metric -> !SUMS.contains(metric.path("name").asText()))
            .sorted(Comparator.comparing(metric -> -metric.path("value").asDouble()))
            .limit(MOST_TIMINGS)
            .map(ReportParts::timing)
            .toList();
    return bars.isEmpty() ? Ui.muted("The agent sent no timings.") : Charts.bars(bars);
  }

  private static Charts.Bar timing(JsonNode metric) {
    double seconds = metric.path("value").asDouble();
    return new Charts.Bar(
        text(Ui.words(metric.path("name").asText())),
        seconds,
        Times.length(Duration.ofMillis(Math.round(seconds * 1000))),
        Tone.INFO);
  }
}
