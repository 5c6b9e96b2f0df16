package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One SELECT that filters, groups, sorts and pages. It carries only what its reader asks for, under
 * the alias {@code page}, so that wide values are fetched for the rows of the page alone.
 */
final class Page {
  static final int MAX_COLUMNS = 500;

  private final Table table;
  private final NodeScope scope;
  private final List<Sql> conditions;
  private final Paging paging;
  private final List<Column> columns = new ArrayList<>();
  private final List<Column> groups = new ArrayList<>();
  private final Map<Sql, Integer> carried = new LinkedHashMap<>();
  private final Set<Integer> groupBy = new LinkedHashSet<>();
  private final List<String> orderBy = new ArrayList<>();
  private final boolean grouped;
  private boolean settled;

  /** {@code weight}, if any, is the number of rows that each of the table's rows stands for. */
  Page(Table table, NodeScope scope, List<Sql> conditions, Select select, @Nullable String weight) {
    this.table = table;
    this.scope = scope;
    this.conditions = conditions;
    paging = select.paging();
    if (select.columns().size() + select.groups().size() + paging.order().size() > MAX_COLUMNS) {
      throw Problem.invalid(
          "A query may extract, group and order by " + MAX_COLUMNS + " fields in all.");
    }
    if (select.columns().isEmpty()) {
      table.entity().fields().stream()
          .filter(Field::shown)
          .forEach(field -> columns.add(Column.named(table, field.name())));
    }
    select.columns().forEach(column -> columns.add(extracted(column, weight)));
    select.groups().forEach(group -> groups.add(grouping(group)));
    grouped = !groups.isEmpty() || columns.stream().anyMatch(Column::aggregate);
    if (grouped) {
      groups.forEach(group -> groupBy.add(place(group.sql())));
      columns.replaceAll(this::inGroup);
    }
    paging.order().forEach(order -> sortBy(order, select));
  }

  private Column extracted(JsonNode given, @Nullable String weight) {
    if (table.entity().find(given.asText()).filter(field -> !field.shown()).isPresent()) {
      throw Problem.invalid(Ast.quote(given.asText()) + " can be filtered on, but not extracted.");
    }
    Column column = Column.of(table, given);
    return weight != null && column.aggregate()
        ? Column.computed(
            "count", Type.NUMBER, Sql.of("coalesce(sum(" + weight + "), 0)"), true, "")
        : column;
  }

  /** A function that is extracted may be named alone. */
  private Column grouping(JsonNode given) {
    boolean bare = Ast.operator(given).equals("function") && given.size() == 2;
    String key = (bare ? given.get(1) : given).asText();
    Column group = extractedAs(key).orElseGet(() -> Column.of(table, given)).byValue();
    if (group.aggregate()) {
      throw Problem.invalid(group.key() + "() sums up a group, so it cannot define one.");
    }
    return group;
  }

  private Optional<Column> extractedAs(String key) {
    return columns.stream().filter(column -> column.key().equals(key)).findFirst();
  }

  private Column inGroup(Column column) {
    if (column.aggregate()) {
      return column;
    }
    if (groups.stream()
        .noneMatch(g -> g.sql().equals(column.sql()) || g.key().equals(column.argument()))) {
      throw Problem.invalid(
          Ast.quote(column.key()) + " differs within a group. Group by it, or leave it out.");
    }
    groupBy.add(place(column.sql()));
    return column.byValue();
  }

  private void sortBy(Paging.Order order, Select select) {
    Column column =
        Stream.concat(columns.stream(), groups.stream())
            .filter(known -> known.key().equals(order.key()))
            .findFirst()
            .orElseGet(() -> Column.named(table, order.key()))
            .byValue();
    Sql key = grouped ? inGroup(column).sql() : column.sql();
    // PuppetDB sorts paths and the values of events as text.
    if (column.type() == Type.PATH) {
      key = table.entity().is(Entities.FACT_PATHS) ? FactSql.joined(key) : FactSql.steps(key);
    } else if (column.type() == Type.JSON && table.entity().is(Entities.EVENTS)) {
      key = Sql.of("CAST($1 AS text)", key);
    } else if (column.type() == Type.TIME && select.isOfOneNode()) {
      // Else Postgres may search the whole fleet's rows, in the index's order, for this node's.
      key = Sql.of("$1 + interval '0'", key);
    }
    if (grouped && !column.aggregate()) {
      groupBy.add(place(key));
    }
    orderBy.add(place(key) + (order.descending() ? " DESC" : ""));
  }

  Table table() {
    return table;
  }

  List<Column> columns() {
    return columns;
  }

  boolean isGrouped() {
    return grouped;
  }

  /** Whether it is {@code count()} alone, or that for each group. */
  boolean onlyCounts() {
    return grouped && columns.stream().allMatch(c -> !c.aggregate() || c.argument().isEmpty());
  }

  /** Breaks all ties, by whatever is carried. */
  void settleOrder() {
    settled = true;
  }

  /** The name by which the page's reader gets this value. */
  Sql carry(Sql value) {
    return Sql.of("page.c" + place(value));
  }

  // Clauses name a value by its place, as Postgres cannot tell that two parameters are equal.
  private int place(Sql value) {
    return carried.computeIfAbsent(value, unused -> carried.size() + 1);
  }

  Sql sql() {
    List<Sql> list = new ArrayList<>();
    carried.forEach((value, place) -> list.add(Sql.of("$1 AS c" + place, value)));
    List<String> order = new ArrayList<>(orderBy);
    if (settled) {
      carried.values().forEach(place -> order.add(place.toString()));
    }
    return Sql.of(
        "SELECT $1 $2"
            + clause(" GROUP BY ", groupBy)
            + clause(" ORDER BY ", order)
            + (paging.limit() == null ? "" : " LIMIT " + paging.limit())
            + (paging.offset() == null ? "" : " OFFSET " + paging.offset()),
        Sql.join(", ", list),
        table.rows(scope, conditions));
  }

  private static String clause(String keyword, Collection<?> parts) {
    return parts.isEmpty()
        ? ""
        : parts.stream().map(Object::toString).collect(Collectors.joining(", ", keyword, ""));
  }
}
