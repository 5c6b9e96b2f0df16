package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one query, with its subqueries, into SQL. It is used once. */
final class SqlCompiler {
  static final int MAX_TESTS = 20_000;
  static final int MAX_SUBQUERIES = 500;
  static final JsonNode COUNT = Ast.of("function", "count");

  private static final JsonNode AGENT_REPORTS = Ast.of("=", "type", "agent");

  /**
   * What holds for all of a caller's query.
   *
   * @param nodePurgeTtl zero for never
   * @param settled whether equal data must give equal bytes
   */
  record Context(NodeScope scope, Duration nodePurgeTtl, boolean settled) {}

  private final Context context;
  private int tests;
  private int subqueries;
  private boolean nodeStateNamed;

  SqlCompiler(Context context) {
    this.context = context;
  }

  static Statement rows(Context context, Select select) {
    Page page = best(context, select);
    if (context.settled()) {
      page.settleOrder();
    }
    return Statement.of(page);
  }

  /** The number of rows before paging. */
  static Sql total(Context context, Select select) {
    Select unpaged = select.paged(Paging.NONE);
    Page page = best(context, unpaged);
    if (!page.isGrouped()) {
      return Statement.of(best(context, unpaged.extracting(List.of(COUNT)))).sql();
    }
    return Sql.of("SELECT count(*) FROM ($1) AS answer", Statement.of(page).sql());
  }

  private static Page best(Context context, Select select) {
    Page page = new SqlCompiler(context).page(select, 1);
    return Summary.of(page.table(), context.scope())
        .filter(summary -> page.onlyCounts())
        .map(
            summary ->
                new SqlCompiler(context).page(select.on(summary.entity()), 1, summary.weight()))
        .orElse(page);
  }

  Page page(Select select, int depth) {
    return page(select, depth, null);
  }

  private Page page(Select select, int depth, @Nullable String weight) {
    Table table = table(select);
    Page page = new Page(table, context.scope(), conditions(table, select, depth), select, weight);
    if (context.settled() && select.paging().dropsRows()) {
      page.settleOrder();
    }
    return page;
  }

  static Table table(Select select) {
    boolean contents = select.entity().is(Entities.FACT_CONTENTS);
    return new Table(contents ? NamedPaths.narrow(select) : LatestReports.narrow(select));
  }

  /** The query's filters, and those that hold unless it says otherwise. */
  List<Sql> conditions(Table table, Select select, int depth) {
    Filters filters = new Filters(this, table);
    List<Sql> conditions = new ArrayList<>();
    Consumer<JsonNode> require =
        filter ->
            Optional.ofNullable(filters.compile(filter, depth, true)).ifPresent(conditions::add);
    select.filters().forEach(require);
    if (table.entity().is(Entities.REPORTS) && !table.used().contains("type")) {
      require.accept(AGENT_REPORTS);
    }
    if (select.hidesInactive() && !nodeStateNamed) {
      conditions.add(filters.active());
    }
    return conditions;
  }

  Duration nodePurgeTtl() {
    return context.nodePurgeTtl();
  }

  void noteNodeState() {
    nodeStateNamed = true;
  }

  void countTest() {
    if (++tests > MAX_TESTS) {
      throw Problem.invalid(
          "The query has more than " + MAX_TESTS + " comparisons. Give a list of values to 'in'.");
    }
  }

  void countSubquery() {
    if (++subqueries > MAX_SUBQUERIES) {
      throw Problem.invalid("The query has more than " + MAX_SUBQUERIES + " subqueries.");
    }
  }
}
