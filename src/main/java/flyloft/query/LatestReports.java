package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where a query wants only the latest reports or their events, each node's row leads to them. */
final class LatestReports {
  // OFFSET keeps Postgres from reading every day's rows, which it takes to be the cheaper way.
  private static final String FROM =
      """
      node CROSS JOIN LATERAL (
        SELECT * FROM %1$s WHERE %2$s = node.report_hash AND produced_at = node.report_produced_at
        OFFSET 0) AS %1$s""";
  private static final Entity REPORTS = fromNodes(Entities.REPORTS, "report", "hash");
  private static final Entity EVENTS = fromNodes(Entities.EVENTS, "event", "report_hash");

  private LatestReports() {}

  static JsonNode clause(boolean wanted) {
    return Ast.of("=", Entities.LATEST, BooleanNode.valueOf(wanted));
  }

  /** The query's entity, less rows that its filter would drop. */
  static Entity narrow(Select select) {
    Entity entity = select.entity();
    if (!select.requires(clause(true))) {
      return entity;
    }
    return entity.equals(Entities.REPORTS)
        ? REPORTS
        : entity.equals(Entities.EVENTS) ? EVENTS : entity;
  }

  private static Entity fromNodes(Entity entity, String table, String hash) {
    Map<String, String> joins = new HashMap<>(entity.joins());
    joins.remove("node");
    List<Field> fields = new ArrayList<>(entity.fields());
    fields.set(
        fields.indexOf(entity.field(Entities.LATEST)),
        Field.flag(Entities.LATEST, "true").hidden());
    Sql from = Sql.of(FROM.formatted(table, hash));
    return new Entity(entity.name(), scope -> from, "node.id", joins, fields, false);
  }
}
