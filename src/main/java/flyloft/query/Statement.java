package flyloft.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A compiled query, and how to write each of its rows as JSON.
 *
 * @param bare whether a row is its first member's value, not an object
 */
record Statement(Sql sql, int width, List<Member> members, boolean bare) {
  /** One key of a row, as the JSON that goes before its value, and the places of its cells. */
  @SuppressWarnings("ArrayRecordComponent")
  record Member(byte[] lead, int[] places, Output.Writer writer) {}

  static Statement of(Page page) {
    Map<Sql, Integer> cells = new LinkedHashMap<>();
    Map<String, Integer> keys = new HashMap<>();
    List<Member> members = new ArrayList<>();
    for (Column column : page.columns()) {
      Sql[] inputs = column.inputs().stream().map(page::carry).toArray(Sql[]::new);
      int[] places =
          column.output().cells().stream()
              .mapToInt(cell -> cells.computeIfAbsent(Sql.of(cell, inputs), unused -> cells.size()))
              .toArray();
      int repeat = keys.merge(column.key(), 1, Integer::sum);
      String key = column.key() + (repeat == 1 ? "" : "_" + repeat);
      members.add(new Member(lead(members.isEmpty(), key), places, column.output().writer()));
    }
    Entity entity = page.table().entity();
    return new Statement(
        Sql.of("SELECT $1 FROM ($2) AS page", Sql.join(", ", cells.keySet()), page.sql()),
        cells.size(),
        members,
        entity.is(Entities.REPORT_TEXTS) || (entity.is(Entities.FACT_NAMES) && !page.isGrouped()));
  }

  private static byte[] lead(boolean first, String key) {
    return ((first ? "{" : ",") + TextNode.valueOf(key) + ":").getBytes(UTF_8);
  }

  Statement reading(Sql other) {
    return new Statement(other, width, members, bare);
  }

  /** Runs the query, and answers with its plan and timings. */
  Statement explained() {
    return new Statement(
        Sql.of("EXPLAIN (VERBOSE, ANALYZE, BUFFERS, FORMAT JSON) $1", sql),
        1,
        List.of(new Member(lead(true, "query plan"), new int[] {0}, Output.JSON)),
        false);
  }

  void write(ResultSet row, JsonBuffer out) throws SQLException {
    byte[][] cells = new byte[width][];
    for (int place = 0; place < width; place++) {
      cells[place] = row.getBytes(place + 1);
    }
    for (Member member : members) {
      if (!bare) {
        out.json(member.lead);
      }
      member.writer.write(place -> cells[member.places[place]], out);
      if (bare) {
        return;
      }
    }
    out.raw("}");
  }
}
