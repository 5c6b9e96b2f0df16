package flyloft.query;

import flyloft.http.Problem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The fields on which an implicit subquery joins two entities. */
record Relationship(List<String> outer, List<String> inner) {
  private static final Map<String, Relationship> BY_PAIR = new HashMap<>();

  static {
    both("facts", "fact_contents", List.of("certname", "name"), List.of("certname", "name"));
    both("reports", "events", List.of("hash"), List.of("report"));
    for (String entity :
        List.of(
            "catalogs", "events", "fact_contents", "facts", "factsets", "reports", "resources")) {
      both(entity, "environments", List.of("environment"), List.of("name"));
    }
    for (String entity : List.of("catalogs", "factsets", "reports")) {
      both(entity, "producers", List.of("producer"), List.of("name"));
    }
    one("environments", "inventory", List.of("name"), List.of("environment"));
    one("fact_paths", "facts", List.of("name"), List.of("name"));
    one("fact_paths", "fact_contents", List.of("path"), List.of("path"));
  }

  static Relationship between(Entity outer, Entity inner) {
    Relationship special = BY_PAIR.get(outer.name() + " " + inner.name());
    if (special != null) {
      return special;
    }
    boolean byNode = outer.nodeId() != null && inner.nodeId() != null;
    if (!byNode
        || (outer.is(Entities.RESOURCES)
            && !inner.is(Entities.NODES)
            && !inner.is(Entities.CATALOGS))) {
      throw Problem.invalid(
          "There is no implicit subquery from %s to %s. Name the fields to compare, with 'in'."
              .formatted(outer.name(), inner.name()));
    }
    return new Relationship(List.of("certname"), List.of("certname"));
  }

  private static void both(String one, String other, List<String> ones, List<String> others) {
    one(one, other, ones, others);
    one(other, one, others, ones);
  }

  private static void one(String from, String to, List<String> outer, List<String> inner) {
    BY_PAIR.put(from + " " + to, new Relationship(outer, inner));
  }
}
