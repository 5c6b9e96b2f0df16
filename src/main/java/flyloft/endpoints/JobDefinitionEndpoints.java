package flyloft.endpoints;

import static flyloft.access.Permission.JOBS_DEFINE;
import static flyloft.access.Permission.JOBS_READ;
import static java.util.Objects.requireNonNullElse;

import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import flyloft.jobs.Definitions;
import flyloft.jobs.JobDefinition;
import flyloft.jobs.JobParameter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** /job-definitions */
final class JobDefinitionEndpoints {
  static final String NAME = "The definition's name.";

  private record Named(@Doc(NAME) String name) {}

  private record Wanted(
      @Doc(NAME) String name,
      @Doc("A fixed command, a Puppet run or a task.") JobDefinition.Kind kind,
      @Doc("What it is for.") @Nullable String description,
      @Doc("A program's full path, then its arguments. {{name}} is a parameter.")
          @Nullable List<String> command,
      @Doc("The task, as module::name.") @Nullable String task,
      @Doc("Where the task is. The default is production.") @Nullable String taskEnvironment,
      @Doc("The account that it runs as.") String user,
      @Doc("In seconds. The default is an hour.") @Nullable Integer timeLimit,
      @Doc("What each parameter may hold, by name.") @Nullable Map<String, JobParameter> parameters,
      @Doc("Likewise, for environment variables.") @Nullable Map<String, JobParameter> variables) {

    JobDefinition at(long version) {
      return new JobDefinition(
          name,
          requireNonNullElse(description, ""),
          kind,
          command,
          task,
          taskEnvironment,
          user,
          requireNonNullElse(timeLimit, 3600),
          requireNonNullElse(parameters, Map.of()),
          requireNonNullElse(variables, Map.of()),
          version);
    }
  }

  private JobDefinitionEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /job-definitions", JOBS_READ, "Lists the definitions.")
            .applyingLimits()
            .command("job definition list")
            .lists(
                Nothing.class, JobDefinition.class, (services, call, in) -> list(services, call)),
        Route.of("GET /job-definitions/{name}", JOBS_READ, "Shows a definition.")
            .applyingLimits()
            .command("job definition show NAME")
            .answers(
                Named.class,
                JobDefinition.class,
                (services, call, in) -> of(services).get(call.caller(), in.name)),
        Route.of("PUT /job-definitions/{name}", JOBS_DEFINE, "Makes or replaces a definition.")
            .command("job definition set NAME")
            .answers(
                Wanted.class,
                JobDefinition.class,
                (services, call, in) ->
                    of(services).put(call.actor(), in.name, in::at, call.precondition())),
        Route.of("DELETE /job-definitions/{name}", JOBS_DEFINE, "Removes a definition.")
            .command("job definition remove NAME")
            .does(
                Named.class,
                (services, call, in) ->
                    of(services).remove(call.actor(), in.name, call.precondition())));
  }

  private static Definitions of(Services services) {
    return new Definitions(services.database());
  }

  private static Page<JobDefinition> list(Services services, Call call) {
    Paging paging = call.paging();
    return paging.page(
        of(services).list(call.caller(), paging.after(), paging.rows()), JobDefinition::name);
  }
}
