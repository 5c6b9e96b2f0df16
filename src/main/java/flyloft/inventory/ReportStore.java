package flyloft.inventory;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.inventory.NodeStore.Node;
import flyloft.secrets.Copy;
import flyloft.secrets.Keyring;
import flyloft.secrets.Known;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Update;

/** The statements that store a report, its text, its events and its count. */
record ReportStore(Keyring keyring) {
  static final int COUNT_SHARDS = 8;

  private static final String MAKE_LATEST =
      """
      UPDATE node SET report_produced_at = :produced, report_end_time = :end, report_hash = :hash,
        report_environment = :environment, report_status = :status, report_noop = :noop,
        report_noop_pending = :noop_pending, report_corrective_change = :corrective_change,
        report_job_id = :job_id, report_cached_catalog_status = :cached_catalog_status,
        report_successes = :success_events, report_failures = :failure_events,
        report_noops = :noop_events, report_skips = :skipped_events
      WHERE certname = :certname AND :type = 'agent'
        AND coalesce(report_produced_at < :produced, true)
      """;
  private static final String THEN_INSERT =
      """
      , counted AS (
        INSERT INTO report_count
        SELECT :day, id % :shards, :environment, :type, :status, :noop, :noop_pending, 1 FROM owner
        ON CONFLICT (day, shard, environment, type, status, noop, noop_pending)
        DO UPDATE SET reports = report_count.reports + 1)
      INSERT INTO report (produced_at, received_at, start_time, end_time, node_id, event_count,
        report_format, noop, noop_pending, corrective_change, transaction_uuid, catalog_uuid,
        text_key, hash, type, environment, status, puppet_version, configuration_version, producer,
        code_id, job_id, cached_catalog_status, numbers, unredacted)
      SELECT :produced, :now, :start, :end, id, :events,
        :format, :noop, :noop_pending, :corrective_change, :transaction_uuid, :catalog_uuid,
        :key, :hash, :type, :environment, :status, :puppet_version, :configuration_version,
        :producer, :code_id, :job_id, :cached_catalog_status, :numbers, :unredacted
      FROM owner
      """;
  // A report later than the node's latest cannot be a duplicate, and a stored text proves that
  // the day's partitions are there.
  private static final String ADD_QUIET =
      NodeStore.WITH_NAMES
          + ", owner AS ("
          + MAKE_LATEST
          + "AND"
          + NodeStore.IS_ACTIVE
          + "AND"
          + Known.IS_CURRENT
          + "AND EXISTS (SELECT FROM report_text WHERE key = :key AND day = :day) RETURNING id)"
          + THEN_INSERT;
  private static final String ADD =
      NodeStore.WITH_NAMES
          + ", latest AS ("
          + MAKE_LATEST
          + """
          ), owner AS (SELECT CAST(:node AS integer) AS id),
          text AS (INSERT INTO report_text VALUES (:day, :key, :template) ON CONFLICT DO NOTHING),
          events AS (
            INSERT INTO event
            SELECT :produced, timestamp, :node, line, corrective_change, :hash, status,
              resource_type, resource_title, property, name, coalesce(old_value, 'null'),
              coalesce(new_value, 'null'), message, file, containment_path, containing_class,
              unredacted
            FROM jsonb_populate_recordset(CAST(NULL AS event), CAST(:rows AS jsonb)))
          """
          + THEN_INSERT;
  private static final List<String> TEXTS =
      List.of(
          "type",
          "status",
          "puppet_version",
          "configuration_version",
          "code_id",
          "job_id",
          "cached_catalog_status");

  /** A report made ready to store, without the secrets that were known. */
  @SuppressWarnings("ArrayRecordComponent")
  record Parts(
      Report report,
      Known known,
      byte[] hash,
      Copy header,
      ReportText text,
      UUID key,
      List<ObjectNode> events) {}

  Parts split(Report report, Known known) {
    Copy header = Copy.of(only(report, TEXTS), known.redactor());
    Copy text = Copy.of(only(report, List.of("logs", "metrics")), known.redactor());
    if (text.differs()) {
      ObjectNode real = text.columns().deepCopy().setAll(text.hidden());
      header.hidden().put("numbers", Copy.bytea(ReportText.whole(real)));
    }
    ReportText packed = ReportText.pack(text.columns());
    return new Parts(
        report, known, report.hash(), header, packed, packed.key(keyring), report.events());
  }

  private static ObjectNode only(Report report, List<String> fields) {
    return report.payload().objectNode().<ObjectNode>setAll(report.payload()).retain(fields);
  }

  /** False, with nothing written, unless it is an active node's latest and like an earlier one. */
  boolean addQuiet(Handle db, Parts parts, Instant now) {
    return parts.events().isEmpty() && bind(db.createUpdate(ADD_QUIET), parts, now).execute() == 1;
  }

  /** False for a report that is stored already. */
  boolean add(Handle tx, Node node, Parts parts, Instant now) {
    Instant produced = parts.report().producedAt();
    boolean known =
        tx.createQuery(
                "SELECT EXISTS (SELECT FROM report WHERE hash = :hash AND produced_at = :at)")
            .bind("hash", parts.hash())
            .bind("at", NodeStore.at(produced))
            .mapTo(boolean.class)
            .one();
    if (!known) {
      Partitions.ensure(tx, produced, now, "report", "report_count", "report_text", "event");
      ArrayNode events = Json.MAPPER.createArrayNode();
      parts.events().forEach(it -> events.add(Copy.of(it, parts.known().redactor()).row(keyring)));
      bind(tx.createUpdate(ADD), parts, now)
          .bind("node", node.id())
          .bind("template", parts.text().template())
          .bind("rows", events.toString())
          .execute();
    }
    return !known;
  }

  private Update bind(Update update, Parts parts, Instant now) {
    Report report = parts.report();
    Wire fields = Wire.of(report.payload(), "The report");
    TEXTS.forEach(name -> update.bind(name, parts.header().text(name)));
    for (String name : List.of("noop", "noop_pending", "corrective_change")) {
      update.bind(name, fields.optionalFlag(name));
    }
    for (String name : List.of("transaction_uuid", "catalog_uuid")) {
      update.bind(name, NodeStore.uuid(fields.optionalUuid(name)));
    }
    for (String status : List.of("success", "failure", "noop", "skipped")) {
      update.bind(
          status + "_events",
          parts.events().stream().filter(e -> e.path("status").asText().equals(status)).count());
    }
    return update
        .bind("certname", report.certname())
        .bind("environment", fields.text("environment"))
        .bind("producer", fields.optionalText("producer"))
        .bind("now", NodeStore.at(now))
        .bind("produced", NodeStore.at(report.producedAt()))
        .bind("day", NodeStore.at(report.producedAt().truncatedTo(ChronoUnit.DAYS)))
        .bind("start", NodeStore.at(fields.time("start_time")))
        .bind("end", NodeStore.at(fields.time("end_time")))
        .bind("format", fields.integer("report_format"))
        .bind("shards", COUNT_SHARDS)
        .bind("events", parts.events().size())
        .bind("secrets", parts.known().version())
        .bind("unredacted", parts.header().unredacted(keyring))
        .bind("hash", parts.hash())
        .bind("key", NodeStore.uuid(parts.key()))
        .bind("numbers", parts.text().numbers());
  }
}
