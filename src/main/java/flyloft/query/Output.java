package flyloft.query;

import flyloft.inventory.ReportText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a column reaches the client.
 *
 * @param cells SQL over the column's inputs, {@code $1} and on. It runs after paging, so it may be
 *     costly. Each gives text, JSON or bytes.
 */
record Output(List<String> cells, Writer writer) {
  static final Writer STRING = (cell, out) -> out.string(cell.get(0));
  static final Writer JSON = (cell, out) -> out.json(cell.get(0));

  /** A row's cells for one column. */
  interface Cells {
    byte @Nullable [] get(int place);
  }

  /** Writes one JSON value. */
  interface Writer {
    void write(Cells cells, JsonBuffer out);
  }

  static Output json(String sql) {
    return new Output(List.of(sql), JSON);
  }

  /** Of a report's text key, producer timestamp and numbers. */
  static Output reportText(Function<ReportText.Unpacked, byte[]> part) {
    String template =
        "(SELECT template FROM report_text WHERE key = $1 AND day = date_trunc('day', $2, 'UTC'))";
    return new Output(
        List.of(template, "$3"),
        (cell, out) -> {
          byte[] text = cell.get(0);
          byte[] numbers = cell.get(1);
          out.json(
              text == null || numbers == null
                  ? null
                  : part.apply(ReportText.unpack(text, numbers)));
        });
  }

  /** As a child collection: this as its {@code data}, beside a link to it. */
  Output linked(String parents, String parent, String child) {
    List<String> all = new ArrayList<>(cells);
    all.add("'/pdb/query/v4/%s/' || %s || '/%s'".formatted(parents, parent, child));
    return new Output(
        all,
        (cell, out) -> {
          out.raw("{\"data\":");
          writer.write(cell, out);
          out.raw(",\"href\":");
          out.string(cell.get(cells.size()));
          out.raw("}");
        });
  }
}
