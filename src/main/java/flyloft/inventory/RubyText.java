package flyloft.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.secrets.Redactor;
import flyloft.secrets.Spellings;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.stream.Collectors;

/** What Ruby's {@code to_s} gives for a value read from JSON. */
public final class RubyText {
  private RubyText() {}

  public static String of(JsonNode value) {
    if (value.isNull() || value.isMissingNode()) {
      return "";
    }
    return value.isTextual() ? value.textValue() : inspect(value);
  }

  private static String inspect(JsonNode value) {
    if (value.path("__ptype").asText().equals("Sensitive")) {
      return Redactor.MARKER;
    }
    return switch (value.getNodeType()) {
      case STRING -> quoted(value.textValue());
      case ARRAY ->
          value.valueStream().map(RubyText::inspect).collect(Collectors.joining(", ", "[", "]"));
      case OBJECT ->
          value
              .propertyStream()
              .map(field -> quoted(field.getKey()) + "=>" + inspect(field.getValue()))
              .collect(Collectors.joining(", ", "{", "}"));
      case NUMBER -> value.isIntegralNumber() ? value.asText() : real(value.doubleValue());
      case BOOLEAN -> value.asText();
      default -> "nil";
    };
  }

  private static String real(double value) {
    if (value == 0 || !Double.isFinite(value)) {
      return Double.toString(value);
    }
    BigDecimal decimal = BigDecimal.valueOf(value).stripTrailingZeros();
    int exponent = decimal.precision() - decimal.scale() - 1;
    return exponent >= -4 && exponent < 16
        ? withPoint(decimal)
        : withPoint(decimal.movePointLeft(exponent).stripTrailingZeros())
            + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  private static String withPoint(BigDecimal decimal) {
    return decimal.toPlainString() + (decimal.scale() > 0 ? "" : ".0");
  }

  private static String quoted(String text) {
    return '"' + Spellings.inRuby(text) + '"';
  }
}
