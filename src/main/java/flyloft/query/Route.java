package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Params;
import flyloft.http.Problem;
import flyloft.http.Response;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a path under /pdb/query/v4 asks for.
 *
 * @param filters what the path adds to the query
 * @param parents what must be known for the path to lead anywhere, from the outermost in
 */
record Route(
    Kind kind, Entity entity, List<JsonNode> filters, List<Known> parents, boolean hidesInactive) {
  private static final String ROOT_PATH = "/pdb/query/v4";

  private static final Set<String> COMMON =
      Set.of(
          "explain",
          "include_facts_expiration",
          "include_package_inventory",
          "optimize_drop_unused_joins",
          "origin",
          "pretty",
          "query",
          "timeout");
  private static final Set<String> PAGING = Set.of("include_total", "limit", "offset", "order_by");
  private static final Set<String> DISTINCT =
      Set.of("distinct_end_time", "distinct_resources", "distinct_start_time");
  private static final Set<String> COUNTING = Set.of("count_by", "counts_filter", "summarize_by");

  /** Their routes show inactive nodes. So do those of entities that belong to no one node. */
  private static final Set<String> SHOW_INACTIVE = Set.of("catalogs", "events", "reports");

  /** The entities under one row of another. */
  private static final Map<String, Set<String>> CHILDREN =
      Map.of(
          "catalogs", Set.of("edges", "resources"),
          "environments", Set.of("events", "facts", "reports", "resources"),
          "factsets", Set.of(),
          "nodes", Set.of("facts", "resources"),
          "producers", Set.of("catalogs", "factsets", "reports"),
          "reports", Set.of("events"));

  /** What the answer is. */
  enum Kind {
    ROOT,
    ROWS,
    /** The last of the parents itself. */
    ONE,
    LOGS,
    METRICS,
    COUNTS,
    AGGREGATE_COUNTS
  }

  /** One row of an entity, named in a path. */
  record Known(Entity entity, String field, String name) {
    JsonNode filter() {
      return Ast.of("=", field, name);
    }

    Select select() {
      Select select = Select.all(entity).where(List.of(filter()));
      return entity.is(Entities.REPORTS) ? select.on(Entities.REPORT_TEXTS) : select;
    }

    Response notFound() {
      String kind = entity.name().substring(0, entity.name().length() - 1);
      return Response.json(
          404, Map.of("error", "No information is known about " + kind + " " + name));
    }
  }

  /** The path is split before it is decoded, as titles and values hold slashes. */
  static Route of(String rawPath) {
    if (!(rawPath + "/").startsWith(ROOT_PATH + "/")) {
      throw unknown();
    }
    List<String> path =
        Pattern.compile("/")
            .splitAsStream(rawPath.substring(ROOT_PATH.length()))
            .filter(segment -> !segment.isEmpty())
            .map(Params::unescapePath)
            .toList();
    Route top = new Route(Kind.ROOT, Entities.EVENTS, List.of(), List.of(), false);
    return switch (path.size() == 1 ? path.get(0) : "") {
      case "event-counts" -> top.as(Kind.COUNTS);
      case "aggregate-event-counts" -> top.as(Kind.AGGREGATE_COUNTS);
      default -> path.isEmpty() ? top : top.into(path);
    };
  }

  private Route into(List<String> path) {
    Entity next =
        Entities.ALL.stream()
            .filter(known -> known.name().replace('_', '-').equals(path.get(0)))
            .findFirst()
            .orElseThrow(Route::unknown);
    Route rows = new Route(Kind.ROWS, next, filters, parents, !SHOW_INACTIVE.contains(next.name()));
    List<String> rest = path.subList(1, path.size());
    if (rest.isEmpty()) {
      return rows;
    }
    return switch (next.name()) {
      case "facts" -> rows.narrowed(List.of("name", "value"), rest);
      case "resources" -> rows.narrowed(List.of("type", "title"), rest);
      case "package_inventory" -> rows.narrowed(List.of("certname"), rest).as(Kind.ROWS);
      case "catalogs", "factsets", "nodes" -> rows.under("certname", "certname", rest);
      case "environments" -> rows.under("name", "environment", rest);
      case "producers" -> rows.under("name", "producer", rest);
      case "reports" -> rows.under("hash", "report", rest);
      default -> throw unknown();
    };
  }

  private Route narrowed(List<String> fields, List<String> values) {
    if (values.size() > fields.size()) {
      throw unknown();
    }
    List<JsonNode> more = new ArrayList<>(filters);
    for (int place = 0; place < values.size(); place++) {
      more.add(Ast.of("=", fields.get(place), values.get(place)));
    }
    return new Route(kind, entity, more, parents, hidesInactive);
  }

  /** {@code field} names one of this entity's rows, and its children know it by {@code link}. */
  private Route under(String field, String link, List<String> path) {
    List<Known> more = new ArrayList<>(parents);
    more.add(new Known(entity, field, path.get(0)));
    Route one = new Route(Kind.ONE, entity, filters, more, false);
    Route linked = one.narrowed(List.of(link), path.subList(0, 1));
    List<String> rest = path.subList(1, path.size());
    if (!rest.isEmpty() && CHILDREN.getOrDefault(entity.name(), Set.of()).contains(rest.get(0))) {
      return linked.into(rest);
    }
    return switch (entity.name() + rest) {
      case "factsets[facts]" -> linked.as(Kind.ROWS);
      case "reports[logs]" -> one.as(Kind.LOGS);
      case "reports[metrics]" -> one.as(Kind.METRICS);
      default -> {
        if (!rest.isEmpty() || entity.is(Entities.REPORTS)) {
          throw unknown();
        }
        yield one;
      }
    };
  }

  /** With inactive nodes shown. */
  private Route as(Kind other) {
    return new Route(other, entity, filters, parents, false);
  }

  private static Problem unknown() {
    return Problem.notFound("There is no such route under " + ROOT_PATH + ".");
  }

  Known last() {
    return parents.get(parents.size() - 1);
  }

  Set<String> parameters() {
    Set<String> names = new HashSet<>(COMMON);
    if (kind != Kind.AGGREGATE_COUNTS && kind != Kind.LOGS && kind != Kind.METRICS) {
      names.addAll(PAGING);
    }
    if (kind == Kind.ROOT) {
      names.add("ast_only");
    } else if (entity.is(Entities.EVENTS)) {
      names.addAll(DISTINCT);
    }
    if (kind == Kind.COUNTS || kind == Kind.AGGREGATE_COUNTS) {
      names.addAll(COUNTING);
    }
    return names;
  }
}
