package flyloft.query;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A small table that can count an entity's rows, if the query uses no more than it answers.
 *
 * @param weight the number of the entity's rows that each of its rows stands for
 */
record Summary(Entity entity, String weight, Set<String> answers) {
  private static final Summary RESOURCES =
      new Summary(
          Entity.onNode(
              "resources",
              "(SELECT * FROM node WHERE catalog_resource_count > 0) AS node",
              Entities.CERTNAME,
              Entities.RESOURCES.field("environment")),
          "node.catalog_resource_count",
          Set.of("certname", "environment"));

  private static final Summary REPORTS =
      new Summary(
          Entity.shared(
              "reports",
              scope -> Sql.of("(SELECT * FROM report_count WHERE reports > 0) AS report"),
              Entities.REPORTS.field("environment"),
              Entities.REPORTS.field("type"),
              Entities.REPORTS.field("status"),
              Entities.REPORTS.field("noop"),
              Entities.REPORTS.field("noop_pending"),
              Field.time("producer_timestamp", "report.day")),
          "report.reports",
          Set.of(
              "environment",
              "type",
              "status",
              "noop",
              "noop_pending",
              Table.byDay("producer_timestamp")));

  // The timestamps stand only for being there or not.
  private static final Summary NODES =
      new Summary(
          Entity.onNode(
              "nodes",
              """
              (SELECT nodes, catalog_environment, CAST(NULL AS timestamptz) AS expired,
                 CASE WHEN NOT active THEN now() END AS deactivated,
                 CASE WHEN has_catalog THEN now() END AS catalog_received_at
               FROM node_count WHERE nodes > 0) AS node""",
              Entities.NODES.field("catalog_environment"),
              Entities.NODES.field("catalog_timestamp")),
          "node.nodes",
          Set.of("catalog_environment", Table.byPresence("catalog_timestamp")));

  /**
   * The counters of reports and nodes cover the whole fleet, so they serve only a caller who may
   * see it.
   */
  static Optional<Summary> of(Table table, NodeScope scope) {
    return (scope.isAll() ? Stream.of(RESOURCES, REPORTS, NODES) : Stream.of(RESOURCES))
        .filter(summary -> summary.entity.is(table.entity()))
        .filter(summary -> summary.answers.containsAll(table.used()))
        .findFirst();
  }
}
