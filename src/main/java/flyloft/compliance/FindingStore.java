package flyloft.compliance;

import flyloft.compliance.Scan.Finding;
import flyloft.compliance.Scan.Result;
import flyloft.http.Json;
import flyloft.secrets.Keyring;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/**
 * The statements that store what nodes share. Run them outside any transaction: each locks its rows
 * in one order, and so cannot deadlock with another scan's.
 */
record FindingStore(Keyring keyring) {
  /** The id of the set that has this scan's results. For most scans it is there already. */
  long setOf(Handle db, Scan scan) {
    byte[] digest = keyring.digest(Json.write(scan.results()));
    return db.createQuery(
            """
            SELECT id FROM compliance_set
            WHERE digest = :digest AND used_at > now() - interval '24 hours'
            """)
        .bind("digest", digest)
        .mapTo(long.class)
        .findOne()
        .orElseGet(() -> addSet(db, scan, digest));
  }

  private long addSet(Handle db, Scan scan, byte[] digest) {
    List<Finding> findings = scan.results().stream().map(Result::finding).toList();
    List<String> digests =
        column(findings, finding -> HexFormat.of().formatHex(keyring.digest(Json.write(finding))));
    db.createUpdate(
            """
            INSERT INTO compliance_finding (digest, control, status, severity, message, remediation)
            SELECT DISTINCT ON (hex) decode(hex, 'hex'), control, status, severity, message, remediation
            FROM unnest(:digests, :controls, :statuses, :severities, :messages, :remediations)
              AS sent (hex, control, status, severity, message, remediation)
            WHERE NOT EXISTS (SELECT FROM compliance_finding
              WHERE digest = decode(hex, 'hex') AND used_at > now() - interval '24 hours')
            ORDER BY hex ON CONFLICT (digest) DO UPDATE SET used_at = now()
            """)
        .bindArray("digests", String.class, digests)
        .bindArray("controls", String.class, column(findings, Finding::control))
        .bindArray("statuses", String.class, column(findings, Finding::status))
        .bindArray("severities", String.class, column(findings, Finding::severity))
        .bindArray("messages", String.class, column(findings, Finding::message))
        .bindArray("remediations", String.class, column(findings, Finding::remediation))
        .execute();
    return db.createQuery(
            """
            INSERT INTO compliance_set (digest, controls, parts, findings)
            SELECT :digest, :controls, :parts, array_agg(
              (SELECT id FROM compliance_finding WHERE digest = decode(hex, 'hex')) ORDER BY place)
            FROM unnest(:digests) WITH ORDINALITY AS sent (hex, place)
            ON CONFLICT (digest) DO UPDATE SET used_at = now(), findings = excluded.findings
            RETURNING id
            """)
        .bind("digest", digest)
        .bind("controls", scan.controls())
        .bindArray("parts", Integer.class, scan.results().stream().map(Result::part).toList())
        .bindArray("digests", String.class, digests)
        .mapTo(long.class)
        .one();
  }

  private static List<String> column(List<Finding> findings, Function<Finding, Object> field) {
    return findings.stream().map(field).map(Object::toString).toList();
  }
}
