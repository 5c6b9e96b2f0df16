package flyloft.monitoring;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/** An alert's or a panel's PromQL, with the text that shows its result. */
record Query(String name, String expression, String template) {
  private static final Pattern GROUPING =
      Pattern.compile("\\b(?:by|without|on|ignoring) \\((.*?)\\)");
  private static final Pattern SELECTOR =
      Pattern.compile("(?<![\\w.])([a-z_]\\w*+)(?!\\s*\\()(?:\\{(.*?)})?");
  private static final Pattern SHOWN = Pattern.compile("\\{\\{\\s*(?:\\$labels\\.)?(\\w+)");
  private static final List<String> OPERATORS = List.of("and", "or", "unless");

  /** {@code matchers} is the text between the braces. */
  record Selector(String metric, String matchers) {}

  static List<Query> alerts() throws IOException {
    return yaml("alerts.yml").findParents("alert").stream()
        .map(
            it ->
                new Query(
                    it.get("alert").asText(),
                    it.get("expr").asText(),
                    it.path("annotations").toString()))
        .toList();
  }

  static List<Query> dashboard() throws IOException {
    JsonNode dashboard = Json.read(Files.readAllBytes(Path.of("monitoring/dashboard.json")));
    List<Query> queries = new ArrayList<>();
    for (JsonNode panel : dashboard.get("panels")) {
      for (JsonNode it : panel.path("targets")) {
        String title = panel.get("title").asText();
        queries.add(new Query(title, it.get("expr").asText(), it.get("legendFormat").asText()));
      }
    }
    Pattern.compile("label_values\\((.*), (\\w+)\\)")
        .matcher(String.join("\n", dashboard.get("templating").findValuesAsText("query")))
        .results()
        .forEach(it -> queries.add(new Query(it.group(2), it.group(1), "{{" + it.group(2) + "}}")));
    return queries;
  }

  static JsonNode yaml(String file) throws IOException {
    Object content = new Yaml().load(Files.readString(Path.of("monitoring", file)));
    return Json.MAPPER.valueToTree(content);
  }

  /** The first group of each match. */
  static List<String> all(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(it -> it.group(1)).toList();
  }

  List<Selector> selectors() {
    String bare = GROUPING.matcher(expression).replaceAll("").replaceAll("\\[.*?]", "");
    return SELECTOR
        .matcher(bare)
        .results()
        .filter(it -> !OPERATORS.contains(it.group(1)))
        .map(it -> new Selector(it.group(1), it.group(2) == null ? "" : it.group(2)))
        .toList();
  }

  List<String> groupedLabels() {
    return all(GROUPING, expression).stream().flatMap(it -> Stream.of(it.split(", *"))).toList();
  }

  List<String> shownLabels() {
    return all(SHOWN, template);
  }

  @Override
  public String toString() {
    return name;
  }
}
