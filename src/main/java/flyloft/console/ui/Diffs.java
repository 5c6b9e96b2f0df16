package flyloft.console.ui;

import static j2html.TagCreator.each;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.span;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import j2html.tags.DomContent;
import java.util.List;
import java.util.stream.Stream;

/** Coloured differences. */
public final class Diffs {
  private static final int CONTEXT = 3;

  /** Comparing takes time by the square of the lines that differ. */
  private static final int MOST_COMPARED = 2000;

  private Diffs() {}

  /** Of two values. One that is missing has no lines. */
  public static DomContent between(JsonNode before, JsonNode after) {
    return between(written(before), written(after));
  }

  private static String written(JsonNode value) {
    return value.isMissingNode() ? "" : Ui.pretty(value);
  }

  public static DomContent between(String before, String after) {
    List<String> old = before.lines().toList();
    List<String> now = after.lines().toList();
    if (old.equals(now) || Math.max(old.size(), now.size()) > MOST_COMPARED) {
      return lines(Stream.concat(old.stream().map("-"::concat), now.stream().map("+"::concat)));
    }
    List<String> unified =
        UnifiedDiffUtils.generateUnifiedDiff("", "", old, DiffUtils.diff(old, now), CONTEXT);
    // The names of the files, and the first hunk's place, say nothing here.
    return lines(unified.stream().skip(3));
  }

  /** Of a diff that is already written. */
  public static DomContent unified(String diff) {
    return lines(diff.lines());
  }

  private static DomContent lines(Stream<String> lines) {
    return pre(each(lines.map(line -> span(line + "\n").withClass(kind(line)))))
        .withClass("diff")
        .withTabindex(0);
  }

  private static String kind(String line) {
    if (line.startsWith("@@") || line.startsWith("+++ ") || line.startsWith("--- ")) {
      return "muted";
    }
    return line.startsWith("+") ? "good" : line.startsWith("-") ? "bad" : "same";
  }
}
