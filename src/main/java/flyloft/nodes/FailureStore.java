package flyloft.nodes;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Doc;
import flyloft.http.Json;
import flyloft.inventory.ReportText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds why the nodes that are failing fail. */
public record FailureStore(Rows rows) {
  private static final int MOST_EXAMINED = 1000;
  private static final int MOST_CAUSES = 50;
  private static final int MOST_EXAMPLES = 10;
  private static final int LONGEST_MESSAGE = 1000;

  private static final String LATEST =
      """
      SELECT certname AS node, encode(report_hash, 'hex') AS report, total,
        resource_type || '[' || resource_title || ']' AS resource, message,
        (SELECT json_build_array(encode(template, 'hex'), encode(numbers, 'hex'))
          FROM report JOIN report_text ON key = text_key
            AND day = date_trunc('day', report_produced_at, 'UTC')
          WHERE resource_type IS NULL AND hash = report_hash AND produced_at = report_produced_at
          LIMIT 1) AS packed
      FROM (SELECT certname, report_hash, report_produced_at, count(*) OVER () AS total FROM node
          WHERE id IN (<scope>) AND report_status = 'failed'
            AND deactivated IS NULL AND expired IS NULL
            AND report_end_time >= %s
          ORDER BY report_end_time DESC, certname LIMIT %d) AS failing
        LEFT JOIN LATERAL (SELECT resource_type, resource_title, message FROM event
          WHERE event.report_hash = failing.report_hash AND produced_at = report_produced_at
            AND status = 'failure'
          ORDER BY timestamp, resource_type, resource_title LIMIT 1) AS first ON true
      ORDER BY certname
      """
          .formatted(NodeListStore.SILENT_SINCE, MOST_EXAMINED);

  /** A node's latest run. */
  public record FailedRun(String node, @Doc("The report's hash.") String report) {}

  /** What went wrong first in some nodes' runs. NODE stands for a node's own name. */
  public record FailureCause(
      @Doc("Null if no resource failed, as when there was no catalog.") @Nullable String resource,
      @Doc("As the first of the nodes has it.") String message,
      int nodes,
      @Doc("The first ten.") List<FailedRun> examples) {}

  /** The active nodes whose latest run failed. */
  public record FailureSummary(
      long nodes,
      @Doc("Only the 1,000 that failed last are looked into.") int examined,
      @Doc("The 50 commonest.") List<FailureCause> causes) {}

  /** A node that is silent for longer is unreported, and not failing. */
  public record Silence(long silentSeconds) {}

  private record Failure(FailedRun run, @Nullable String resource, String message) {}

  public FailureSummary summary(Silence silence) {
    List<JsonNode> failing = rows.read(LATEST, silence, Map.of());
    Map<String, List<Failure>> byCause = new LinkedHashMap<>();
    for (JsonNode row : failing) {
      Failure failure = failure(row);
      byCause
          .computeIfAbsent(
              requireNonNullElse(failure.resource, failure.message), unused -> new ArrayList<>())
          .add(failure);
    }
    return new FailureSummary(
        failing.isEmpty() ? 0 : failing.get(0).path("total").asLong(),
        failing.size(),
        byCause.values().stream()
            .sorted(Comparator.comparing(alike -> -alike.size()))
            .limit(MOST_CAUSES)
            .map(FailureStore::cause)
            .toList());
  }

  private static FailureCause cause(List<Failure> alike) {
    return new FailureCause(
        alike.get(0).resource,
        alike.get(0).message,
        alike.size(),
        alike.stream().limit(MOST_EXAMPLES).map(Failure::run).toList());
  }

  private static Failure failure(JsonNode row) {
    String node = row.path("node").asText();
    Pattern own = Pattern.compile("(?<![\\w.-])" + Pattern.quote(node) + "(?![\\w-])");
    String resource = row.path("resource").textValue();
    String message =
        resource == null ? firstError(row.path("packed")) : row.path("message").asText("");
    return new Failure(
        new FailedRun(node, row.path("report").asText()),
        resource == null ? null : own.matcher(resource).replaceAll("NODE"),
        own.matcher(message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)))
            .replaceAll("NODE"));
  }

  /** Empty once retention has taken the report. */
  private static String firstError(JsonNode packed) {
    if (!packed.isArray()) {
      return "";
    }
    HexFormat hex = HexFormat.of();
    byte[] template = hex.parseHex(packed.path(0).asText());
    return Json.read(ReportText.unpack(template, hex.parseHex(packed.path(1).asText())).logs())
        .valueStream()
        .filter(log -> log.path("level").asText().matches("err|crit|alert|emerg"))
        .map(log -> log.path("message").asText())
        .findFirst()
        .orElse("");
  }
}
