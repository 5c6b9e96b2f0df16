package flyloft.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Prints rows in columns as they come. The first rows set the widths, and nothing is cut. */
final class Table {
  private static final int MEASURED_ROWS = 1000;
  private static final int MEASURED_CHARACTERS = 1 << 20;
  private static final int WIDEST = 60;

  private final PrintWriter out;
  private final int[] widths;
  private final List<List<String>> held = new ArrayList<>();
  private long rows;
  private long characters;

  Table(PrintWriter out, List<String> headings) {
    this.out = out;
    widths = new int[headings.size()];
    add(headings);
  }

  void add(List<String> cells) {
    List<String> row = cells.stream().map(Terminal::line).toList();
    held.add(row);
    if (rows++ >= MEASURED_ROWS || characters >= MEASURED_CHARACTERS) {
      finish();
      return;
    }
    for (int column = 0; column < widths.length; column++) {
      characters += row.get(column).length();
      widths[column] = Math.max(widths[column], Math.min(WIDEST, row.get(column).length()));
    }
  }

  void finish() {
    for (List<String> row : held) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String cell = row.get(column);
        line.append(cell).append(" ".repeat(Math.max(0, widths[column] - cell.length()) + 2));
      }
      out.println(line.toString().stripTrailing());
    }
    held.clear();
  }
}
