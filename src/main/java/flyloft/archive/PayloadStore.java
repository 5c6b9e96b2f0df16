package flyloft.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.db.Columns;
import flyloft.inventory.ReportText;
import java.io.ByteArrayOutputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;

/** Renders the queryable copies as commands. Postgres writes the JSON, so numbers stay exact. */
public final class PayloadStore {
  private static final int ROWS_IN_MEMORY = 25;

  private static final String INACTIVE =
      """
      SELECT certname, coalesce(deactivated, expired) AS produced_at,
        json_build_object('certname', certname, 'deactivated', %s, 'expired', %s) AS payload
      FROM node WHERE deactivated IS NOT NULL OR expired IS NOT NULL
      """
          .formatted(time("deactivated"), time("expired"));

  private static final String EXPIRATIONS =
      """
      SELECT certname, expires_facts_updated AS produced_at,
        json_build_object('certname', certname, 'producer_timestamp', %s,
          'expire', json_build_object('facts', expires_facts)) AS payload
      FROM node WHERE expires_facts_updated IS NOT NULL
      """
          .formatted(time("expires_facts_updated"));

  private static final String FACTS =
      """
      SELECT n.certname, n.facts_produced_at AS produced_at,
        jsonb_build_object('certname', n.certname, 'producer_timestamp', %s,
          'environment', n.facts_environment, 'producer', n.facts_producer,
          'values',
            coalesce((SELECT jsonb_object_agg(f.name, f.value) FROM fact f
                      WHERE f.node_id = n.id AND f.value IS NOT NULL), '{}')
            || coalesce((SELECT v.facts FROM volatile_facts v WHERE v.node_id = n.id), '{}'))
        || jsonb_strip_nulls(jsonb_build_object('package_inventory',
          (SELECT jsonb_agg(ARRAY[p.name, p.version, p.provider] ORDER BY p.name, p.version, p.provider)
           FROM package p WHERE p.node_id = n.id))) AS payload
      FROM node n WHERE n.facts_produced_at IS NOT NULL
      """
          .formatted(time("n.facts_produced_at"));

  // Titles that redaction made equal are numbered. A redacted export gets a parameter that no type
  // has, so a compile that collects this copy fails, and no marker reaches a machine.
  private static final String CATALOGS =
      """
      SELECT n.certname, n.catalog_produced_at AS produced_at,
        json_build_object('certname', n.certname, 'producer_timestamp', %s,
          'environment', n.catalog_environment, 'producer', n.catalog_producer,
          'version', n.catalog_version, 'catalog_uuid', n.catalog_uuid,
          'transaction_uuid', n.catalog_transaction_uuid,
          'code_id', n.catalog_code_id, 'job_id', n.catalog_job_id,
          'resources', coalesce((
            SELECT json_agg(
              jsonb_strip_nulls(jsonb_build_object('file', r.file, 'line', r.line))
              || jsonb_build_object('type', r.type, 'exported', r.exported, 'tags', r.tags,
                   'title', r.title || coalesce(' (' || nullif(r.repeat, 1) || ')', ''),
                   'parameters', CASE WHEN r.exported AND r.unredacted IS NOT NULL
                     THEN r.parameters || '{"redacted_by_flyloft": true}' ELSE r.parameters END)
              ORDER BY r.id)
            FROM (
              SELECT resource.*, row_number() OVER (PARTITION BY type, title ORDER BY id) AS repeat
              FROM catalog_resource c JOIN resource ON id = c.resource_id
              WHERE c.node_id = n.id) r), '[]'),
          'edges', coalesce((
            SELECT json_agg(json_build_object(
              'source', json_build_object('type', e -> 'source_type', 'title', e -> 'source_title'),
              'target', json_build_object('type', e -> 'target_type', 'title', e -> 'target_title'),
              'relationship', e -> 'relationship'))
            FROM edge_set s, jsonb_array_elements(s.edges) e
            WHERE s.id = n.catalog_edge_set), '[]')) AS payload
      FROM node n WHERE n.catalog_produced_at IS NOT NULL
      """
          .formatted(time("n.catalog_produced_at"));

  private static final String CATALOG_INPUTS =
      """
      SELECT n.certname, i.produced_at,
        json_build_object('certname', n.certname, 'producer_timestamp', %s,
          'catalog_uuid', i.catalog_uuid, 'inputs', i.inputs) AS payload
      FROM catalog_inputs i JOIN node n ON n.id = i.node_id
      """
          .formatted(time("i.produced_at"));

