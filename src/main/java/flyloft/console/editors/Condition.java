package flyloft.console.editors;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Problem;
import flyloft.rules.Rule;
import java.util.Optional;

/** One comparison of a rule, as people write it: {@code os.family != Debian}. */
record Condition(String field, String operator, String value) {
  /** Empty for anything but a comparison, and for one that these three texts cannot spell. */
  static Optional<Condition> of(JsonNode rule) {
    boolean negated = rule.path(0).asText().equals("not");
    JsonNode inner = negated ? rule.path(1) : rule;
    String operator = (negated ? "!" : "") + inner.path(0).asText();
    JsonNode path = inner.path(1);
    String field =
        path.isArray()
            ? String.join(".", Names.in(path)).replaceFirst("^fact\\.", "")
            : path.asText();
    return Optional.of(new Condition(field, operator, inner.path(2).asText()))
        .filter(it -> operator.matches("!?[=~]|[<>]=?") && it.isOneLine())
        .filter(it -> it.json().equals(rule));
  }

  private boolean isOneLine() {
    return hasField() && value.equals(value.strip()) && value.matches("\\P{Cc}*");
  }

  private boolean hasField() {
    return field.matches("[^\\s=~<>!\\[][^\\s=~<>!]*");
  }

  JsonNode json() {
    if (!hasField()) {
      throw Problem.invalid("'%.100s' is not a fact's name, such as os.family".formatted(field));
    }
    ArrayNode comparison = (ArrayNode) Rule.normalised(TextNode.valueOf(field + " = any"));
    comparison.set(0, operator.replace("!", ""));
    comparison.set(2, value);
    return operator.startsWith("!")
        ? comparison.arrayNode().add("not").add(comparison)
        : comparison;
  }

  @Override
  public String toString() {
    return field + " " + operator + " " + (value.matches("\\S+") ? value : '"' + value + '"');
  }
}
