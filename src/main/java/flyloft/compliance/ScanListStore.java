package flyloft.compliance;

import flyloft.api.Doc;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.nodes.Rows;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The statements that list and sum up scans. None reads a single result. */
public record ScanListStore(Rows rows) {
  private static final String SHOWN =
      """
      SELECT certname AS node, scanner, scanner_version, scanned_at, superseded_at, passed, failed,
        warned, errors, not_applicable, high, medium, low,
      """;

  static final String SEVERITY = "Failed results of this severity.";

  /** One scanner's results for one node. */
  public record ScanSummary(
      String node,
      String scanner,
      String scannerVersion,
      Instant scannedAt,
      @Doc("The time of the node's next scan by this scanner.") @Nullable Instant supersededAt,
      int passed,
      int failed,
      int warned,
      int errors,
      int notApplicable,
      @Doc(SEVERITY) int high,
      @Doc(SEVERITY) int medium,
      @Doc(SEVERITY) int low) {}

  /** The nodes that have a scan, and their results. */
  public record ComplianceSummary(
      long nodes,
      @Doc("Those with a failed result.") long failingNodes,
      long passed,
      long failed,
      long warned,
      long errors,
      long notApplicable,
      @Doc(SEVERITY) long high,
      @Doc(SEVERITY) long medium,
      @Doc(SEVERITY) long low) {}

  /** How things stood at the end of a day. */
  public record ComplianceDay(
      @Doc("In UTC, such as 2030-01-31.") String day,
      long nodes,
      long failingNodes,
      long passed,
      long failed,
      @Doc(SEVERITY) long high,
      @Doc(SEVERITY) long medium,
      @Doc(SEVERITY) long low) {}

  public ComplianceSummary summary(Selection wanted) {
    String sql =
        """
        SELECT count(DISTINCT certname) AS nodes,
          count(DISTINCT certname) FILTER (WHERE failed > 0) AS failing_nodes,
          %s
        """
            .formatted(sums("passed failed warned errors not_applicable high medium low"));
    return rows.one(ComplianceSummary.class, sql + wanted.scans(rows), wanted);
  }

  private static String sums(String columns) {
    return columns.replace(" ", ", ").replaceAll("\\w+", "coalesce(sum($0), 0) AS $0");
  }

  /** The oldest first, up to today. A day before the first scan is left out. */
  public Page<ComplianceDay> trend(Selection wanted, int days, Paging paging) {
    String sql =
        """
        WITH today AS (SELECT CAST(now() AT TIME ZONE 'UTC' AS date) AS today)
        SELECT today + back AS day, today + back AS key, count(*) AS nodes,
          count(*) FILTER (WHERE failed > 0) AS failing_nodes, %1$s
        FROM today, (
          SELECT back, %1$s FROM (
            SELECT certname, passed, failed, high, medium, low, generate_series(
              greatest(CAST(scanned_at AT TIME ZONE 'UTC' AS date) - (TABLE today), 1 - %2$d),
              coalesce(CAST(superseded_at AT TIME ZONE 'UTC' AS date) - (TABLE today) - 1, 0)) AS back
            %3$s AND coalesce(superseded_at > now() - make_interval(days => %2$d), true)) AS held
          GROUP BY back, certname) AS of_node
        WHERE today + back > coalesce(CAST(nullif(:key, '') AS date), '-infinity')
        GROUP BY today, back ORDER BY back
        """
            .formatted(sums("passed failed high medium low"), days, wanted.allScans(rows));
    return rows.page(ComplianceDay.class, paging, sql, wanted);
  }

  /** The scans that hold, by node and scanner. */
  public Page<ScanSummary> latest(Selection wanted, Paging paging) {
    return rows.page(
        ScanSummary.class,
        paging,
        SHOWN
            + "certname AS key, scanner AS subkey"
            + wanted.scans(rows)
            + having(wanted)
            + "AND (certname, scanner) > (:key, :subkey) ORDER BY certname, scanner",
        wanted);
  }

  /** Every scan that was made from {@code since} until {@code at}, the newest first. */
  public Page<ScanSummary> history(Selection wanted, Paging paging) {
    return rows.page(
        ScanSummary.class,
        paging,
        SHOWN
            + "scanned_at AS key, received_at AS subkey"
            + wanted.allScans(rows)
            + having(wanted)
            + """
            AND scanned_at >= coalesce(CAST(:since AS timestamptz), '-infinity')
            AND scanned_at < coalesce(CAST(:at AS timestamptz), 'infinity')
            AND (scanned_at, received_at) < (
              coalesce(CAST(nullif(:key, '') AS timestamptz), 'infinity'),
              coalesce(CAST(nullif(:subkey, '') AS timestamptz), 'infinity'))
            ORDER BY scanned_at DESC, received_at DESC
            """,
        wanted);
  }

  private static String having(Selection wanted) {
    Verdict status = wanted.status();
    Severity severity = wanted.severity();
    return (status == null ? "" : "AND " + count(status) + " > 0 ")
        + (severity == null ? "" : "AND " + failures(severity) + " > 0 ");
  }

  private static String count(Verdict status) {
    return switch (status) {
      case FAIL -> "failed";
      case ERROR -> "errors";
      case WARN -> "warned";
      case PASS -> "passed";
      case NOT_APPLICABLE -> "not_applicable";
    };
  }

  private static String failures(Severity severity) {
    return severity == Severity.UNKNOWN ? "failed - high - medium - low" : severity.toString();
  }
}
