package flyloft.compliance;

import flyloft.http.Json;
import flyloft.inventory.Scrub;
import flyloft.query.NodeScope;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The statements that add and remove nodes' scans and patch results. */
final class ResultStore {
  private static final int BATCH = 10_000;

  /** In the order in which they must go. Shared rows are renewed up to a day late, in two steps. */
  enum Aged {
    COMPLIANCE_SCAN("received_at"),
    COMPLIANCE_SET("used_at + interval '2 days'"),
    COMPLIANCE_FINDING("used_at + interval '3 days'"),
    PATCH_RESULT("received_at"),
    PATCH_DAY("day + 1");

    private final String lastUse;

    Aged(String lastUse) {
      this.lastUse = lastUse;
    }
  }

  private ResultStore() {}

  /** The first of these that is not a node of the scope. */
  static Optional<String> outside(Handle db, NodeScope scope, List<String> certnames) {
    return scope
        .applyTo(
            db.createQuery(
                """
                SELECT name FROM unnest(:names) AS name
                WHERE NOT EXISTS (SELECT FROM node WHERE certname = name AND id IN (<scope>)) LIMIT 1
                """))
        .bindArray("names", String.class, certnames)
        .mapTo(String.class)
        .findOne();
  }

  /** Keeps other writers of scans, and scrubs, waiting until the commit. */
  static void lockScans(Handle tx) {
    tx.execute("SELECT pg_advisory_xact_lock(CAST(CAST('compliance_scan' AS regclass) AS bigint))");
    Scrub.holdOff(tx);
  }

  /** It takes its place among the node's others by its time, which is never later than now. */
  static void add(Handle tx, Scan scan, long set) {
    tx.createUpdate(
            """
            WITH given AS (SELECT least(CAST(:at AS timestamptz), clock_timestamp()) AS at),
            ended AS (
              UPDATE compliance_scan SET superseded_at = at FROM given
              WHERE certname = :certname AND scanner = :scanner AND scanned_at <= at
                AND coalesce(superseded_at > at, true)
              RETURNING id)
            INSERT INTO compliance_scan (set_id, scanned_at, superseded_at, passed, failed, warned,
              errors, not_applicable, high, medium, low, certname, scanner, scanner_version,
              benchmarks, profiles)
            SELECT :set, at, (SELECT min(scanned_at) FROM compliance_scan
                WHERE certname = :certname AND scanner = :scanner AND scanned_at > at),
              :passed, :failed, :warned, :errors, :notApplicable, :high, :medium, :low, :certname,
              :scanner, :version, :benchmarks, :profiles
            FROM given, (SELECT count(*) FROM ended) AS before_the_insert
            """)
        .bind("at", scan.at() == null ? null : scan.at().atOffset(ZoneOffset.UTC).toString())
        .bind("certname", scan.certname())
        .bind("scanner", scan.scanner())
        .bind("version", scan.scannerVersion())
        .bind("set", set)
        .bind("passed", scan.count(Verdict.PASS))
        .bind("failed", scan.count(Verdict.FAIL))
        .bind("warned", scan.count(Verdict.WARN))
        .bind("errors", scan.count(Verdict.ERROR))
        .bind("notApplicable", scan.count(Verdict.NOT_APPLICABLE))
        .bind("high", scan.failures(Severity.HIGH))
        .bind("medium", scan.failures(Severity.MEDIUM))
        .bind("low", scan.failures(Severity.LOW))
        .bindArray(
            "benchmarks", String.class, scan.parts().stream().map(Scan.Part::benchmark).toList())
        .bindArray("profiles", String.class, scan.parts().stream().map(Scan.Part::profile).toList())
        .execute();
  }

  static void add(Handle tx, String certname, @Nullable Long job, PatchOutcome outcome) {
    tx.createUpdate(
            """
            INSERT INTO patch_result
              (certname, job_id, failed, rebooting, reboot, applied, message, packages)
            VALUES (:certname, :job, :failed, :rebooting, :reboot, :applied, :message,
              CAST(:json AS jsonb))
            """)
        .bindMethods(outcome)
        .bind("certname", certname)
        .bind("job", job)
        .bind("json", Json.MAPPER.valueToTree(outcome.packages()).toString())
        .execute();
  }

  /** Without a scanner, its patch results go too. Returns how many went in all. */
  static int forget(Handle tx, String certname, @Nullable String scanner) {
    return scanner == null
        ? tx.execute("DELETE FROM compliance_scan WHERE certname = ?", certname)
            + tx.execute("DELETE FROM patch_result WHERE certname = ?", certname)
        : tx.execute(
            "DELETE FROM compliance_scan WHERE certname = ? AND scanner = lower(?)",
            certname,
            scanner);
  }

  /** True if there may be more to remove. A row that is renewed meanwhile stays. */
  static boolean removeSome(Handle db, Aged table, Duration retention) {
    String sql =
        """
        DELETE FROM %1$s WHERE %2$s < now() - make_interval(secs => :seconds) AND ctid = ANY (ARRAY(
          SELECT ctid FROM %1$s WHERE %2$s < now() - make_interval(secs => :seconds) LIMIT %3$d))
        """
            .formatted(table, table.lastUse, BATCH);
    return db.createUpdate(sql).bind("seconds", retention.toSeconds()).execute() > 0;
  }
}
