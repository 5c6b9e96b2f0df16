package flyloft.query.pql;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Json;
import org.antlr.v4.runtime.Token;

/** The value of a single token. A name stands for its own text. */
final class Literals {
  private Literals() {}

  static JsonNode of(Token token) {
    return switch (token.getType()) {
      case PqlLexer.STRING -> string(token);
      case PqlLexer.INTEGER -> integer(token);
      case PqlLexer.REAL -> real(token);
      case PqlLexer.TRUE -> BooleanNode.TRUE;
      case PqlLexer.FALSE -> BooleanNode.FALSE;
      default -> TextNode.valueOf(token.getText());
    };
  }

  private static JsonNode string(Token token) {
    String text = token.getText();
    if (text.startsWith("'")) {
      return TextNode.valueOf(text.substring(1, text.length() - 1).replace("\\'", "'"));
    }
    try {
      return Json.MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw Mistake.at(
          token,
          "A double-quoted string must be valid JSON: "
              + e.getOriginalMessage()
              + ". Double each backslash, or use single quotes.");
    }
  }

  private static JsonNode integer(Token token) {
    try {
      long value = Long.parseLong(token.getText());
      return value == (int) value ? IntNode.valueOf((int) value) : LongNode.valueOf(value);
    } catch (NumberFormatException e) {
      throw Mistake.at(token, "The integer " + Mistake.quote(token) + " does not fit in 64 bits.");
    }
  }

  private static JsonNode real(Token token) {
    double value = Double.parseDouble(token.getText());
    if (Double.isInfinite(value)) {
      throw Mistake.at(token, "The number " + Mistake.quote(token) + " is too large.");
    }
    return DoubleNode.valueOf(value);
  }
}
