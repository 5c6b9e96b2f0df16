package flyloft.nodes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.api.Doc;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.http.Json;
import flyloft.http.Problem;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The statements that read reports. */
public record ReportListStore(Rows rows) {
  private static final String COLUMNS =
      """
      encode(hash, 'hex') AS hash, certname AS node, environment, type, status, noop, start_time,
      end_time, configuration_version
      """;

  /** A report without its contents. */
  public record ReportSummary(
      String hash,
      String node,
      String environment,
      @Nullable String status,
      @Nullable Boolean noop,
      Instant startTime,
      Instant endTime,
      String configurationVersion,
      int eventCount) {}

  /** What a run did, failed to do or skipped. */
  public record ResourceEvent(
      Instant timestamp,
      String status,
      String resourceType,
      String resourceTitle,
      @Nullable String property,
      JsonNode oldValue,
      JsonNode newValue,
      @Nullable String message,
      @Nullable Boolean correctiveChange,
      @Nullable String containingClass,
      @Nullable String file,
      @Nullable Integer line) {}

  /** A report with its contents. */
  public record FullReport(
      String hash,
      String node,
      String environment,
      @Doc("agent, or plan for one of Bolt's.") String type,
      @Nullable String status,
      @Nullable Boolean noop,
      Instant startTime,
      Instant endTime,
      String configurationVersion,
      String puppetVersion,
      @Nullable String catalogUuid,
      @Nullable String codeId,
      @Nullable String producer,
      @Doc("Each with time, level, source, message, tags, file and line.") List<JsonNode> logs,
      @Doc("Each with category, name and value.") List<JsonNode> metrics,
      List<ResourceEvent> events) {}

  /** Each part that is given must hold. The times are those at which runs ended. */
  public record Filter(
      @Nullable String node,
      @Nullable String environment,
      @Nullable String status,
      @Nullable Instant since,
      @Nullable Instant until) {}

  /** The agents' runs of one day in UTC. A noop run would have changed something. */
  public record DayOfRuns(String day, long failed, long changed, long noop, long unchanged) {}

  /** So many days, of which today is the last. */
  public record LastDays(int days) {}

  /** The earliest day comes first. */
  public Page<DayOfRuns> count(LastDays period, Paging paging) {
    String counted =
        rows.scope().isAll()
            ? "report_count"
            : """
              (SELECT date_trunc('day', produced_at) AS day, type, status, noop_pending,
                count(*) AS reports
              FROM report WHERE node_id IN (<scope>) AND produced_at > current_date - :days
              GROUP BY 1, 2, 3, 4)""";
    return rows.page(
        DayOfRuns.class,
        paging,
        """
        SELECT key, key AS day,
          sum(reports) FILTER (WHERE outcome = 'failed') AS failed,
          sum(reports) FILTER (WHERE outcome = 'changed') AS changed,
          sum(reports) FILTER (WHERE outcome = 'noop') AS noop,
          sum(reports) FILTER (WHERE outcome = 'unchanged') AS unchanged
        FROM generate_series(0, :days - 1) AS age
          CROSS JOIN to_char(current_date - age, 'YYYY-MM-DD') AS key
          LEFT JOIN (SELECT CAST(day AS date) AS day, reports,
              CASE WHEN status IN ('failed', 'changed') THEN status
                WHEN noop_pending THEN 'noop' ELSE 'unchanged' END AS outcome
            FROM %s AS kinds WHERE type = 'agent') AS counted ON day = current_date - age
        WHERE key > :key GROUP BY key ORDER BY key
        """
            .formatted(counted),
        period);
  }

  /** The run that ended last comes first. */
  public Page<ReportSummary> list(Filter filter, Paging paging) {
    if (filter.node != null) {
      rows.requireNode(filter.node);
    }
    return rows.page(
        ReportSummary.class,
        paging,
        """
        SELECT %s, event_count, end_time AS key, encode(hash, 'hex') AS subkey
        FROM report JOIN node ON node.id = node_id
        WHERE node_id IN (<scope>)
          AND (CAST(:node AS text) IS NULL OR certname = :node)
          AND (CAST(:environment AS text) IS NULL OR environment = :environment)
          AND (CAST(:status AS text) IS NULL OR status = :status)
          AND (CAST(:since AS timestamptz) IS NULL OR end_time >= :since)
          AND (CAST(:until AS timestamptz) IS NULL OR end_time < :until)
          AND (:first OR (end_time, encode(hash, 'hex'))
            < (CAST(nullif(:key, '') AS timestamptz), :subkey))
        ORDER BY end_time DESC, subkey DESC
        """
            .formatted(COLUMNS),
        filter);
  }

  public FullReport get(String hash) {
    String sql =
        """
        SELECT %s, puppet_version, report.catalog_uuid, code_id, producer,
          (SELECT coalesce(
              json_agg(event ORDER BY timestamp, resource_type, resource_title, property), '[]')
            FROM event WHERE report_hash = report.hash AND produced_at = report.produced_at)
            AS events
        FROM report JOIN node ON node.id = node_id
        WHERE hash = decode(:name, 'hex') AND node_id IN (<scope>)
        """
            .formatted(COLUMNS);
    ObjectNode report =
        (ObjectNode)
            Optional.of(hash)
                .filter(given -> given.matches("(\\p{XDigit}{2}){1,64}"))
                .flatMap(given -> rows.find(sql, new Rows.Named(given)))
                .orElseThrow(
                    () ->
                        Problem.notFound(
                            "No information is known about report %.255s".formatted(hash)));
    JsonNode texts = texts(report.path("hash").asText());
    for (String part : List.of("logs", "metrics")) {
      texts.path(part).path("data").forEach(report.withArrayProperty(part)::add);
    }
    return Rows.as(FullReport.class, report);
  }

  // The engine knows how they are packed.
  private JsonNode texts(String hash) {
    String query =
        "reports[logs, metrics] { hash = '%s' and type = 'any' and node_state = 'any' limit 1 }";
    return Json.read(rows.queries().answer(TextNode.valueOf(query.formatted(hash)), rows.scope()))
        .path(0);
  }
}
