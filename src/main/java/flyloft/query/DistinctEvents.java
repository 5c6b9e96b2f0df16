package flyloft.query;

/** The events of {@code distinct_resources}: for each property on each node, the last in a span. */
final class DistinctEvents {
  private DistinctEvents() {}

  /** Filters apply to the events that are left, except that one on the latest report goes first. */
  static Select of(Select select, Sql start, Sql end) {
    String inLatest =
        "EXISTS (SELECT FROM node WHERE id = node_id AND node.report_hash = event.report_hash)";
    String reports =
        select.requires(LatestReports.clause(true))
            ? inLatest
            : select.requires(LatestReports.clause(false)) ? "NOT " + inLatest : "true";
    Sql from =
        Sql.of(
            """
            (SELECT * FROM (
              SELECT *, rank() OVER (
                PARTITION BY node_id, resource_type, resource_title, property, name
                ORDER BY timestamp DESC) AS age
              FROM event WHERE timestamp BETWEEN $1 AND $2 AND %s) AS ranked WHERE age = 1) AS event
            """
                .formatted(reports),
            start,
            end);
    Entity events = Entities.EVENTS;
    return select.on(
        new Entity(
            events.name(), scope -> from, events.nodeId(), events.joins(), events.fields(), true));
  }
}
