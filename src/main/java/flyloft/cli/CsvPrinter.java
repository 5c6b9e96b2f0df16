package flyloft.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Headings and then rows, in which no text can act as a formula. */
final class CsvPrinter implements RowPrinter {
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*[=+@-]");

  private final PrintWriter out;
  // All text is quoted, or a spreadsheet that parts cells at semicolons would find more in it.
  private final ObjectWriter csv =
      CsvMapper.builder().enable(CsvGenerator.Feature.ALWAYS_QUOTE_STRINGS).build().writer();
  private @Nullable List<String> fields;

  CsvPrinter(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void print(JsonNode row) {
    if (fields == null) {
      fields = RowPrinter.fields(row);
      write(fields.stream().map(CsvPrinter::inert).toList());
    }
    write(RowPrinter.cells(row, fields).stream().map(CsvPrinter::cell).toList());
  }

  private static Object cell(JsonNode value) {
    return value.isNumber() || value.isBoolean() ? value : inert(RowPrinter.text(value));
  }

  private static String inert(String text) {
    return Terminal.lines(FORMULA.matcher(text).lookingAt() ? "'" + text : text);
  }

  private void write(List<?> cells) {
    try {
      out.print(csv.writeValueAsString(cells));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void finish() {}
}
