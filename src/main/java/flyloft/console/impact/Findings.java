package flyloft.console.impact;

import static j2html.TagCreator.button;
import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import flyloft.console.editors.Live;
import flyloft.console.editors.Names;
import flyloft.console.ui.Diffs;
import flyloft.console.ui.Tone;
import flyloft.console.ui.Ui;
import flyloft.console.web.Url;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How far an analysis has come, and once it has ended, what it found. */
final class Findings {
  static final List<String> OUTCOMES =
      List.of("failed", "changed", "files", "unknown", "same", "unaffected");

  private static final int MOST_GROUPS = 50;
  private static final int MOST_FINDINGS = 50;

  private Findings() {}

  static DomContent of(Visit visit, JsonNode run) {
    Url page = Url.of("/impact/{}", run.path("id"));
    boolean underWay = run.path("finished_at").isNull();
    long nodes = run.path("nodes").asLong();
    return Live.part(
        underWay,
        page,
        Ui.row(
            Ui.badge(run.path("state").asText()),
            Ui.link(page, "Analysis " + run.path("id")),
            Ui.muted(
                Ui.count(nodes, "node")
                    + ", "
                    + Ui.count(run.path("compiles").asLong(), "compile")),
            Ui.when(underWay, () -> stopper(run))),
        Ui.when(run.hasNonNull("error"), () -> Ui.alert(Tone.BAD, run.path("error").asText())),
        Ui.when(
            run.path("waiting").asLong() > 0,
            () -> Live.bar(nodes - run.path("waiting").asLong(), nodes)),
        Ui.figures(
            OUTCOMES.stream().map(outcome -> figure(run, outcome)).toArray(DomContent[]::new)),
        Ui.when(!underWay, () -> report(visit, run)));
  }

  // It must not leave the page, which may hold an unsaved form. The next refresh shows the end.
  private static DomContent stopper(JsonNode run) {
    return button("Stop")
        .withType("button")
        .attr("hx-post", Url.of("/impact/{}/cancel", run.path("id")).href())
        .attr("hx-swap", "none");
  }

  static String label(String outcome) {
    return switch (outcome) {
      case "failed" -> "Would fail";
      case "changed" -> "Would change";
      case "files" -> "Files only";
      case "same" -> "The same";
      case "waiting" -> "Not looked at";
      default -> Ui.words(outcome);
    };
  }

  static Tone tone(String outcome) {
    return switch (outcome) {
      case "failed" -> Tone.BAD;
      case "changed", "files" -> Tone.INFO;
      case "unknown" -> Tone.WARN;
      case "same", "unaffected" -> Tone.GOOD;
      default -> Tone.PLAIN;
    };
  }

  private static DomContent figure(JsonNode run, String outcome) {
    long nodes = run.path(outcome).asLong();
    return Ui.figure(
        label(outcome),
        Ui.count(nodes),
        nodes == 0 ? Tone.PLAIN : tone(outcome),
        nodesOf(run).with("outcome", outcome));
  }

  private static Url nodesOf(JsonNode run) {
    return Url.of("/impact/{}/nodes", run.path("id"));
  }

  private static DomContent report(Visit visit, JsonNode run) {
    // The report reads every node, which is of no use if none has a finding.
    boolean untouched = run.path("unaffected").equals(run.path("nodes"));
    JsonNode groups =
        untouched
            ? MissingNode.getInstance()
            : visit
                .tally(Url.of("/impact/{}/report", run.path("id")).with("fields", "groups"))
                .path("groups");
    boolean harmless =
        run.path("same").asLong() + run.path("unaffected").asLong() == run.path("nodes").asLong();
    List<DomContent> parts = new ArrayList<>();
    parts.add(Ui.when(harmless, () -> Ui.alert(Tone.GOOD, "No node's catalog would change.")));
    String topic = "";
    for (int at = 0; at < Math.min(groups.size(), MOST_GROUPS); at++) {
      JsonNode group = groups.get(at);
      if (!group.path("topic").asText().equals(topic)) {
        topic = group.path("topic").asText();
        parts.add(h2(heading(topic)));
      }
      parts.add(group(run, group, at));
    }
    parts.add(Ui.when(groups.size() > MOST_GROUPS, () -> rest(run)));
    return each(parts.stream());
  }

  private static String heading(String topic) {
    return switch (topic) {
      case "failures" -> "Compile failures";
      case "catalogs" -> "Catalog changes";
      case "files" -> "Changed files that catalogs fetch";
      case "causes" -> "Why these were compiled";
      default -> Ui.words(topic);
    };
  }

  private static DomContent rest(JsonNode run) {
    return p(
        text("There is more in "),
        Ui.link(Url.of("/impact/{}/text", run.path("id")), "the whole report"),
        text("."));
  }

  private static DomContent group(JsonNode run, JsonNode group, int number) {
    List<String> nodes = Names.in(group.path("nodes"));
    JsonNode findings = group.path("findings");
    return div(
            h3(Ui.count(nodes.size(), "node")),
            Names.some(
                nodes, Ui::node, more -> Ui.link(nodesOf(run).with("finding", number), more)),
            each(findings.valueStream().limit(MOST_FINDINGS).map(Findings::finding)),
            Ui.when(findings.size() > MOST_FINDINGS, () -> rest(run)))
        .withClass("card");
  }

  private static DomContent finding(JsonNode finding) {
    String kind = finding.path("kind").asText();
    String subject = finding.path("subject").asText();
    if (kind.equals("failure")) {
      return Ui.alert(Tone.BAD, subject);
    } else if (kind.matches("unknown|note|cause")) {
      return p(subject).withClass("long");
    }
    return div(
            Ui.row(Ui.badge(kind), code(subject)),
            Ui.when(
                !finding.path("parameters").isEmpty(),
                () ->
                    Diffs.unified(
                        finding
                            .path("parameters")
                            .valueStream()
                            .flatMap(Findings::lines)
                            .collect(Collectors.joining("\n")))))
        .withClass("finding");
  }

  private static Stream<String> lines(JsonNode change) {
    String name = change.path("name").asText();
    if (!change.path("lines").isEmpty()) {
      return Stream.concat(
          Stream.of("  " + name + ":"),
          Names.in(change.path("lines")).stream()
              .map(line -> line.charAt(0) + "   " + line.substring(1)));
    }
    return Stream.of("before", "after")
        .filter(change::hasNonNull)
        .map(side -> (side.equals("before") ? "- " : "+ ") + name + " => " + change.path(side));
  }
}