  // Only events are stored, so resources are made of them again, as PuppetDB makes them.
  private static final String REPORTS =
      """
      SELECT n.certname, r.produced_at, t.template, r.numbers,
        json_build_object('certname', n.certname, 'producer_timestamp', %1$s,
          'start_time', %2$s, 'end_time', %3$s, 'type', r.type,
          'environment', r.environment, 'producer', r.producer, 'status', r.status,
          'puppet_version', r.puppet_version, 'report_format', r.report_format,
          'configuration_version', r.configuration_version,
          'transaction_uuid', r.transaction_uuid, 'catalog_uuid', r.catalog_uuid,
          'code_id', r.code_id, 'job_id', r.job_id,
          'cached_catalog_status', r.cached_catalog_status, 'noop', r.noop,
          'noop_pending', r.noop_pending, 'corrective_change', r.corrective_change,
          'resources', coalesce(CASE WHEN r.event_count > 0 THEN (
            SELECT json_agg(grouped.resource) FROM (
              SELECT json_build_object(
                'resource_type', e.resource_type, 'resource_title', e.resource_title,
                'timestamp', %4$s, 'file', e.file, 'line', e.line,
                'containment_path', e.containment_path, 'skipped', e.status = 'skipped',
                'corrective_change', bool_or(e.corrective_change)
                  FILTER (WHERE e.status <> 'skipped'),
                'events', json_agg(json_build_object('status', e.status, 'timestamp', %4$s,
                  'property', e.property, 'name', e.name, 'message', e.message,
                  'old_value', e.old_value, 'new_value', e.new_value,
                  'corrective_change', CASE WHEN e.status <> 'skipped' THEN e.corrective_change END
                ) ORDER BY e.property)) AS resource
              FROM event e WHERE e.report_hash = r.hash AND e.produced_at = r.produced_at
              GROUP BY e.timestamp, e.resource_type, e.resource_title, e.file, e.line,
                e.containment_path, e.status = 'skipped'
              ORDER BY e.timestamp, e.resource_type, e.resource_title) grouped) END, '[]')
        ) AS payload
      FROM report r
      JOIN node n ON n.id = r.node_id
      JOIN report_text t ON t.key = r.text_key AND t.day = date_trunc('day', r.produced_at, 'UTC')
      """
          .formatted(
              time("r.produced_at"), time("r.start_time"), time("r.end_time"), time("e.timestamp"));

  private PayloadStore() {}

  private static String time(String column) {
    return "to_char(" + column + " AT TIME ZONE 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS.MS\"Z\"')";
  }

  public static Optional<Payload> facts(Handle db, String certname) {
    return db.select(FACTS + "AND n.certname = ?", certname).map(PayloadStore::payload).findOne();
  }

  public static Optional<Payload> catalog(Handle db, String certname) {
    return db.select(CATALOGS + "AND n.certname = ?", certname)
        .map(PayloadStore::payload)
        .findOne();
  }

  /** Makes every later statement of the transaction see the same moment. */
  static void takeSnapshot(Handle tx) {
    tx.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
  }

  /** Streams only inside a transaction. */
  static void forEach(Handle tx, Folder folder, Consumer<Payload> each) {
    String sql =
        switch (folder) {
          case INACTIVE -> INACTIVE;
          case EXPIRATIONS -> EXPIRATIONS;
          case CATALOGS -> CATALOGS;
          case REPORTS -> REPORTS;
          case FACTS -> FACTS;
          case CATALOG_INPUTS -> CATALOG_INPUTS;
        };
    RowMapper<Payload> mapper =
        folder == Folder.REPORTS ? PayloadStore::report : PayloadStore::payload;
    tx.createQuery(sql).setFetchSize(ROWS_IN_MEMORY).map(mapper).forEach(each);
  }

  private static Payload payload(ResultSet row, StatementContext unused) throws SQLException {
    return new Payload(
        row.getString("certname"),
        Columns.time(row, "produced_at"),
        row.getString("payload").getBytes(UTF_8));
  }

  private static Payload report(ResultSet row, StatementContext context) throws SQLException {
    Payload header = payload(row, context);
    var text = ReportText.unpack(row.getBytes("template"), row.getBytes("numbers"));
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    json.write(header.json(), 0, header.json().length - "}".length());
    json.writeBytes(", \"logs\" : ".getBytes(UTF_8));
    json.writeBytes(text.logs());
    json.writeBytes(", \"metrics\" : ".getBytes(UTF_8));
    json.writeBytes(text.metrics());
    json.write('}');
    return new Payload(header.certname(), header.producedAt(), json.toByteArray());
  }
}
