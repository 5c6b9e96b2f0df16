package flyloft.api;

import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.http.Failures;
import flyloft.http.Mount;
import flyloft.http.Params;
import flyloft.http.Problem;
import flyloft.http.RawPath;
import flyloft.http.Request;
import flyloft.http.Response;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Serves another product's routes, in its shapes and under Flyloft's permissions.
 *
 * @param roots the paths to mount
 * @param operations of two that fit a request, the earlier one answers
 * @param identify refuses with 401 or 403, or says who calls
 * @param render words a refusal as that product does
 */
public record Adapter(
    List<String> roots,
    List<Operation> operations,
    Function<Request, Caller> identify,
    Function<Problem, Response> render) {

  /** Its route's path is whole, such as {@code /classifier-api/v1/groups/{id}}. */
  public record Operation(Route route, Function<Admitted, Response> handler) {}

  /** A request whose sender holds the route's permission, with the path's {@code {names}}. */
  public record Admitted(Caller caller, Request request, Map<String, String> names) {
    public String name(String name) {
      return names.getOrDefault(name, "");
    }
  }

  public List<Mount> mounts() {
    return roots.stream().map(root -> new Mount(root, this::handle)).toList();
  }

  /** The request's path is as it was sent. */
  public Response handle(Request request) {
    return Failures.guard(request, render, () -> route(request))
        .withHeader("Cache-Control", "no-store")
        .withHeader("X-Content-Type-Options", "nosniff");
  }

  private Response route(Request request) {
    RawPath.refuseDotSegments(request.path());
    List<String> segments =
        Stream.of(request.path().split("/")).skip(1).map(Params::unescapePath).toList();
    List<Operation> atPath =
        operations.stream().filter(each -> each.route().fits(segments)).toList();
    if (atPath.isEmpty()) {
      throw Problem.notFound("There is no such route");
    }
    for (Operation operation : atPath) {
      Route route = operation.route();
      if (route.method().equals(request.method())) {
        Caller caller =
            route.permission() == Permission.ANYONE
                ? Caller.anonymous(request.client().address())
                : identify.apply(request);
        route.admit(caller);
        return operation.handler().apply(new Admitted(caller, request, route.names(segments)));
      }
    }
    String allowed =
        atPath.stream().map(each -> each.route().method()).collect(Collectors.joining(", "));
    return render
        .apply(new Problem(405, "This route takes " + allowed))
        .withHeader("Allow", allowed);
  }
}
