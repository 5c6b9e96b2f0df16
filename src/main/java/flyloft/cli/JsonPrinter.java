package flyloft.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;

/** One array, with a row on each line. */
final class JsonPrinter implements RowPrinter {
  private final PrintWriter out;
  private boolean begun;

  JsonPrinter(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void print(JsonNode row) {
    out.print((begun ? ",\n  " : "[\n  ") + Terminal.line(row.toString()));
    begun = true;
  }

  @Override
  public void finish() {
    out.println(begun ? "\n]" : "[]");
  }
}
