package flyloft.endpoints;

import static flyloft.access.Permission.DEPLOYS_READ;
import static flyloft.access.Permission.DEPLOYS_RUN;
import static java.lang.Boolean.TRUE;

import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import flyloft.deploy.Change;
import flyloft.deploy.Change.Action;
import flyloft.deploy.Deploy;
import flyloft.deploy.DeploySummary;
import flyloft.deploy.Deploys;
import flyloft.deploy.ServedCode;
import flyloft.http.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /deploys and /code. */
final class DeployEndpoints {
  record DeployOrder(
      @Doc("Each gets the head of its branch.") List<String> environments,
      @Doc("Deploys this earlier commit of the branch instead, given in full.")
          @Nullable String commit) {
    DeployOrder {
      if (commit != null && environments.size() != 1) {
        throw Problem.invalid("'commit' needs exactly one environment");
      }
    }
  }

  private record DeploySearch(
      @Doc("Only those of this environment.") @Nullable String environment) {}

  private record OneDeploy(
      @Doc("The deploy's number.") long id,
      @Doc("Also gives what git and r10k printed on each server.") @Nullable Boolean output) {}

  private record OneEnvironment(@Doc("The environment's name.") String environment) {}

  private DeployEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("POST /deploys", DEPLOYS_RUN, "Deploys environments to every server.")
            .applyingLimits()
            .command("deploy run ENVIRONMENTS")
            .creates(DeployOrder.class, Deploy.class, DeployEndpoints::start),
        Route.of(
                "POST /deploys/all",
                DEPLOYS_RUN,
                "Deploys every branch, and removes the environments of those that are gone.")
            .command("deploy all")
            .creates(
                Nothing.class,
                Deploy.class,
                (services, call, in) -> start(services, call, Change.EVERYTHING)),
        Route.of("GET /deploys", DEPLOYS_READ, "Lists deploys, the newest first.")
            .command("deploy list")
            .lists(DeploySearch.class, DeploySummary.class, DeployEndpoints::list),
        Route.of("GET /deploys/{id}", DEPLOYS_READ, "Shows a deploy, with each server's part.")
            .command("deploy show ID")
            .answers(
                OneDeploy.class,
                Deploy.class,
                (services, call, in) ->
                    TRUE.equals(in.output)
                        ? services.deploys().withOutput(in.id)
                        : services.deploys().get(in.id)),
        Route.of("GET /code", DEPLOYS_READ, "Lists each environment's commit on each server.")
            .command("deploy status")
            .lists(Nothing.class, ServedCode.class, (services, call, in) -> served(services, call)),
        Route.of("DELETE /code/{environment}", DEPLOYS_RUN, "Removes a deployed environment.")
            .applyingLimits()
            .command("deploy remove ENVIRONMENT")
            .answers(
                OneEnvironment.class,
                Deploy.class,
                (services, call, in) ->
                    start(services, call, new Change(in.environment, Action.REMOVE, null))));
  }

  private static Deploy start(Services services, Call call, DeployOrder in) {
    Action action = in.commit == null ? Action.HEAD : Action.COMMIT;
    return services
        .deploys()
        .start(
            call.caller(),
            in.environments.stream().map(name -> new Change(name, action, in.commit)).toList());
  }

  private static Deploy start(Services services, Call call, Change change) {
    return services.deploys().start(call.caller(), List.of(change));
  }

  private static Page<DeploySummary> list(Services services, Call call, DeploySearch in) {
    long before = call.paging().after(Long::parseLong, Long.MAX_VALUE);
    Deploys.Filter filter = new Deploys.Filter(in.environment, null);
    return call.paging()
        .page(services.deploys().list(filter, before, call.paging().rows()), DeploySummary::id);
  }

  private static Page<ServedCode> served(Services services, Call call) {
    return call.paging()
        .page(
            services.deploys().served(call.paging().after(), call.paging().rows()),
            code -> code.environment() + " " + code.server());
  }
}
