package flyloft.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.api.Endpoint;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Prints what an endpoint gave, as JSON or for people. */
record RecordPrinter(PrintWriter out, List<String> fields, boolean json) {
  private static final int LONGEST_LIST = 100;

  /** A single field comes bare, for a script. */
  void one(Object record) {
    ObjectNode shown = Endpoint.render(record, fields);
    if (json) {
      out.println(shown.toPrettyString());
    } else if (fields.size() == 1) {
      out.println(Terminal.line(cell(shown.path(fields.get(0)))));
    } else {
      int width = fields.stream().mapToInt(String::length).max().orElse(0) + 2;
      shown.forEachEntry((name, value) -> field(name + ":", value, width));
    }
  }

  private void field(String label, JsonNode value, int width) {
    boolean oneEach =
        value.path(0).isContainerNode() || (value.isArray() && cell(value).length() > LONGEST_LIST);
    List<JsonNode> lines = oneEach ? value.valueStream().toList() : List.of(value);
    for (int at = 0; at < lines.size(); at++) {
      String line = ("%-" + width + "s%s").formatted(at == 0 ? label : "", cell(lines.get(at)));
      out.println(Terminal.line(line).stripTrailing());
    }
  }

  void list(Consumer<Consumer<Object>> items) {
    if (json) {
      String[] before = {"["};
      items.accept(
          item -> {
            out.print(before[0] + "\n  " + Endpoint.render(item, fields));
            before[0] = ",";
          });
      out.println(before[0].equals("[") ? "[]" : "\n]");
      return;
    }
    Table table =
        new Table(out, fields.stream().map(name -> name.toUpperCase(Locale.ROOT)).toList());
    items.accept(
        item ->
            table.add(
                Endpoint.render(item, fields).valueStream().map(RecordPrinter::cell).toList()));
    table.finish();
  }

  private static String cell(JsonNode value) {
    if (value.isArray() && value.valueStream().allMatch(JsonNode::isTextual)) {
      return value.valueStream().map(JsonNode::asText).collect(Collectors.joining(", "));
    }
    return value.isContainerNode() ? value.toString() : value.asText("");
  }
}
