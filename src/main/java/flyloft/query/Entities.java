package flyloft.query;

import static flyloft.query.Field.collection;
import static flyloft.query.Field.flag;
import static flyloft.query.Field.hash;
import static flyloft.query.Field.number;
import static flyloft.query.Field.text;
import static flyloft.query.Field.time;
import static flyloft.query.Field.uuid;

import flyloft.http.Problem;
import java.util.List;
import java.util.stream.Collectors;

/** The one table of entities and their fields. */
final class Entities {
  static final String LATEST = "latest_report?";
  static final Field CERTNAME = text("certname", "node.certname");

  private static final String WITH_FACTS =
      "(SELECT * FROM node WHERE facts_produced_at IS NOT NULL) AS node";
  private static final String WITH_CATALOG =
      "(SELECT * FROM node WHERE catalog_produced_at IS NOT NULL) AS node";

  static final Entity NODES =
      Entity.onNode(
          "nodes",
          "node",
          CERTNAME,
          time("deactivated", "node.deactivated"),
          time("expired", "node.expired"),
          text("facts_environment", "node.facts_environment"),
          time("facts_timestamp", "node.facts_received_at"),
          text("catalog_environment", "node.catalog_environment"),
          time("catalog_timestamp", "node.catalog_received_at"),
          text("report_environment", "node.report_environment"),
          time("report_timestamp", "node.report_end_time"),
          hash("latest_report_hash", "node.report_hash"),
          text("latest_report_status", "node.report_status"),
          flag("latest_report_noop", "node.report_noop"),
          flag("latest_report_noop_pending", "node.report_noop_pending"),
          flag("latest_report_corrective_change", "node.report_corrective_change"),
          text("latest_report_job_id", "node.report_job_id"),
          text("cached_catalog_status", "node.report_cached_catalog_status"));

  static final Entity NODES_WITH_EXPIRATION =
      NODES.with(
          flag("expires_facts", "node.expires_facts"),
          time("expires_facts_updated", "node.expires_facts_updated"));

  static final Entity INVENTORY =
      Entity.onNode(
          "inventory",
          WITH_FACTS,
          CERTNAME,
          time("timestamp", "node.facts_received_at"),
          text("environment", "node.facts_environment"),
          Field.of(
                  "facts",
                  Type.DOCUMENT,
                  FactSql.aggregate("jsonb_object_agg(name, value)").replace("$1", "node.id"))
              .shownAs(Children.FACT_DOCUMENT, "node.id"),
          Field.of("trusted", Type.DOCUMENT, trusted("node.id"))
              .shownAs(Output.json(trusted("$1")), "node.id"));

  static final Entity FACTSETS =
      Entity.onNode(
          "factsets",
          WITH_FACTS,
          CERTNAME,
          time("timestamp", "node.facts_received_at"),
          text("environment", "node.facts_environment"),
          time("producer_timestamp", "node.facts_produced_at"),
          text("producer", "node.facts_producer"),
          hash("hash", "node.facts_hash"),
          collection("facts", Children.FACTS, "node.id", "node.certname"));

  static final Entity FACTSETS_WITH_PACKAGES =
      FACTSETS.with(collection("package_inventory", Children.PACKAGES, "node.id"));

  static final Entity FACTS =
      Entity.underNode(
          "facts",
          "fact",
          "",
          CERTNAME,
          text("environment", "node.facts_environment"),
          text("name", "fact.name"),
          Field.of("value", Type.JSON, FactSql.value("fact")));

  static final Entity FACT_CONTENTS =
      Entity.underNode(
          "fact_contents",
          "fact",
          FactSql.leaves("fact.name", FactSql.value("fact")),
          CERTNAME,
          text("environment", "node.facts_environment"),
          text("name", "fact.name"),
          Field.of("path", Type.PATH, "leaf.path"),
          Field.of("value", Type.JSON, "leaf.value"));

  static final Entity FACT_NAMES =
      Entity.shared("fact_names", FactSql::names, text("name", "known.name"));

  static final Entity FACT_PATHS =
      Entity.shared(
          "fact_paths",
          FactSql::paths,
          text("name", "known.name"),
          Field.of("path", Type.PATH, "known.path"),
          text("type", "known.type"),
          number("depth", "(jsonb_array_length(known.path) - 1)").hidden());

  static final Entity PACKAGE_INVENTORY =
      Entity.underNode(
          "package_inventory",
          "package",
          "",
          CERTNAME,
          text("package_name", "package.name"),
          text("version", "package.version"),
          text("provider", "package.provider"));

  static final Entity PACKAGES =
      Entity.shared(
          "packages",
          scope ->
              Sql.of(
                  "(SELECT DISTINCT name, version, provider FROM package WHERE $1) AS package",
                  scope.admits("package.node_id")),
          text("package_name", "package.name"),
          text("version", "package.version"),
          text("provider", "package.provider"));

