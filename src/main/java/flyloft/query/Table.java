package flyloft.query;

import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** An entity in one SELECT. It notes what the query uses, and joins only the tables for that. */
final class Table {
  private final Entity entity;
  private final Set<String> used = new HashSet<>();
  private final Set<String> joined = new TreeSet<>();

  Table(Entity entity) {
    this.entity = entity;
  }

  /** What {@link #used} holds for a timestamp that is only compared with midnight in UTC. */
  static String byDay(String field) {
    return field + " by day";
  }

  /** The same for a timestamp that is only tested for null. */
  static String byPresence(String field) {
    return field + " by presence";
  }

  Entity entity() {
    return entity;
  }

  /** The names of the fields asked for so far. */
  Set<String> used() {
    return used;
  }

  Field field(String name) {
    Field field = entity.field(name);
    used.add(name);
    return field;
  }

  Field fieldByDay(String name) {
    used.add(byDay(name));
    return entity.field(name);
  }

  Field fieldByPresence(String name) {
    used.add(byPresence(name));
    return entity.field(name);
  }

  Sql nodeId() {
    String id = entity.nodeId();
    if (id == null) {
      throw Problem.invalid("The rows of " + entity.name() + " belong to no one node.");
    }
    used.add("certname");
    return Sql.of(id);
  }

  /** The engine's own SQL over the entity's tables. */
  Sql sql(String expression) {
    for (String table : entity.joins().keySet()) {
      if (expression.replace("_" + table + ".", "").contains(table + ".")) {
        joined.add(table);
      }
    }
    return Sql.of(expression);
  }

  /** The FROM and WHERE clauses. Every read of an entity passes here, and so through the scope. */
  Sql rows(NodeScope scope, List<Sql> conditions) {
    List<Sql> all = new ArrayList<>(conditions);
    String id = entity.nodeId();
    if (id != null && !scope.isAll()) {
      all.add(scope.admits(id));
    }
    String joins = joined.stream().map(entity.joins()::get).collect(Collectors.joining(" "));
    return Sql.of("FROM $1 " + joins + " WHERE $2", entity.from().apply(scope), Sql.all(all));
  }
}
