package flyloft.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows in columns, under the names of their fields. */
final class TablePrinter implements RowPrinter {
  private final PrintWriter out;
  private List<String> fields = List.of();
  private @Nullable Table table;

  TablePrinter(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void print(JsonNode row) {
    if (table == null) {
      fields = RowPrinter.fields(row);
      table = new Table(out, fields);
    }
    table.add(RowPrinter.cells(row, fields).stream().map(RowPrinter::text).toList());
  }

  @Override
  public void finish() {
    if (table == null) {
      out.println("No rows");
    } else {
      table.finish();
    }
  }
}
