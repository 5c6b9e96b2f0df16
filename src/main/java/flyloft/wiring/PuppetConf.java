package flyloft.wiring;

import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * PuppetDB's settings in puppet.conf. There is no block here, since {@code puppet config set} would
 * write into it: a line that is set aside is followed by the one that takes its place.
 */
final class PuppetConf {
  private static final Set<String> SERVER_SECTIONS = Set.of("main", "server", "master");
  private static final Pattern SECTION = Pattern.compile("\\s*\\[(\\w+)\\]\\s*");
  private static final Pattern SETTING = Pattern.compile("(?s)(\\s*(\\w+)\\s*=[ \\t]*)(.*?)\\s*");
  private static final String PUPPETDB = "puppetdb";

  private PuppetConf() {}

  private record Line(String text, String start, String name, String value) {
    static Line of(String text) {
      Matcher setting = SETTING.matcher(text);
      return setting.matches()
          ? new Line(
              text,
              setting.group(1),
              setting.group(2),
              setting.group(3).replaceAll("^[\"']|[\"']$", ""))
          : new Line(text, "", "", "");
    }

    List<String> items() {
      return Stream.of(value.split(",")).map(String::strip).filter(it -> !it.isEmpty()).toList();
    }

    boolean reportsToPuppetDb() {
      return name.equals("reports") && items().contains(PUPPETDB);
    }

    /** With none left, Puppet's default. */
    List<String> otherProcessors() {
      List<String> others = items().stream().filter(it -> !it.equals(PUPPETDB)).toList();
      return others.isEmpty() ? List.of("store") : others;
    }

    String with(List<String> items) {
      return start + String.join(",", items) + (text.endsWith("\n") ? Marks.lineEnd(text) : "");
    }
  }

  static String withoutPuppetDb(String text) {
    List<String> lines = Marks.lines(withPuppetDb(text)).toList();
    List<Optional<Line>> settings = serverSettings(lines);
    boolean otherBackend =
        settings.stream()
            .flatMap(Optional::stream)
            .anyMatch(
                it -> it.name().equals("storeconfigs_backend") && !it.value().equals(PUPPETDB));
    StringBuilder edited = new StringBuilder();
    for (int index = 0; index < lines.size(); index++) {
      Line line = settings.get(index).orElse(Line.of(""));
      if (line.name().matches("reports|storeconfigs_backend") && line.value().contains("#")) {
        throw Problem.invalid(
            "Puppet reads the comment after %s as part of its value. Give it a line of its own"
                .formatted(line.name()));
      }
      if (line.reportsToPuppetDb()) {
        edited.append(Marks.ASIDE).append(line.text());
        edited.append(line.text().endsWith("\n") ? "" : Marks.lineEnd(text));
        edited.append(line.with(line.otherProcessors()));
      } else if (!otherBackend && line.name().matches("storeconfigs(_backend)?")) {
        edited.append(Marks.ASIDE).append(line.text());
      } else {
        edited.append(lines.get(index));
      }
    }
    return edited.toString();
  }

  /** A list of processors that has been edited since keeps the edit. */
  static String withPuppetDb(String text) {
    List<String> lines = new ArrayList<>(Marks.lines(text).toList());
    for (int index = 0; index < lines.size(); index++) {
      if (lines.get(index).startsWith(Marks.ASIDE)) {
        Line old = Line.of(lines.get(index).substring(Marks.ASIDE.length()));
        lines.set(index, old.text());
        if (old.reportsToPuppetDb()) {
          restoreReports(lines, index);
        }
      }
    }
    return String.join("", lines);
  }

  private static void restoreReports(List<String> lines, int oldIndex) {
    Line old = Line.of(lines.get(oldIndex));
    for (int index = oldIndex + 1; index < lines.size(); index++) {
      Line now = Line.of(lines.get(index));
      if (SECTION.matcher(now.text()).matches()) {
        return;
      }
      if (now.name().equals("reports")) {
        if (now.items().equals(old.otherProcessors())) {
          lines.set(index, now.text().endsWith("\n") ? old.text() : old.text().stripTrailing());
        } else if (!now.reportsToPuppetDb()) {
          Stream<String> kept = now.items().stream().filter(it -> !it.equals("none"));
          lines.set(index, now.with(Stream.concat(kept, Stream.of(PUPPETDB)).toList()));
        }
        lines.set(oldIndex, "");
        return;
      }
    }
  }

  /** For each line, itself if the server reads it. */
  private static List<Optional<Line>> serverSettings(List<String> lines) {
    List<Optional<Line>> settings = new ArrayList<>();
    String section = "main";
    for (String line : lines) {
      Matcher header = SECTION.matcher(line);
      section = header.matches() ? header.group(1) : section;
      settings.add(
          SERVER_SECTIONS.contains(section) ? Optional.of(Line.of(line)) : Optional.empty());
    }
    return settings;
  }
}
