package flyloft.compliance;

import flyloft.nodes.Rows;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a read is about. Each part that is given must hold, and each is a value of its statement.
 *
 * @param node without one, inactive nodes are left out
 * @param at the time at which the scans held, in place of now
 * @param since also the scans that held at any time from then on
 */
public record Selection(
    @Nullable String node,
    @Nullable String scanner,
    @Nullable Instant at,
    @Nullable Instant since,
    @Nullable String control,
    @Nullable Verdict status,
    @Nullable Severity severity) {

  /** A condition on a table called {@code kept} that has a certname. */
  static String visible(Rows rows, @Nullable String node) {
    return (rows.scope().isAll()
            ? ""
            : "certname IN (SELECT certname FROM node WHERE id IN (<scope>)) AND ")
        + (node == null
            ? """
            NOT EXISTS (SELECT FROM node WHERE node.certname = kept.certname
              AND (deactivated IS NOT NULL OR expired IS NOT NULL))
            """
            : "certname = :node ");
  }

  /** The scans of all times, from FROM on. */
  String allScans(Rows rows) {
    return " FROM compliance_scan AS kept WHERE "
        + visible(rows, node)
        + (scanner == null ? "" : "AND scanner = lower(:scanner) ");
  }

  /** Those of them that hold at the time asked for. */
  String scans(Rows rows) {
    String begun = at == null ? "" : "AND scanned_at <= :at ";
    String notEnded =
        since != null
            ? "coalesce(superseded_at > :since, true)"
            : at != null ? "coalesce(superseded_at > :at, true)" : "superseded_at IS NULL";
    return allScans(rows) + begun + "AND " + notEnded + " ";
  }

  boolean narrowsFindings() {
    return control != null || status != null || severity != null;
  }

  /** A condition on compliance_finding. The words of an enum are no client's text. */
  String findings() {
    return " true "
        + (control == null ? "" : "AND control = :control ")
        + (status == null ? "" : "AND status = '" + status + "' ")
        + (severity == null ? "" : "AND severity = '" + severity + "' ");
  }
}
