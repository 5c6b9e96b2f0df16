package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;

/** Tests a fact's path. Each test names the fact too, so that no other fact is walked. */
record PathComparisons(Table table, Column path) {
  Sql equalsAny(List<JsonNode> paths) {
    paths.forEach(PathComparisons::check);
    List<String> names = paths.stream().map(steps -> steps.path(0).asText()).distinct().toList();
    return Sql.all(
        List.of(
            name().isAnyOf(names, "text"),
            path.sql().isAnyOf(paths.stream().map(Comparisons::json).toList(), "jsonb")));
  }

  /** A number is that index, digits are a key, and any other regex may match either. */
  Sql matches(JsonNode patterns) {
    if (path.type() != Type.PATH) {
      throw path.refuses("'~>'");
    }
    check(patterns);
    List<Sql> tests = new ArrayList<>();
    tests.add(Sql.of("jsonb_array_length($1) = " + patterns.size(), path.sql()));
    for (int place = 0; place < patterns.size(); place++) {
      JsonNode pattern = patterns.get(place);
      Sql step = Sql.of("($1 -> " + place + ")", path.sql());
      if (pattern.isNumber()) {
        tests.add(step.isAnyOf(List.of(pattern.asText()), "jsonb"));
        continue;
      }
      if (pattern.asText().matches("[0-9]+")) {
        tests.add(Sql.of("jsonb_typeof($1) = 'string'", step));
      }
      Sql text = place == 0 ? name() : Sql.of("($1 #>> '{}')", step);
      tests.add(Sql.of("$1 ~ $2", text, Sql.regex(regex(pattern.asText()))));
    }
    return Sql.all(tests);
  }

  /** PuppetDB anchors the patterns for fact_paths, and not those for fact_contents. */
  private String regex(String pattern) {
    return table.entity().is(Entities.FACT_PATHS) ? "^(?:" + pattern + ")$" : pattern;
  }

  private Sql name() {
    return table.sql(table.field("name").sql());
  }

  static boolean isPath(JsonNode steps) {
    return steps.isArray()
        && steps.valueStream().allMatch(step -> step.isTextual() || step.isIntegralNumber());
  }

  private static void check(JsonNode steps) {
    if (!isPath(steps)) {
      throw Problem.invalid(
          "Give a path as a list of strings and whole numbers, not " + Ast.show(steps) + ".");
    }
    if (steps.size() > DottedPath.MAX_STEPS) {
      throw Problem.invalid("A path may have " + DottedPath.MAX_STEPS + " steps at most.");
    }
  }
}
