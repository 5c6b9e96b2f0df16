package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;

/** The events of {@code distinct_resources}: for each property on each node, the last in a span. */
final class DistinctEvents {
  private DistinctEvents() {}

  static JsonNode latest(boolean wanted) {
    return Ast.of("=", Entities.LATEST, BooleanNode.valueOf(wanted));
  }

  /** Filters apply to the events that are left, except that one on the latest report goes first. */
  static Select of(Select select, Sql start, Sql end) {
    String inLatest =
        "EXISTS (SELECT FROM node WHERE id = node_id AND node.report_hash = event.report_hash)";
    String reports =
        select.requires(latest(true))
            ? inLatest
            : select.requires(latest(false)) ? "NOT " + inLatest : "true";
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
