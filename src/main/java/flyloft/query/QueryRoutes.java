package flyloft.query;

import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Failures;
import flyloft.http.Json;
import flyloft.http.Request;
import flyloft.http.Response;

/** Everything under /pdb/query/v4. */
public final class QueryRoutes {
  private final Queries queries;

  public QueryRoutes(Queries queries) {
    this.queries = queries;
  }

  /** The request's path is as it was sent. Refusals come back as responses. */
  public Response handle(Request request, NodeScope scope) {
    TextNode query = TextNode.valueOf(request.params().text("query").orElse(""));
    return Failures.guard(
        request,
        Failures::asText,
        () -> Response.of(200, Json.CONTENT_TYPE, queries.answer(query, scope)));
  }
}
