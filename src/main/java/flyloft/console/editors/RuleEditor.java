package flyloft.console.editors;

import static j2html.TagCreator.div;
import static j2html.TagCreator.p;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.console.ui.Field;
import flyloft.console.ui.Form;
import flyloft.console.ui.Ui;
import flyloft.console.web.Visit;
import flyloft.http.Json;
import flyloft.rules.Rule;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A rule as rows of conditions. One that they cannot spell is edited as JSON. */
public final class RuleEditor {
  private static final String MATCH = "rule-match";
  private static final String FIELD = "rule-field";
  private static final String OPERATOR = "rule-operator";
  private static final String VALUE = "rule-value";
  private static final String WHOLE = "rule";
  private static final int MOST_ROWS = 100;
  private static final Repeated ROWS =
      new Repeated(
          "condition",
          List.of(
              Repeated.Cell.line(FIELD, "Fact", "os.family").attr("list", "facts"),
              Repeated.Cell.choice(
                  OPERATOR,
                  "Test",
                  Names.labelled(
                      "=",
                      "is",
                      "!=",
                      "is not",
                      "~",
                      "matches",
                      "!~",
                      "does not match",
                      "<",
                      "<",
                      "<=",
                      "≤",
                      ">",
                      ">",
                      ">=",
                      "≥")),
              Repeated.Cell.line(VALUE, "Value", "Debian")));

  private RuleEditor() {}

  /** {@code rule} is null or missing where there is none yet. */
  public static DomContent show(Visit visit, Form form, JsonNode rule) {
    List<Map<String, String>> rows = rows(rule);
    Field whole = Field.area(WHOLE, "The whole rule", 6);
    if (rule.isArray() && rows.isEmpty()) {
      return form.part(
          whole.value(Ui.pretty(rule)).hint("This rule does not fit into rows of conditions."));
    }
    Map<String, String> matches =
        Names.labelled("and", "All of these conditions", "or", "Any of these conditions");
    return div(
            form.part(
                Field.select(MATCH, "Nodes that meet", matches)
                    .value(rule.path(0).asText().equals("or") ? "or" : "and")),
            ROWS.show(visit, rows),
            Suggestions.facts(visit),
            Editor.folded(
                "Write a nested rule",
                visit.isPost() && !visit.text(WHOLE).isEmpty(),
                form.part(
                    whole
                        .example("[\"and\", [\"~\", \"name\", \"^web\"], [\"or\", …]]")
                        .hint("As JSON, in place of the conditions above."))))
        .withClass("part");
  }

  private static boolean isJunction(JsonNode rule) {
    return rule.path(0).asText().matches("and|or");
  }

  private static List<Map<String, String>> rows(JsonNode rule) {
    List<JsonNode> terms = isJunction(rule) ? rule.valueStream().skip(1).toList() : List.of(rule);
    List<Map<String, String>> rows =
        terms.stream()
            .limit(MOST_ROWS)
            .flatMap(term -> Condition.of(term).stream())
            .map(it -> Map.of(FIELD, it.field(), OPERATOR, it.operator(), VALUE, it.value()))
            .toList();
    return rows.size() == terms.size() ? rows : List.of();
  }

  /** What a link gave as {@code rule}, or missing. */
  public static JsonNode linked(Visit visit) {
    String given = visit.request().params().text(WHOLE).orElse("").strip();
    return given.isEmpty() ? MissingNode.getInstance() : parsed(given);
  }

  private static JsonNode parsed(String text) {
    JsonNode rule =
        text.startsWith("[")
            ? Json.readSent(text.getBytes(UTF_8), "'rule'")
            : TextNode.valueOf(text);
    return Rule.normalised(rule);
  }

  /** In the array form. Empty if nothing was filled in. */
  public static Optional<JsonNode> read(Visit visit) {
    String whole = visit.given().text(WHOLE).orElse("").strip();
    if (!whole.isEmpty()) {
      return Optional.of(parsed(whole));
    }
    ArrayNode rule = Json.MAPPER.createArrayNode().add(visit.text(MATCH));
    for (Map<String, String> row : ROWS.read(visit)) {
      rule.add(
          new Condition(
                  Repeated.cell(row, FIELD).strip(),
                  Repeated.cell(row, OPERATOR),
                  Repeated.cell(row, VALUE).strip())
              .json());
    }
    return Optional.of(rule.size() == 2 ? rule.get(1) : rule).filter(it -> rule.size() > 1);
  }

  /** For reading. */
  public static DomContent shown(JsonNode rule) {
    return rule.isArray() ? Ui.value(TextNode.valueOf(words(rule))) : Ui.muted("–");
  }

  public static String words(JsonNode rule) {
    Optional<Condition> one = Condition.of(rule);
    String operator = rule.path(0).asText();
    if (one.isPresent()) {
      return one.get().toString();
    } else if (operator.equals("not")) {
      return "not (" + words(rule.path(1)) + ")";
    } else if (!isJunction(rule)) {
      return rule.toString();
    }
    return rule.valueStream()
        .skip(1)
        .map(term -> isJunction(term) ? "(" + words(term) + ")" : words(term))
        .collect(Collectors.joining(" " + operator + " "));
  }

  /** A warning, if a node can enter or leave the rule by what it says of itself. */
  public static DomContent caution(JsonNode rule) {
    List<String> facts =
        Rule.parse(rule)
            .fields()
            .filter(it -> !it.isTrusted())
            .map(Object::toString)
            .distinct()
            .toList();
    return Ui.when(
        !facts.isEmpty(),
        () ->
            p("A node can lie about %s. Only name and trusted come from its certificate."
                    .formatted(Names.some(facts)))
                .withClass("hint"));
  }
}
