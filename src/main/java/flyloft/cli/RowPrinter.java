package flyloft.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/** Prints a query's rows as they come. They all have the first one's fields. */
interface RowPrinter {
  void print(JsonNode row);

  /** Not called after a failure, so that a part of an answer does not look like the whole. */
  void finish();

  static List<String> fields(JsonNode row) {
    return row.isObject()
        ? row.properties().stream().map(Map.Entry::getKey).toList()
        : List.of("value");
  }

  static List<JsonNode> cells(JsonNode row, List<String> fields) {
    return row.isObject() ? fields.stream().map(row::path).toList() : List.of(row);
  }

  /** A list or a hash is JSON, and null is empty. */
  static String text(JsonNode cell) {
    return cell.isContainerNode() ? cell.toString() : cell.asText("");
  }
}
