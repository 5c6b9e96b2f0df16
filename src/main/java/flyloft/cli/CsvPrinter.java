package flyloft.cli;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Csv;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Headings and then rows. */
final class CsvPrinter implements RowPrinter {
  private final PrintWriter out;
  private @Nullable List<String> fields;

  CsvPrinter(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void print(JsonNode row) {
    if (fields == null) {
      fields = RowPrinter.fields(row);
      out.print(Terminal.lines(Csv.headings(fields)));
    }
    out.print(Terminal.lines(Csv.line(RowPrinter.cells(row, fields))));
  }

  @Override
  public void finish() {}
}
