package flyloft.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Prints rows in columns as they come. The first rows set the widths, and nothing is cut. */
final class Table {
  private static final int MEASURED_ROWS = 1000;
  private static final int MEASURED_CHARACTERS = 1 << 20;
  private static final int WIDEST = 60;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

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

  /** A node writes its own facts, and must not be able to drive an operator's terminal. */
  static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll(it -> Matcher.quoteReplacement(escape(it.group())));
  }

  private static String escape(String character) {
    return switch (character) {
      case "\n" -> "\\n";
      case "\t" -> "\\t";
      case "\r" -> "\\r";
      default -> {
        StringBuilder escaped = new StringBuilder();
        character.chars().forEach(unit -> escaped.append("\\u%04x".formatted(unit)));
        yield escaped.toString();
      }
    };
  }

  void add(List<String> cells) {
    List<String> row = cells.stream().map(Table::printable).toList();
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
