package flyloft.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Client;
import flyloft.http.Failures;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Everything under /pdb/query/v4. */
public final class QueryRoutes {
  private static final Paging BY_NAME =
      new Paging(List.of(new Paging.Order("name", false)), null, null);

  private final Queries queries;

  private final BiFunction<Client, Session, UnaryOperator<Sql>> views;

  /** Everybody gets the redacted copies. */
  public QueryRoutes(Queries queries) {
    this.queries = queries;
    views = (client, session) -> statement -> statement;
  }

  public QueryRoutes(Queries queries, Compilers compilers) {
    this.queries = queries;
    views = compilers::viewOf;
  }

  /**
   * The request's path is as it was sent. Refusals come back as responses. A long answer holds a
   * connection until its body is read to the end or closed, or its time is up.
   */
  public Response handle(Request request, NodeScope scope) {
    return Failures.guard(request, Failures::asText, () -> route(request, scope));
  }

  private Response route(Request request, NodeScope scope) {
    Route route = Route.of(request.path());
    if (!request.method().equals("GET") && !request.method().equals("POST")) {
      throw Problem.invalid("Send a query with GET or POST.");
    }
    Parameters parameters = new Parameters(request, queries.maxSize(), route.parameters());
    SqlCompiler.Context context = queries.context(scope);
    if (parameters.flag("ast_only")) {
      JsonNode ast = queries.ast(parameters.require("query"));
      SqlCompiler.rows(context, Select.ofFrom(ast));
      return Response.json(200, ast);
    }
    return answer(request.client(), route, parameters, context, select(route, parameters, context));
  }

  private Select select(Route route, Parameters parameters, SqlCompiler.Context context) {
    Select select =
        switch (route.kind()) {
          case ROOT -> Select.ofFrom(queries.ast(parameters.require("query"))).hidingInactive(true);
          case ROWS -> rows(route, parameters);
          case ONE -> route.last().select();
          case LOGS -> route.last().select().extracting(List.of(TextNode.valueOf("logs")));
          case METRICS -> route.last().select().extracting(List.of(TextNode.valueOf("metrics")));
          case COUNTS -> counts(route, parameters, context).by(subjects(parameters));
          case AGGREGATE_COUNTS ->
              counts(route, parameters, context)
                  .aggregated(List.of(subjects(parameters).split(",", -1)));
        };
    Entity entity = select.entity();
    if (entity.is(Entities.NODES) && parameters.flag("include_facts_expiration")) {
      select = select.on(Entities.NODES_WITH_EXPIRATION);
    } else if (entity.is(Entities.FACTSETS) && parameters.flag("include_package_inventory")) {
      select = select.on(Entities.FACTSETS_WITH_PACKAGES);
    } else if (entity.is(Entities.FACT_NAMES) && select.columns().isEmpty()) {
      select = select.paged(select.paging().over(BY_NAME));
    }
    Paging paging = parameters.paging();
    return route.kind() == Route.Kind.ONE ? select : select.paged(paging.over(select.paging()));
  }

  private static Select rows(Route route, Parameters parameters) {
    Select select =
        Select.of(route.entity(), parameters.structure("query").stream().toList())
            .where(route.filters())
            .hidingInactive(route.hidesInactive());
    if (Stream.of("distinct_resources", "distinct_start_time", "distinct_end_time")
        .allMatch(name -> parameters.get(name).isEmpty())) {
      return select;
    }
    parameters.require("distinct_resources");
    Sql start = parameters.time("distinct_start_time");
    Sql end = parameters.time("distinct_end_time");
    return parameters.flag("distinct_resources") ? DistinctEvents.of(select, start, end) : select;
  }

  private static EventCounts counts(
      Route route, Parameters parameters, SqlCompiler.Context context) {
    return new EventCounts(
        context,
        rows(route, parameters),
        parameters.choice("count_by", "resource", "certname").equals("certname"),
        parameters.structure("counts_filter").stream().toList());
  }

  private static String subjects(Parameters parameters) {
    return Ast.text(parameters.require("summarize_by"), "summarize_by");
  }

  private Response answer(
      Client client,
      Route route,
      Parameters parameters,
      SqlCompiler.Context context,
      Select select) {
    Statement statement = SqlCompiler.rows(context, select);
    boolean single =
        Set.of(Route.Kind.ONE, Route.Kind.LOGS, Route.Kind.METRICS).contains(route.kind());
    Answer.Shape shape = single ? Answer.Shape.ONE : Answer.Shape.ARRAY;
    boolean explains = parameters.get("explain").isPresent();
    if (explains) {
      parameters.choice("explain", "analyze");
      if (!context.scope().isAll()) {
        throw new Problem(403, "Forbidden: a plan counts all nodes, and you may see only some");
      }
      statement = statement.explained();
    }
    Sql total =
        parameters.flag("include_total") && !single ? SqlCompiler.total(context, select) : null;
    // A single row is its own proof of being known.
    List<Route.Known> parents =
        route.parents().subList(0, route.parents().size() - (single ? 1 : 0));
    List<Sql> checks =
        parents.stream().map(one -> SqlCompiler.total(context, one.select())).toList();

    Session session = queries.open(parameters.timeout());
    UnaryOperator<Sql> view = explains ? sql -> sql : views.apply(client, session);
    for (int place = 0; place < checks.size(); place++) {
      if (session.number(checks.get(place)) == 0) {
        session.close();
        return parents.get(place).notFound();
      }
    }
    Map<String, String> headers = new HashMap<>(Map.of("Content-Type", Json.CONTENT_TYPE));
    if (total != null) {
      headers.put("X-Records", Long.toString(session.number(view.apply(total))));
    }
    Statement seen = statement.reading(view.apply(statement.sql()));
    Answer answer = new Answer(session, seen, shape, parameters.flag("pretty"));
    if (answer.length().equals(Optional.of(0))) {
      return route.last().notFound();
    }
    answer.length().ifPresent(length -> headers.put("Content-Length", length.toString()));
    return new Response(200, headers, answer);
  }
}