  static final Entity CATALOGS =
      Entity.onNode(
          "catalogs",
          WITH_CATALOG,
          CERTNAME,
          text("version", "node.catalog_version"),
          hash("hash", "node.catalog_hash"),
          uuid("transaction_uuid", "node.catalog_transaction_uuid"),
          uuid("catalog_uuid", "node.catalog_uuid"),
          text("code_id", "node.catalog_code_id"),
          text("job_id", "node.catalog_job_id"),
          text("environment", "node.catalog_environment"),
          time("producer_timestamp", "node.catalog_produced_at"),
          text("producer", "node.catalog_producer"),
          collection("resources", Children.RESOURCES, "node.id", "node.certname"),
          collection("edges", Children.EDGES, "node.catalog_edge_set", "node.certname"));

  static final Entity RESOURCES =
      Entity.underNode(
              "resources",
              "catalog_resource",
              "",
              CERTNAME,
              text("type", "resource.type"),
              text("title", "resource.title"),
              text("environment", "node.catalog_environment"),
              hash("resource", "resource.hash"),
              Field.of("tags", Type.LIST, "resource.tags"),
              Field.of("tag", Type.LIST, "resource.tags").hidden(),
              flag("exported", "resource.exported"),
              text("file", "resource.file"),
              number("line", "resource.line"),
              Field.of("parameters", Type.DOCUMENT, "resource.parameters"))
          .joining("resource", "JOIN resource ON resource.id = catalog_resource.resource_id");

  static final Entity EDGES =
      Entity.onNode(
          "edges",
          """
          node JOIN edge_set ON edge_set.id = node.catalog_edge_set
          CROSS JOIN jsonb_to_recordset(edge_set.edges) AS edge (relationship text,
            source_type text, source_title text, target_type text, target_title text)""",
          CERTNAME,
          text("relationship", "edge.relationship"),
          text("source_type", "edge.source_type"),
          text("source_title", "edge.source_title"),
          text("target_type", "edge.target_type"),
          text("target_title", "edge.target_title"));

  static final Entity CATALOG_INPUTS =
      Entity.underNode(
          "catalog_inputs",
          "catalog_inputs",
          "",
          CERTNAME,
          time("producer_timestamp", "catalog_inputs.produced_at"),
          uuid("catalog_uuid", "catalog_inputs.catalog_uuid"),
          Field.of(
                  "inputs",
                  Type.LIST,
                  """
                  ARRAY(SELECT jsonb_array_elements_text(pair)
                    FROM jsonb_array_elements(catalog_inputs.inputs) AS pair)""")
              .shownAs(Output.json("$1"), "catalog_inputs.inputs"));

  static final Entity CATALOG_INPUT_CONTENTS =
      Entity.underNode(
          "catalog_input_contents",
          "catalog_inputs",
          " CROSS JOIN jsonb_array_elements(catalog_inputs.inputs) AS input (pair)",
          CERTNAME,
          time("producer_timestamp", "catalog_inputs.produced_at"),
          uuid("catalog_uuid", "catalog_inputs.catalog_uuid"),
          text("type", "(input.pair ->> 0)"),
          text("name", "(input.pair ->> 1)"));

  static final Entity REPORTS =
      Entity.underNode(
          "reports",
          "report",
          "",
          CERTNAME,
          time("producer_timestamp", "report.produced_at"),
          hash("hash", "report.hash"),
          text("environment", "report.environment"),
          text("status", "report.status"),
          text("type", "report.type"),
          flag("noop", "report.noop"),
          flag("noop_pending", "report.noop_pending"),
          flag("corrective_change", "report.corrective_change"),
          text("puppet_version", "report.puppet_version"),
          number("report_format", "report.report_format"),
          text("configuration_version", "report.configuration_version"),
          time("start_time", "report.start_time"),
          time("end_time", "report.end_time"),
          time("receive_time", "report.received_at"),
          text("producer", "report.producer"),
          uuid("transaction_uuid", "report.transaction_uuid"),
          uuid("catalog_uuid", "report.catalog_uuid"),
          text("code_id", "report.code_id"),
          text("job_id", "report.job_id"),
          text("cached_catalog_status", "report.cached_catalog_status"),
          latest("report.hash"),
          reportText("logs", Children.LOGS.linked("reports", "encode($4, 'hex')", "logs")),
          reportText("metrics", Children.METRICS.linked("reports", "encode($4, 'hex')", "metrics")),
          collection(
              "resource_events",
              Children.EVENTS,
              "report.hash",
              "report.produced_at",
              "report.event_count"));

