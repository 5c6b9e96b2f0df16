package flyloft.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Ways to print a query's rows, each without holding them all. */
enum RowFormat {
  TABLE {
    @Override
    void print(Iterator<JsonNode> rows, PrintWriter out) {
      if (!rows.hasNext()) {
        out.println("No rows");
        return;
      }
      JsonNode first = rows.next();
      List<String> fields = fields(first);
      Table table = new Table(out, fields);
      table.add(cells(first, fields).stream().map(RowFormat::text).toList());
      rows.forEachRemaining(
          row -> table.add(cells(row, fields).stream().map(RowFormat::text).toList()));
      table.finish();
    }
  },

  JSON {
    @Override
    void print(Iterator<JsonNode> rows, PrintWriter out) {
      out.print("[");
      for (String before = "\n  "; rows.hasNext(); before = ",\n  ") {
        out.print(before + Table.printable(rows.next().toString()));
      }
      out.println("\n]");
    }
  },

  CSV {
    @Override
    void print(Iterator<JsonNode> rows, PrintWriter out) throws IOException {
      if (!rows.hasNext()) {
        return;
      }
      SequenceWriter csv =
          CsvMapper.builder()
              .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
              .build()
              .writer()
              .writeValues(out);
      JsonNode row = rows.next();
      List<String> fields = fields(row);
      csv.write(fields.stream().map(RowFormat::defuse).toList());
      while (true) {
        csv.write(
            cells(row, fields).stream()
                .map(cell -> cell.isNumber() ? text(cell) : defuse(text(cell)))
                .toList());
        if (!rows.hasNext()) {
          break;
        }
        row = rows.next();
      }
      csv.flush();
    }
  };

  private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*[=+@-]");

  abstract void print(Iterator<JsonNode> rows, PrintWriter out) throws IOException;

  private static List<String> fields(JsonNode row) {
    return row.isObject()
        ? row.properties().stream().map(Map.Entry::getKey).toList()
        : List.of("value");
  }

  private static List<JsonNode> cells(JsonNode row, List<String> fields) {
    return row.isObject() ? fields.stream().map(row::path).toList() : List.of(row);
  }

  private static String text(JsonNode cell) {
    return cell.isContainerNode() ? cell.toString() : cell.asText("");
  }

  // A spreadsheet would run it.
  private static String defuse(String text) {
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }
}
