package flyloft.monitoring;

import static java.util.regex.Pattern.DOTALL;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The metrics as the source registers them, since only a running Puppet Server wires them all.
 * ExportedMetricsIT holds this reading against a real scrape.
 */
final class ExportedMetrics {
  private static final Pattern BUILT =
      Pattern.compile("(\\w+)\\.builder\\(\\)\\s*\\.name\\(\"(\\w+)\"\\)(.*?)\\.register", DOTALL);
  private static final Pattern LABEL_NAMES = Pattern.compile("\\.labelNames\\((.*)\\)");
  // A call of a class's own gauge method, whose last arguments are the labels.
  private static final Pattern GAUGE =
      Pattern.compile(
          " gauge\\([^\"]*\"(flyloft_\\w+)\".*?((?:,\\s*\"\\w+\")*)\\);\\n(?! {5})", DOTALL);
  private static final Pattern TRAFFIC =
      Pattern.compile(
          "\"(\\w+)\",\\s*new Traffic.Metric\\(\\s*\"(\\w+)\".*?Metric\\(\\s*\"(\\w+)\"", DOTALL);
  private static final Pattern WORD = Pattern.compile("\"([\\w-]+)\"");
  private static final Pattern CONSTANT = Pattern.compile("(?m)^ +([A-Z_]+)[,;]$");
  private static final Path SOURCES = Path.of("src/main/java/flyloft");

  /** Each metric's labels, by its name in a scrape. */
  final Map<String, Set<String>> labels = new TreeMap<>();

  private final Map<String, Path> features = new TreeMap<>();

  ExportedMetrics() throws IOException {
    String counters = Files.readString(SOURCES.resolve("forwarding/Counters.java"));
    for (Path file : sourcesUnder(SOURCES)) {
      String source = Files.readString(file);
      if (!source.contains("\"flyloft_")) {
        continue;
      }
      Path feature = SOURCES.resolve(SOURCES.relativize(file).getName(0));
      for (MatchResult it : BUILT.matcher(source).results().toList()) {
        String suffix = it.group(1).equals("Counter") ? "_total" : "";
        add(it.group(2) + suffix, labelNames(it.group(3)), feature);
      }
      GAUGE.matcher(source).results().forEach(it -> add(it.group(1), it.group(2), feature));
      for (MatchResult it : TRAFFIC.matcher(source).results().toList()) {
        String own = '"' + it.group(1) + '"';
        add(it.group(2) + "_total", own + labelNames(counters), SOURCES.resolve("forwarding"));
        add(it.group(3), own, feature);
      }
    }
  }

  /** The words and enum constants of the feature that counts this metric. */
  Set<String> possibleValues(String metric) throws IOException {
    Set<String> values = new TreeSet<>();
    for (Path file : sourcesUnder(features.get(metric))) {
      String source = Files.readString(file);
      values.addAll(Query.all(WORD, source));
      Query.all(CONSTANT, source).forEach(name -> values.add(name.toLowerCase(Locale.ROOT)));
    }
    return values;
  }

  private void add(String name, String quotedLabels, Path feature) {
    labels.put(name, new TreeSet<>(Query.all(WORD, quotedLabels)));
    features.put(name, feature);
  }

  private static String labelNames(String source) {
    return String.join(",", Query.all(LABEL_NAMES, source));
  }

  private static List<Path> sourcesUnder(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(file -> file.toString().endsWith(".java")).toList();
    }
  }
}