  /** For the routes that give a report's logs or metrics alone. */
  static final Entity REPORT_TEXTS =
      Entity.underNode(
          "report_texts",
          "report",
          "",
          hash("hash", "report.hash"),
          reportText("logs", Children.LOGS),
          reportText("metrics", Children.METRICS));

  static final Entity EVENTS =
      Entity.underNode(
              "events",
              "event",
              "",
              CERTNAME,
              time("timestamp", "event.timestamp"),
              hash("report", "event.report_hash"),
              text("status", "event.status"),
              text("resource_type", "event.resource_type"),
              text("resource_title", "event.resource_title"),
              text("property", "event.property"),
              text("name", "event.name"),
              Field.of("old_value", Type.JSON, "event.old_value"),
              Field.of("new_value", Type.JSON, "event.new_value"),
              text("message", "event.message"),
              text("file", "event.file"),
              number("line", "event.line"),
              Field.of("containment_path", Type.LIST, "event.containment_path"),
              text("containing_class", "event.containing_class"),
              flag("corrective_change", "event.corrective_change"),
              text("environment", "report.environment"),
              text("configuration_version", "report.configuration_version"),
              time("run_start_time", "report.start_time"),
              time("run_end_time", "report.end_time"),
              time("report_receive_time", "report.received_at"),
              latest("event.report_hash"))
          // A plain join on both keys would be expected to give next to no rows.
          .joining(
              "report",
              """
              CROSS JOIN LATERAL (SELECT * FROM report
                WHERE hash = event.report_hash AND produced_at = event.produced_at LIMIT 1) AS report""");

  static final Entity ENVIRONMENTS = names("environments", "environment");
  static final Entity PRODUCERS = names("producers", "producer");

  static final Entity FACT_CHANGES =
      Entity.underNode(
          "fact_changes",
          "fact_change",
          "",
          CERTNAME,
          time("timestamp", "fact_change.changed_at"),
          text("name", "fact_change.name"),
          Field.of("old_value", Type.JSON, "coalesce(fact_change.old_value, 'null')"),
          Field.of("new_value", Type.JSON, "coalesce(fact_change.new_value, 'null')"));

  static final Entity CATALOG_CHANGES =
      Entity.underNode(
          "catalog_changes",
          "catalog_change",
          "",
          CERTNAME,
          time("timestamp", "catalog_change.changed_at"),
          text("version", "catalog_change.version"),
          uuid("catalog_uuid", "catalog_change.catalog_uuid"),
          collection("added", Children.LISTED_RESOURCES, "catalog_change.added"),
          collection("removed", Children.LISTED_RESOURCES, "catalog_change.removed"));

  /** Those that a query can name. */
  static final List<Entity> ALL =
      List.of(
          CATALOG_CHANGES,
          CATALOG_INPUT_CONTENTS,
          CATALOG_INPUTS,
          CATALOGS,
          EDGES,
          ENVIRONMENTS,
          EVENTS,
          FACT_CHANGES,
          FACT_CONTENTS,
          FACT_NAMES,
          FACT_PATHS,
          FACTS,
          FACTSETS,
          INVENTORY,
          NODES,
          PACKAGE_INVENTORY,
          PACKAGES,
          PRODUCERS,
          REPORTS,
          RESOURCES);

  private Entities() {}

  static Entity named(String name) {
    String wanted = name.replace('-', '_');
    return ALL.stream()
        .filter(entity -> entity.name().equals(wanted))
        .findFirst()
        .orElseThrow(
            () ->
                Problem.invalid(
                    "%s is not an entity. Use one of: %s."
                        .formatted(
                            Ast.quote(name),
                            ALL.stream().map(Entity::name).collect(Collectors.joining(", ")))));
  }

  private static String trusted(String nodeId) {
    return FactSql.lookUp(Sql.of(nodeId), Sql.of("'trusted'")).text();
  }

  private static Field latest(String hash) {
    return flag(LATEST, "(" + hash + " IS NOT DISTINCT FROM node.report_hash)").hidden();
  }

  private static Field reportText(String name, Output output) {
    return collection(
        name, output, "report.text_key", "report.produced_at", "report.numbers", "report.hash");
  }

  /** A limited caller sees the names that its own nodes' facts, catalogs and reports bear. */
  private static Entity names(String entity, String table) {
    String borne =
        """
        (SELECT name FROM @ WHERE
          EXISTS (SELECT FROM node WHERE @.name IN (facts_@, catalog_@) AND $1)
          OR EXISTS (SELECT FROM report WHERE report.@ = @.name AND $2)) AS @"""
            .replace("@", table);
    return Entity.shared(
        entity,
        scope ->
            scope.isAll()
                ? Sql.of(table)
                : Sql.of(borne, scope.admits("node.id"), scope.admits("report.node_id")),
        text("name", table + ".name"));
  }
}
