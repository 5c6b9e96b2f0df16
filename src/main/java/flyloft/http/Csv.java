package flyloft.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;

/** Lines of CSV in which no text can act as a formula. */
public final class Csv {
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*[=+@-]");

  // All text is quoted, or a spreadsheet that parts cells at semicolons would find more in it.
  private static final ObjectWriter WRITER =
      CsvMapper.builder().enable(CsvGenerator.Feature.ALWAYS_QUOTE_STRINGS).build().writer();

  private Csv() {}

  public static String headings(List<String> names) {
    return line(names.stream().<JsonNode>map(TextNode::valueOf).toList());
  }

  /** A list or a hash is JSON, and null is empty. */
  public static String line(List<JsonNode> cells) {
    try {
      return WRITER.writeValueAsString(cells.stream().map(Csv::cell).toList());
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Object cell(JsonNode value) {
    if (value.isNumber() || value.isBoolean()) {
      return value;
    }
    String text = value.isContainerNode() ? value.toString() : value.asText("");
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }
}
