package flyloft.nodes;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Doc;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The statement that lists nodes with some of their facts, in a chosen order. */
public record NodeTableStore(Rows rows) {
  private static final int MOST_FACTS = 20;

  private static final String FACT =
      """
      (SELECT %s #> ARRAY(SELECT jsonb_array_elements_text(wanted -> 'steps'))
        FROM fact WHERE node_id = shown.id AND fact.name = wanted ->> 'name')"""
          .formatted(FactListStore.VALUE);

  // Each is jsonb, in which numbers sort as numbers. A long text would not fit into a cursor.
  private static final Map<String, String> ORDERS =
      Map.of(
          "status",
          "to_jsonb(array_position('{FAILED,UNREPORTED,CHANGED,NOOP,UNCHANGED}', status))",
          "environment",
          "to_jsonb(left(environment, 200))",
          "report_at",
          "to_jsonb(date_part('epoch', report_at))");

  private static final String BY_FACT =
      """
      (SELECT CASE jsonb_typeof(found) WHEN 'number' THEN found
          ELSE to_jsonb(left(found #>> '{}', 200)) END
        FROM fact, jsonb_extract_path(%s, VARIADIC CAST(:sortSteps AS text[])) AS found
        WHERE node_id = shown.id AND fact.name = :sortName)"""
          .formatted(FactListStore.VALUE);

  /** A node, and the facts that were asked for. */
  public record NodeRow(
      String name,
      Node.State state,
      Node.Status status,
      @Nullable String environment,
      @Nullable Instant reportAt,
      @Doc("The hash of its latest report.") @Nullable String report,
      @Doc("By each path that was asked for; null where the node lacks it.") JsonNode facts) {}

  /**
   * One page of those that pass the filter.
   *
   * @param sort name, status, environment, report_at, or {@code facts.} and a path. A minus before
   *     it reverses the order.
   */
  public Page<NodeRow> list(
      NodeListStore.Filter filter, List<String> facts, String sort, Paging paging) {
    if (facts.size() > MOST_FACTS) {
      throw Problem.invalid("'facts' has at most " + MOST_FACTS + " paths");
    }
    String by = sort.replaceFirst("^-", "");
    Map<String, Object> values = new HashMap<>();
    values.put(
        "facts", Json.MAPPER.valueToTree(facts.stream().map(FactPath::of).toList()).toString());
    String rank = by.equals("name") ? "name" : ORDERS.get(by);
    if (by.startsWith("facts.")) {
      FactPath path = FactPath.of(by.substring("facts.".length()));
      values.put("sortName", path.name());
      values.put("sortSteps", path.steps().toArray(String[]::new));
      rank = BY_FACT;
    }
    if (rank == null) {
      throw Problem.invalid("'sort' must be name, status, environment, report_at or facts.PATH");
    }
    return rows.page(NodeRow.class, paging, sql(rank, sort.startsWith("-")), filter, values);
  }

  private static String sql(String rank, boolean reversed) {
    boolean byName = rank.equals("name");
    return """
        SELECT shown.*, CAST(rank AS text) AS key, name AS subkey,
          (SELECT coalesce(json_object_agg(wanted ->> 'written', %s), '{}')
            FROM jsonb_array_elements(CAST(:facts AS jsonb)) AS wanted) AS facts
        FROM (SELECT *, %s AS rank FROM %s) AS shown
        WHERE :first OR (rank, name) %s (%s, :subkey)
        ORDER BY rank %s, name %6$s
        """
        .formatted(
            FACT,
            byName ? rank : "coalesce(" + rank + ", 'null')",
            NodeListStore.MATCHING,
            reversed ? "<" : ">",
            byName ? ":key" : "CAST(nullif(:key, '') AS jsonb)",
            reversed ? "DESC" : "ASC");
  }
}
