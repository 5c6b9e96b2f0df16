package flyloft.query;

import flyloft.inventory.ReportText;

/** The collections inside a row. Each is in a fixed order, so that equal data reads the same. */
final class Children {
  /** Of a node's id. */
  static final Output FACT_DOCUMENT =
      Output.json("coalesce(" + FactSql.aggregate("json_object_agg(name, value)") + ", '{}')");

  /** Of a node's id and certname. */
  static final Output FACTS =
      Output.json(FactSql.aggregate("json_agg(one)")).linked("factsets", "$2", "facts");

  /** Of a node's id. */
  static final Output PACKAGES =
      Output.json(
          """
          (SELECT coalesce(json_agg(ARRAY[name, version, provider] ORDER BY name, version, provider),
            '[]') FROM package WHERE node_id = $1)""");

  /** Of a node's id and certname. */
  static final Output RESOURCES =
      resources("id IN (SELECT resource_id FROM catalog_resource WHERE node_id = $1)", "NULL")
          .linked("catalogs", "$2", "resources");

  /** Of an array of resources' ids. */
  static final Output LISTED_RESOURCES = resources("id = ANY ($1)", "'[]'");

  /** Of an edge set's id and a certname. */
  static final Output EDGES =
      Output.json("(SELECT nullif(edges, '[]') FROM edge_set WHERE id = $1)")
          .linked("catalogs", "$2", "edges");

  /** Of a report's hash, producer timestamp and number of events. */
  static final Output EVENTS =
      Output.json(
              """
              CASE WHEN $3 > 0 THEN (
                SELECT json_agg(child ORDER BY timestamp, resource_type, resource_title, property, name)
                FROM (
                  SELECT status, timestamp, resource_type, resource_title, property, corrective_change,
                    new_value, old_value, message, file, line, containment_path, containing_class, name
                  FROM event WHERE report_hash = $1 AND produced_at = $2) AS child) END""")
          .linked("reports", "encode($1, 'hex')", "events");

  static final Output LOGS = Output.reportText(ReportText.Unpacked::logs);
  static final Output METRICS = Output.reportText(ReportText.Unpacked::metrics);

  private Children() {}

  private static Output resources(String condition, String none) {
    return Output.json(
        """
        (SELECT coalesce(json_agg(child ORDER BY type, title), %s) FROM (
          SELECT encode(hash, 'hex') AS resource, type, title, tags, exported, file, line, parameters
          FROM resource WHERE %s) AS child)"""
            .formatted(none, condition));
  }
}
