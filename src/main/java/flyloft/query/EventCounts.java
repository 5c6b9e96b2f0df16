package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Counts events by status. The counts are an entity of their own, made for one request, so that
 * they are filtered and paged like any other.
 *
 * @param byCertname whether a node counts once for each status, not once for each event
 * @param countsFilter none or one
 */
record EventCounts(
    SqlCompiler.Context context, Select events, boolean byCertname, List<JsonNode> countsFilter) {

  private static final List<String> COUNTS = List.of("failures", "noops", "skips", "successes");
  private static final List<String> STATUSES = List.of("failure", "noop", "skipped", "success");

  /** Nodes whose latest report has events, and the counts that their rows keep of those. */
  private static final Entity LATEST_REPORTS =
      Entity.onNode(
          "events",
          """
          (SELECT * FROM node WHERE report_failures + report_noops + report_skips + report_successes > 0
            OR report_hash IN (SELECT report_hash FROM event
              WHERE status NOT IN ('success', 'failure', 'noop', 'skipped'))) AS node""",
          Entities.CERTNAME,
          Field.text("environment", "node.report_environment"),
          Field.flag(Entities.LATEST, "true"));

  EventCounts {
    if (!events.columns().isEmpty() || !events.groups().isEmpty()) {
      throw Problem.invalid("Event counts take a filter, and no 'extract' or 'group_by'.");
    }
  }

  /** A row for each subject. */
  Select by(String subject) {
    List<String> keys = keys(subject);
    Sql counts = keptCounts(subject).orElseGet(() -> counted(keys));
    List<Field> fields = new ArrayList<>();
    fields.add(Field.text("subject_type", "CAST('" + subject + "' AS text)"));
    fields.add(
        Field.collection(
            "subject",
            new Output(List.of("$1", "$" + keys.size()), (cells, out) -> subject(keys, cells, out)),
            keys.toArray(String[]::new)));
    COUNTS.forEach(count -> fields.add(Field.number(count, count)));
    keys.forEach(key -> fields.add(Field.text(key, key).hidden()));
    return over("event_counts", counts, fields).where(countsFilter);
  }

  /** A row for each kind of subject, with the number of subjects that have each status. */
  Select aggregated(List<String> subjects) {
    List<Sql> rows = new ArrayList<>();
    for (String subject : new LinkedHashSet<>(subjects)) {
      Page page = new SqlCompiler(context).page(by(subject), 1);
      List<Sql> totals = new ArrayList<>();
      for (String count : COUNTS) {
        totals.add(Sql.of("count(*) FILTER (WHERE $1 > 0) AS " + count, page.carry(Sql.of(count))));
      }
      rows.add(
          Sql.of(
              "SELECT $1 AS summarize_by, $2, count(*) AS total FROM ($3) AS page",
              Sql.string(subject),
              Sql.join(", ", totals),
              page.sql()));
    }
    List<Field> fields = new ArrayList<>(List.of(Field.text("summarize_by", "summarize_by")));
    COUNTS.forEach(count -> fields.add(Field.number(count, count)));
    fields.add(Field.number("total", "total"));
    return over("aggregate_event_counts", Sql.join(" UNION ALL ", rows), fields);
  }

  /** The events behind these rows were read through the scope already. */
  private static Select over(String name, Sql rows, List<Field> fields) {
    return Select.all(
        Entity.shared(name, scope -> Sql.of("($1) AS counts", rows), fields.toArray(Field[]::new)));
  }

  private static List<String> keys(String subject) {
    return switch (subject) {
      case "certname", "containing_class" -> List.of(subject);
      case "resource" -> List.of("resource_type", "resource_title");
      default ->
          throw Problem.invalid(
              "summarize_by is certname, containing_class or resource, not "
                  + Ast.quote(subject)
                  + ".");
    };
  }

  private static void subject(List<String> keys, Output.Cells cells, JsonBuffer out) {
    out.raw("{");
    if (keys.size() > 1) {
      out.raw("\"type\":");
      out.string(cells.get(0));
      out.raw(",");
    }
    out.raw("\"title\":");
    out.string(cells.get(1));
    out.raw("}");
  }

  private Sql counted(List<String> keys) {
    Table table = SqlCompiler.table(events);
    List<Sql> conditions = new SqlCompiler(context).conditions(table, events, 1);
    List<Sql> list = new ArrayList<>();
    keys.forEach(key -> list.add(table.sql(table.field(key).sql() + " AS " + key)));
    for (int place = 0; place < COUNTS.size(); place++) {
      list.add(
          Sql.of(
              "count(%s) FILTER (WHERE event.status = '%s') AS %s"
                  .formatted(
                      byCertname ? "DISTINCT event.node_id" : "*",
                      STATUSES.get(place),
                      COUNTS.get(place))));
    }
    return Sql.of(
        "SELECT $1 $2 GROUP BY " + (keys.size() == 1 ? "1" : "1, 2"),
        Sql.join(", ", list),
        table.rows(context.scope(), conditions));
  }

  /** Empty unless the nodes' rows hold the answer. */
  private Optional<Sql> keptCounts(String subject) {
    if (!subject.equals("certname")
        || !events.entity().equals(Entities.EVENTS)
        || !events.requires(LatestReports.clause(true))) {
      return Optional.empty();
    }
    Table general = new Table(events.entity());
    new SqlCompiler(context).conditions(general, events, 1);
    if (!general.used().stream().allMatch(field -> LATEST_REPORTS.find(field).isPresent())) {
      return Optional.empty();
    }
    Table table = new Table(LATEST_REPORTS);
    List<Sql> conditions = new SqlCompiler(context).conditions(table, events, 1);
    String count = byCertname ? "least(node.report_@, 1) AS @" : "node.report_@ AS @";
    String list =
        COUNTS.stream().map(name -> count.replace("@", name)).collect(Collectors.joining(", "));
    return Optional.of(
        Sql.of("SELECT node.certname, " + list + " $1", table.rows(context.scope(), conditions)));
  }
}
