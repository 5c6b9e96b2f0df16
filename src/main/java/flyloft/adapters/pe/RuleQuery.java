package flyloft.adapters.pe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import flyloft.http.Json;
import flyloft.rules.Field;
import flyloft.rules.Rule;
import flyloft.rules.RuleSql;

/** A rule as a PuppetDB query that both the nodes and the inventory endpoint take. */
final class RuleQuery {
  private RuleQuery() {}

  /**
   * The rule must be valid. It is read term by term, as its pins may be more than a rule's limit.
   */
  static JsonNode of(JsonNode rule) {
    String operator = rule.path(0).asText();
    if (operator.matches("and|or|not")) {
      return array(operator).addAll(rule.valueStream().skip(1).map(RuleQuery::of).toList());
    }
    Rule.Comparison comparison = (Rule.Comparison) Rule.parse(rule);
    Field field = comparison.field();
    if (field.source() == Field.Source.NAME) {
      if (comparison instanceof Rule.Order) {
        throw Refusals.of(
            422, "untranslatable-rule", "A query cannot compare a name with a number");
      }
      return array(operator).add("certname").add(text(comparison, rule));
    }
    ArrayNode path = field.isTrusted() ? array("trusted") : Json.MAPPER.createArrayNode();
    JsonNode facts =
        array("and")
            .add(array("=").add("path").add(path.addAll(field.keys())))
            .add(value(comparison, rule));
    return array("in")
        .add("certname")
        .add(array("extract").add("certname").add(array("select_fact_contents").add(facts)));
  }

  private static String text(Rule.Comparison comparison, JsonNode rule) {
    String written = rule.path(2).asText();
    return comparison instanceof Rule.Search ? RuleSql.forPostgres(written) : written;
  }

  // A rule compares texts, where a query tells "4" from 4.
  private static JsonNode value(Rule.Comparison comparison, JsonNode rule) {
    String operator = rule.path(0).asText();
    String text = text(comparison, rule);
    if (comparison instanceof Rule.Order order) {
      return array(operator).add("value").add(order.bound());
    }
    JsonNode asText = array(operator).add("value").add(text);
    if (comparison instanceof Rule.Search
        || !text.matches("true|false|-?(0|[1-9]\\d{0,17})(\\.\\d{1,17})?")) {
      return asText;
    }
    return array("or")
        .add(asText)
        .add(array("=").add("value").add(Json.read(text.getBytes(UTF_8))));
  }

  private static ArrayNode array(String first) {
    return Json.MAPPER.createArrayNode().add(first);
  }
}
