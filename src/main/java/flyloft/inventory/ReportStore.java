package flyloft.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.secrets.Keyring;
import flyloft.secrets.Redactor;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** The statements on {@code report} and {@code report_body}. */
record ReportStore(Keyring keyring, Redactor redactor) {
  /** The lock is there because two servers may both find the day's partition missing. */
  void addPartition(Handle tx, LocalDate day) {
    tx.execute("SELECT pg_advisory_xact_lock(CAST(CAST('report' AS regclass) AS bigint))");
    tx.execute(
        """
        CREATE TABLE IF NOT EXISTS report_%s PARTITION OF report
        FOR VALUES FROM ('%s 00:00Z') TO ('%s 00:00Z') WITH (toast_tuple_target = 8160)
        """
            .formatted(day.format(DateTimeFormatter.BASIC_ISO_DATE), day, day.plusDays(1)));
  }

  void addBody(Handle tx, Report report) {
    tx.createUpdate(
            "INSERT INTO report_body VALUES (:digest, CAST(:statuses AS json)) ON CONFLICT DO NOTHING")
        .bind("digest", keyring.digest(report.statuses()))
        .bind("statuses", redactor.copy(report.statusesTree()))
        .execute();
  }

  /** Returns the report's id; empty, with nothing written, if its node or body is not stored. */
  Optional<Long> add(Handle db, String certname, String environment, Report report, Instant now) {
    return db.createQuery(
            """
            WITH added AS (
              INSERT INTO report
                (received_at, certname, environment, started_at, status, header, body, timings)
              SELECT :now, certname, :environment, :started, :status, CAST(:header AS json),
                digest, :timings
              FROM node, report_body WHERE certname = :certname AND digest = :digest
              RETURNING id)
            UPDATE node SET report_id = added.id, report_received_at = :now
            FROM added WHERE certname = :certname
            RETURNING added.id
            """)
        .bind("now", now)
        .bind("certname", certname)
        .bind("environment", environment)
        .bind("started", report.startedAt())
        .bind("status", redactor.text(report.header().path("status").asText()))
        .bind("header", redactor.copy(report.header()))
        .bind("digest", keyring.digest(report.statuses()))
        .bind("timings", Gzip.compress(report.timings()))
        .mapTo(long.class)
        .findOne();
  }

  Optional<ObjectNode> find(Handle db, long id) {
    return db.createQuery(
            """
            SELECT header, statuses, timings FROM report JOIN report_body ON digest = body
            WHERE id = :id
            """)
        .bind("id", id)
        .map(
            (row, unused) ->
                Report.join(
                    (ObjectNode) Json.read(row.getBytes(1)),
                    Json.read(row.getBytes(2)),
                    Json.read(Gzip.expand(row.getBytes(3)))))
        .findOne();
  }
}
