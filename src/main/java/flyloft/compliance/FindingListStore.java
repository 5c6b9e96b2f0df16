package flyloft.compliance;

import flyloft.api.Doc;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.nodes.Rows;
import java.time.Instant;

/**
 * The statements that list results, and sum them up by control. They read each set of findings
 * once, however many nodes share it.
 */
public record FindingListStore(Rows rows) {
  /** How many nodes have each status as their worst for this control. */
  public record ControlSummary(
      String scanner,
      String control,
      @Doc("The highest that any node has.") Severity severity,
      long failed,
      long errors,
      long warned,
      long passed,
      long notApplicable) {}

  /** What one scan says of one control. */
  public record ComplianceResult(
      String node,
      String scanner,
      Instant scannedAt,
      String benchmark,
      String profile,
      String control,
      Verdict status,
      Severity severity,
      String message,
      String remediation) {}

  /**
   * Those that fail on the most nodes first. A status or severity picks those that some node has.
   */
  public Page<ControlSummary> controls(Selection wanted, Paging paging) {
    String sql =
        """
        WITH sets AS (SELECT scanner, set_id, count(*) AS nodes %s GROUP BY scanner, set_id),
        seen AS MATERIALIZED (
          SELECT scanner, finding, sum(nodes) AS nodes FROM (
            SELECT scanner, CAST(nodes AS integer), unnest(findings[1 : controls]) AS finding
            FROM sets JOIN compliance_set ON id = set_id) AS each_set
          GROUP BY scanner, finding),
        counted AS (
          SELECT scanner, control,
            (ARRAY['high', 'medium', 'low', 'unknown'])[
              min(array_position(ARRAY['high', 'medium', 'low', 'unknown'], severity))] AS severity,
            coalesce(sum(nodes) FILTER (WHERE status = 'fail'), 0) AS failed,
            coalesce(sum(nodes) FILTER (WHERE status = 'error'), 0) AS errors,
            coalesce(sum(nodes) FILTER (WHERE status = 'warn'), 0) AS warned,
            coalesce(sum(nodes) FILTER (WHERE status = 'pass'), 0) AS passed,
            coalesce(sum(nodes) FILTER (WHERE status = 'not-applicable'), 0) AS not_applicable
          FROM seen JOIN compliance_finding ON id = finding
          GROUP BY scanner, control HAVING bool_or(%s))
        SELECT * FROM counted, CAST(1999999999 - failed AS text) AS key,
          concat(scanner, '/', control) AS subkey
        WHERE (key, subkey) > (:key, :subkey) ORDER BY key, subkey
        """
            .formatted(wanted.scans(rows), wanted.findings());
    return rows.page(ControlSummary.class, paging, sql, wanted);
  }

  /**
   * By node, scanner and time, and then the worst first. The scans come in order, so only as many
   * are unpacked as fill the page.
   */
  public Page<ComplianceResult> results(Selection wanted, Paging paging) {
    String scans = wanted.scans(rows);
    String withAMatch =
        """
        AND set_id IN (
          SELECT set_id FROM (
            SELECT id AS set_id, unnest(findings) AS id FROM compliance_set
            WHERE id IN (SELECT set_id %s) OFFSET 0) AS each_set
          JOIN compliance_finding USING (id) WHERE %s GROUP BY set_id OFFSET 0)
        """
            .formatted(scans, wanted.findings());
    String sql =
        """
        SELECT certname AS node, certname AS key, subkey, scanner, scanned_at,
          benchmarks[part] AS benchmark, profiles[part] AS profile, control, status, severity,
          message, remediation
        FROM (SELECT * %s %s AND certname >= :key ORDER BY certname OFFSET 0) AS scan,
          LATERAL (
            SELECT part, finding.*, concat(scanner, '/', scanned_at AT TIME ZONE 'UTC', '/',
              received_at AT TIME ZONE 'UTC', '/', 1000000 + place) COLLATE "C" AS subkey
            FROM compliance_set AS its, unnest(findings, parts) WITH ORDINALITY AS one (id, part, place),
              LATERAL (SELECT * FROM compliance_finding WHERE id = one.id OFFSET 0) AS finding
            WHERE its.id = set_id AND %s OFFSET 0) AS result
        WHERE (certname, subkey) > (:key, :subkey) ORDER BY certname, subkey
        """
            .formatted(scans, wanted.narrowsFindings() ? withAMatch : "", wanted.findings());
    return rows.page(ComplianceResult.class, paging, sql, wanted);
  }
}
