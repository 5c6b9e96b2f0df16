package flyloft.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Caller;
import flyloft.access.Callers;
import flyloft.access.Permission;
import flyloft.api.Endpoint.Shape;
import flyloft.api.Paging.Page;
import flyloft.http.Failures;
import flyloft.http.Json;
import flyloft.http.Params;
import flyloft.http.Precondition;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.http.Versioned;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Serves a table of endpoints over HTTP. A body is read only once its sender is admitted.
 *
 * @param identify refuses with 401, or says who calls
 */
public record Api<S>(
    List<Endpoint<S>> endpoints, S services, Function<Request, Caller> identify, int maxBodySize) {
  public static final String ROOT = "/flyloft/api/v1";

  /** The request's path is as it was sent, since a name in it may hold an escaped slash. */
  public Response handle(Request request) {
    return Failures.guard(request, ProblemDetails::render, () -> route(request))
        .withHeader("Cache-Control", "no-store")
        .withHeader("X-Content-Type-Options", "nosniff");
  }

  private Response route(Request request) {
    List<String> segments = segments(request.path());
    List<Endpoint<S>> atPath =
        endpoints.stream().filter(each -> each.route().fits(segments)).toList();
    if (atPath.isEmpty()) {
      throw Problem.notFound("There is no such route. " + ROOT + "/openapi.json lists them");
    }
    for (Endpoint<S> endpoint : atPath) {
      if (endpoint.route().method().equals(request.method())) {
        return answer(endpoint, request, segments);
      }
    }
    String allowed =
        atPath.stream().map(each -> each.route().method()).collect(Collectors.joining(", "));
    return ProblemDetails.render(new Problem(405, "This route takes " + allowed))
        .withHeader("Allow", allowed);
  }

  private static List<String> segments(String path) {
    if (!path.startsWith(ROOT + "/")) {
      return List.of();
    }
    return Stream.of(path.substring(ROOT.length() + 1).split("/"))
        .map(Params::unescapePath)
        .toList();
  }

  private Response answer(Endpoint<S> endpoint, Request request, List<String> segments) {
    Caller caller = callerOf(endpoint.route(), request);
    endpoint.route().admit(caller);
    Precondition precondition = new Precondition(request.header("if-match"));
    if (endpoint.isVersioned()
        && request.method().equals("PATCH")
        && precondition.header().isBlank()) {
      throw new Problem(428, "Send If-Match with the ETag that you read, or * to overwrite");
    }
    Inputs inputs = new Inputs(endpoint, request, maxBodySize);
    List<String> fields = endpoint.fields(inputs.fields());
    Call call = new Call(caller, inputs.paging(), precondition, request.headers());
    Object result = endpoint.run(services, call, inputs.json(segments));
    return switch (endpoint.shape()) {
      case RAW -> (Response) result;
      case NONE -> Response.empty(204);
      case LIST -> page((Page<?>) result, fields);
      case ONE, CREATED -> {
        Response response =
            Response.json(
                endpoint.shape() == Shape.ONE ? 200 : 201, Endpoint.render(result, fields));
        yield result instanceof Versioned versioned
            ? response.withHeader("ETag", Precondition.etag(versioned))
            : response;
      }
    };
  }

  private Caller callerOf(Route route, Request request) {
    if (route.permission() == Permission.ANYONE) {
      return Caller.anonymous(request.client().address());
    }
    // A browser shows its client certificate on behalf of any page.
    if (!Callers.hasToken(request) && !request.header("origin").isEmpty()) {
      throw new Problem(401, "A request from a web page needs a token");
    }
    return identify.apply(request);
  }

  private static Response page(Page<?> page, List<String> fields) {
    ObjectNode body = Json.MAPPER.createObjectNode();
    body.putArray("items")
        .addAll(page.items().stream().map(item -> Endpoint.render(item, fields)).toList());
    return Response.json(200, body.put("next", page.next()));
  }
}
