package flyloft.puppet;

import flyloft.http.Failures;
import flyloft.http.HostFailure;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Gives each request under /puppet to the route that knows it, and the rest to Puppet. */
public final class AgentRouter {
  // Paths are the client's text, so only these may become a metric's label.
  private static final Set<String> HOST_ROUTES =
      Set.of(
          "catalog",
          "compile",
          "environment_classes",
          "environment_modules",
          "environment_transports",
          "environments",
          "facts",
          "file_bucket_file",
          "file_content",
          "file_metadata",
          "file_metadatas",
          "node",
          "plans",
          "report",
          "static_file_content",
          "tasks");

  private final Map<String, AgentRoute> routes = new HashMap<>();
  private final Counter requests;
  private final Counter passedOn;

  public AgentRouter(PrometheusRegistry metrics) {
    requests =
        Counter.builder()
            .name("flyloft_requests")
            .help("Requests under /puppet that auth.conf allowed")
            .labelNames("route")
            .register(metrics);
    passedOn =
        Counter.builder()
            .name("flyloft_passed_on")
            .help("Requests passed on to Puppet, nearly all of which borrow a JRuby")
            .labelNames("route", "reason")
            .register(metrics);
  }

  /** Call before the first request. The name is the path's segment after /puppet/v3. */
  public void add(String method, String name, AgentRoute route) {
    routes.put(method + " " + name, route);
  }

  /** {@code puppet} is the host's handler, which takes the body to use. */
  public Response handle(Request request, Function<InputStream, Response> puppet) {
    String[] parts = request.path().split("/", 5);
    boolean v3 = parts.length > 3 && parts[2].equals("v3");
    String name = v3 && HOST_ROUTES.contains(parts[3]) ? parts[3] : "other";
    requests.labelValues(name).inc();
    Stock stock =
        new Stock() {
          @Override
          public Response passOn(String reason) {
            return passOn(reason, request.body());
          }

          @Override
          public Response passOn(String reason, byte[] body) {
            // JRuby reaches into a bare ByteArrayInputStream by reflection, which the JVM refuses.
            return passOn(reason, new BufferedInputStream(new ByteArrayInputStream(body)));
          }

          private Response passOn(String reason, InputStream body) {
            passedOn.labelValues(name, reason).inc();
            try {
              return puppet.apply(body);
            } catch (Problem ours) {
              throw ours;
            } catch (RuntimeException e) {
              throw new HostFailure(e);
            }
          }
        };
    AgentRoute route = routes.get(request.method() + " " + name);
    if (route == null || parts.length < 5) {
      return Failures.guard(request, Protocol::error, () -> stock.passOn("not-handled"));
    }
    return Failures.guard(request, Protocol::error, () -> route.handle(request, parts[4], stock));
  }
}
