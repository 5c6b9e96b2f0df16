package flyloft.adapters.deploy;

import static flyloft.access.Permission.ANYONE;

import flyloft.access.Caller;
import flyloft.api.Adapter;
import flyloft.api.Route;
import flyloft.deploy.Deployer;
import flyloft.http.Response;
import java.util.List;

/** /healthz and /readyz. Anyone may read them, so they name checks and nothing else. */
public record Health(Deployer deployer) {
  private record Readiness(boolean ready, List<String> failing) {}

  public Adapter adapter(String root) {
    return new Adapter(
        List.of(root + "/healthz", root + "/readyz"),
        List.of(
            Route.of("GET " + root + "/healthz", ANYONE, "Says that the server answers.")
                .adapts(call -> Response.text(200, "ok")),
            Route.of("GET " + root + "/readyz", ANYONE, "Says whether it is fit for work.")
                .adapts(call -> readiness())),
        request -> Caller.anonymous(request.client().address()),
        DeployApi::render);
  }

  private Response readiness() {
    List<String> failing = deployer.failing();
    return Response.json(failing.isEmpty() ? 200 : 503, new Readiness(failing.isEmpty(), failing));
  }
}
