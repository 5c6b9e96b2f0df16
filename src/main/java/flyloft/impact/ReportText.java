package flyloft.impact;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.impact.Finding.ParameterDiff;
import flyloft.impact.ImpactReport.FindingGroup;
import flyloft.impact.ImpactReport.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A report for people. In Markdown, all that code or nodes wrote stays within code blocks. */
public final class ReportText {
  /** A comment on a GitHub pull request holds 65,536 characters. */
  private static final int LONGEST_MARKDOWN = 60_000;

  private static final int LONGEST_BLOCK = 15_000;
  private static final int NAMES_SHOWN = 10;
  private static final Pattern BACKTICKS = Pattern.compile("`+");
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\t]]");

  private ReportText() {}

  public static String plain(ImpactReport report) {
    StringBuilder text = new StringBuilder();
    text.append("Impact of %s (analysis %d)\n".formatted(report.run().title(), report.run().id()));
    text.append(summary(report.run())).append('\n');
    Topic topic = null;
    for (FindingGroup group : report.groups()) {
      if (group.topic() != topic) {
        topic = group.topic();
        text.append("\n== ").append(heading(topic)).append('\n');
      }
      text.append('\n').append(audience(group)).append('\n');
      lines(group).forEach(line -> text.append("  ").append(line).append('\n'));
    }
    return text.toString();
  }

  public static String markdown(ImpactReport report) {
    ImpactRun run = report.run();
    StringBuilder text = new StringBuilder("## Impact of `%s`\n\n".formatted(run.title()));
    text.append(run.error() == null ? summary(run) + "\n" : fenced(summary(run).lines().toList()));
    String rest = "`puppetserver flyloft impact --run %d` shows all.\n".formatted(run.id());
    Topic topic = null;
    for (FindingGroup group : report.groups()) {
      String block =
          fenced(Stream.concat(Stream.of("# " + audience(group)), lines(group)).toList());
      if (text.length() + block.length() > LONGEST_MARKDOWN) {
        return text + "\nThe rest does not fit. " + rest;
      }
      if (group.topic() != topic) {
        topic = group.topic();
        text.append("\n### ").append(heading(topic)).append('\n');
      }
      text.append('\n').append(block);
    }
    return text + "\n" + rest;
  }

  private static String fenced(List<String> lines) {
    StringBuilder body = new StringBuilder();
    for (String line : lines) {
      if (body.length() + line.length() > LONGEST_BLOCK) {
        body.append("# and more\n");
        break;
      }
      body.append(line).append('\n');
    }
    int longest =
        BACKTICKS.matcher(body).results().mapToInt(run -> run.end() - run.start()).max().orElse(0);
    String fence = "`".repeat(Math.max(3, longest + 1));
    return fence + "diff\n" + body + fence + "\n";
  }

  private static String summary(ImpactRun run) {
    List<String> parts = new ArrayList<>();
    add(parts, run.failed(), "would fail to compile");
    add(parts, run.changed(), "would get another catalog");
    add(parts, run.files(), "would fetch other files only");
    add(parts, run.unknown(), "unknown");
    add(parts, run.same(), "compiled the same");
    add(parts, run.unaffected(), "unaffected");
    add(parts, run.waiting(), "not looked at");
    String state =
        run.state() == ImpactRun.Stage.FINISHED
            ? ""
            : "Incomplete (%s)%s\n"
                .formatted(
                    run.state().name().toLowerCase(Locale.ROOT),
                    run.error() == null ? "." : ": " + printable(run.error()));
    return "%s%s: %s. %s."
        .formatted(
            state,
            count(run.nodes(), "node"),
            String.join(", ", parts),
            count(run.compiles(), "compile"));
  }

  private static void add(List<String> parts, long nodes, String what) {
    if (nodes > 0) {
      parts.add(nodes + " " + what);
    }
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  private static String heading(Topic topic) {
    return switch (topic) {
      case FAILURES -> "Compile failures";
      case CATALOGS -> "Catalog changes";
      case FILES -> "Changed files that catalogs fetch";
      case UNKNOWN -> "Unknown";
      case NOTES -> "Notes";
      case CAUSES -> "Why these were compiled";
    };
  }

  private static String audience(FindingGroup group) {
    List<String> nodes = group.nodes();
    int more = nodes.size() - NAMES_SHOWN;
    return printable(
        count(nodes.size(), "node")
            + ": "
            + String.join(", ", nodes.subList(0, Math.min(nodes.size(), NAMES_SHOWN)))
            + (more > 0 ? " and " + more + " more" : ""));
  }

  private static Stream<String> lines(FindingGroup group) {
    return group.findings().stream().flatMap(ReportText::lines).map(ReportText::printable);
  }

  private static Stream<String> lines(Finding finding) {
    String sign =
        switch (finding.kind()) {
          case ADDED -> "+ ";
          case REMOVED -> "- ";
          case CHANGED, ORDER, FILE -> "~ ";
          case FAILURE -> "! ";
          case UNKNOWN, NOTE, CAUSE -> "  ";
        };
    return Stream.concat(
        Stream.of(sign + finding.subject()),
        finding.parameters().stream().flatMap(ReportText::lines));
  }

  private static Stream<String> lines(ParameterDiff change) {
    if (change.lines().isEmpty()) {
      return Stream.concat(
          side("-", change.name(), change.before()), side("+", change.name(), change.after()));
    }
    return Stream.concat(
        Stream.of("    " + change.name() + ":"),
        change.lines().stream().map(line -> line.charAt(0) + "     " + line.substring(1)));
  }

  private static Stream<String> side(String sign, String name, @Nullable JsonNode value) {
    return value == null ? Stream.empty() : Stream.of(sign + "   " + name + " => " + value);
  }

  private static String printable(String line) {
    return UNPRINTABLE.matcher(line).replaceAll(ReportText::escaped);
  }

  private static String escaped(MatchResult match) {
    int character = match.group().codePointAt(0);
    return character == '\n' ? "\\\\n" : "\\\\u%04x".formatted(character);
  }
}
