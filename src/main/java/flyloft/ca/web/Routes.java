package flyloft.ca.web;

import flyloft.ca.authority.Authorities;
import flyloft.ca.authority.Space;
import flyloft.ca.x509.Names;
import flyloft.http.Failures;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the route for a request that auth.conf has allowed. Those of {@code /puppet-ca/v1} are for
 * agents, and the same ones under {@code /puppet-ca/v1/spaces/SPACE} for any other space.
 */
public final class Routes {
  static final String ANY_METHOD = "*";

  private static final Pattern PATH =
      Pattern.compile(
          "/puppet-ca/v1(?:/spaces/(" + Space.NAME_PATTERN + "))?/(sign/all|[a-z_]+)(?:(/)(.*))?");
  private static final Pattern NAME =
      Pattern.compile("[^/\\p{Cntrl}]{1," + 4 * Names.MAX_LENGTH + "}");

  private final Authorities authorities;
  private final RateLimit limit;
  private final OcspRoute ocsp;
  private final Map<String, Function<Call, Response>> routes = new HashMap<>();

  public Routes(Authorities authorities, RateLimit limit, OcspRoute ocsp) {
    this.authorities = authorities;
    this.limit = limit;
    this.ocsp = ocsp;
  }

  /** A route that ends in a slash takes a name. */
  void add(String method, String route, Function<Call, Response> handler) {
    routes.put(method + " " + route, handler);
  }

  public Response handle(Request request) {
    Response response = Failures.guard(request, Failures::asText, () -> route(request));
    return isBodiless(response) ? avoidingStall(request, response) : response;
  }

  private Response route(Request request) {
    // Some agents ask for the bundle in every run, and it comes from memory.
    if (!request.client().authenticated()
        && !request.path().equals("/puppet-ca/v1/certificate/ca")) {
      limit.admit(request.client().address());
    }
    Matcher path = PATH.matcher(request.path());
    if (!path.matches() || Space.AGENTS.equals(path.group(1))) {
      throw notFound();
    }
    String name = path.group(4) == null ? "" : path.group(4);
    if (path.group(2).equals("ocsp") && path.group(1) == null) {
      return ocsp.handle(request, name);
    }
    String route = path.group(2) + (path.group(3) == null ? "" : "/");
    if (route.equals("certificate_statuses/") && name.isEmpty()) {
      throw Problem.invalid("Missing URL Segment");
    }
    Function<Call, Response> handler =
        routes.getOrDefault(request.method() + " " + route, routes.get(ANY_METHOD + " " + route));
    if (handler == null || (route.endsWith("/") && !isName(name))) {
      throw notFound();
    }
    Space space = authorities.current().space(path.group(1) == null ? Space.AGENTS : path.group(1));
    return handler.apply(new Call(request, space, name));
  }

  /** Looser than a certname, as an import may have brought any name that a file can have. */
  public static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  static Problem notFound() {
    return Problem.notFound("Not Found");
  }

  private static boolean isBodiless(Response response) {
    return response.headers().isEmpty() || "0".equals(response.headers().get("Content-Length"));
  }

  // Jetty sends TLS 1.3's session ticket after its first answer. When that has no body, Ruby takes
  // the ticket for the start of more, and waits 30 seconds before its next request.
  private static Response avoidingStall(Request request, Response response) {
    return request.header("user-agent").matches("(?s).*(Ruby|Puppet).*")
        ? response.withHeader("Connection", "close")
        : response;
  }
}
