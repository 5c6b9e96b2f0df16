package flyloft.impact;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.github.difflib.DiffUtils;
import flyloft.catalog.CatalogDiff;
import flyloft.catalog.CatalogDiff.ResourceChange;
import flyloft.catalog.Forecast;
import flyloft.impact.Finding.Kind;
import flyloft.impact.Finding.ParameterDiff;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Turns a forecast into findings. Of a text only the lines that differ are kept, so that one edit
 * of a template is one finding, whatever else each node's copy holds.
 */
final class Differences {
  private static final int MOST_LINES_COMPARED = 3000;
  private static final int MOST_LINES = 100;
  private static final int LONGEST_TEXT = 2000;
  private static final int MOST_CAUSES = 10;

  private Differences() {}

  static Outcome outcome(Forecast forecast) {
    return switch (forecast.verdict()) {
      case FAILS -> Outcome.FAILED;
      case DIFFERS -> Outcome.CHANGED;
      case UNKNOWN -> Outcome.UNKNOWN;
      case SAME -> forecast.files().isEmpty() ? Outcome.SAME : Outcome.FILES;
      case UNAFFECTED -> forecast.files().isEmpty() ? Outcome.UNAFFECTED : Outcome.FILES;
    };
  }

  static List<Finding> findings(Forecast forecast) {
    List<Finding> findings = new ArrayList<>();
    if (!forecast.message().isEmpty()) {
      Kind kind = forecast.verdict() == Forecast.Verdict.FAILS ? Kind.FAILURE : Kind.UNKNOWN;
      findings.add(Finding.of(kind, cut(forecast.message())));
    }
    forecast.notes().forEach(note -> findings.add(Finding.of(Kind.NOTE, note)));
    forecast.causes().stream()
        .limit(MOST_CAUSES)
        .forEach(cause -> findings.add(Finding.of(Kind.CAUSE, cut(cause))));
    if (forecast.diff().reordered()) {
      findings.add(Finding.of(Kind.ORDER, "the order in which resources are declared"));
    }
    forecast.diff().resources().forEach(resource -> findings.add(finding(resource)));
    forecast.files().forEach(file -> findings.add(Finding.of(Kind.FILE, cut(file))));
    return findings;
  }

  private static Finding finding(ResourceChange resource) {
    Kind kind = Kind.valueOf(resource.change().toUpperCase(Locale.ROOT));
    return new Finding(
        kind,
        (resource.exported() ? "@@" : "") + resource.type() + "[" + cut(resource.title()) + "]",
        resource.parameters().stream()
            // The tags of a new resource name the role that it came by, and would set roles apart.
            .filter(change -> kind == Kind.CHANGED || !change.name().startsWith("("))
            .map(Differences::parameter)
            .toList());
  }

  private static ParameterDiff parameter(CatalogDiff.ParameterChange change) {
    List<String> lines = lines(change.before(), change.after());
    return lines.isEmpty()
        ? new ParameterDiff(change.name(), cut(change.before()), cut(change.after()), lines)
        : new ParameterDiff(change.name(), null, null, lines);
  }

  private static List<String> lines(JsonNode before, JsonNode after) {
    List<String> old = split(before);
    List<String> now = split(after);
    boolean texts =
        (before.isTextual() || before.isNull()) && (after.isTextual() || after.isNull());
    if (!texts || Math.max(old.size(), now.size()) < 2) {
      return List.of();
    } else if (Math.max(old.size(), now.size()) > MOST_LINES_COMPARED) {
      return List.of(" too long to compare by line");
    }
    List<String> lines = new ArrayList<>();
    for (var delta : DiffUtils.diff(old, now).getDeltas()) {
      delta.getSource().getLines().forEach(line -> lines.add("-" + cut(line)));
      delta.getTarget().getLines().forEach(line -> lines.add("+" + cut(line)));
    }
    if (lines.isEmpty()) {
      return List.of(" only a redacted part differs");
    } else if (lines.size() > MOST_LINES) {
      int more = lines.size() - MOST_LINES;
      lines.subList(MOST_LINES, lines.size()).clear();
      lines.add(" and " + more + " more");
    }
    return lines;
  }

  private static List<String> split(JsonNode value) {
    return value.isTextual() ? List.of(value.textValue().split("\n", -1)) : List.of();
  }

  private static JsonNode cut(JsonNode value) {
    String text = value.isTextual() ? value.textValue() : value.toString();
    return text.length() > LONGEST_TEXT ? TextNode.valueOf(cut(text)) : value;
  }

  private static String cut(String text) {
    return text.codePointCount(0, text.length()) > LONGEST_TEXT
        ? text.substring(0, text.offsetByCodePoints(0, LONGEST_TEXT)) + "..."
        : text;
  }
}
