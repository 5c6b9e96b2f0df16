package flyloft.endpoints;

import static flyloft.access.Permission.JOBS_READ;
import static flyloft.access.Permission.JOBS_RUN;
import static flyloft.endpoints.JobOrders.jobs;
import static java.util.Objects.requireNonNullElse;

import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import flyloft.endpoints.JobOrders.JobOrder;
import flyloft.http.Problem;
import flyloft.http.Response;
import flyloft.jobs.AgentStore;
import flyloft.jobs.AgentStore.JobAgent;
import flyloft.jobs.History;
import flyloft.jobs.Job;
import flyloft.jobs.JobEvent;
import flyloft.jobs.JobRun;
import flyloft.jobs.JobSchedule;
import flyloft.jobs.Jobs.JobTarget;
import flyloft.jobs.RunState;
import flyloft.jobs.Schedules;
import flyloft.query.NodeScope;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** /jobs, /job-schedules and /job-agents */
final class JobEndpoints {
  static final String ID = "The job's id.";
  static final String SCHEDULE = "The schedule's name.";

  private record Numbered(@Doc(ID) long id) {}

  private record Filter(
      @Doc("Only those of this definition.") @Nullable String definition,
      @Doc("Only those on this node.") @Nullable String node) {}

  private record Runs(
      @Doc(ID) long id, @Doc("Only those in this state.") @Nullable RunState state) {}

  private record Events(
      @Doc(ID) long id,
      @Doc("Only this node's.") @Nullable String node,
      @Doc("Only those after the event of this number.") @Nullable Long after) {}

  private record Named(@Doc(SCHEDULE) String name) {}

  private record Planned(
      @Doc(SCHEDULE) String name,
      @Doc("When, as five fields of a crontab.") @Nullable String cron,
      @Doc("The time zone of that. The default is UTC.") @Nullable String zone,
      @Doc("Or else once, at this time.") @Nullable Instant at,
      @Doc("What POST /jobs takes, as JSON.") JobOrder job) {}

  record JobPreview(List<JobTarget> nodes) {}

  private JobEndpoints() {}

  static List<Endpoint<Services>> all() {
    return Stream.of(running(), reading(), schedules()).flatMap(List::stream).toList();
  }

  private static List<Endpoint<Services>> running() {
    return List.of(
        Route.of("POST /jobs", JOBS_RUN, "Starts a job on the nodes that meet all that is given.")
            .applyingLimits()
            .command("job run DEFINITION")
            .creates(
                JobOrder.class,
                Job.class,
                (services, call, in) -> jobs(services).start(call.caller(), in.order())),
        Route.of(
                "POST /jobs/preview",
                JOBS_RUN,
                "Checks a job and names its nodes, but runs nothing.")
            .applyingLimits()
            .command("job preview DEFINITION")
            .answers(
                JobOrder.class,
                JobPreview.class,
                (services, call, in) ->
                    new JobPreview(jobs(services).preview(call.caller(), in.order()))),
        Route.of("POST /jobs/{id}/cancel", JOBS_RUN, "Stops a job, also where it is running.")
            .applyingLimits()
            .command("job cancel ID")
            .answers(
                Numbered.class,
                Job.class,
                (services, call, in) -> jobs(services).cancel(call.caller(), in.id)));
  }

  private static List<Endpoint<Services>> reading() {
    return List.of(
        Route.of("GET /jobs", JOBS_READ, "Lists jobs, newest first.")
            .applyingLimits()
            .command("job list")
            .lists(Filter.class, Job.class, JobEndpoints::list),
        Route.of("GET /jobs/{id}", JOBS_READ, "Shows a job.")
            .applyingLimits()
            .command("job show ID")
            .answers(
                Numbered.class,
                Job.class,
                (services, call, in) -> history(services, call).get(in.id)),
        Route.of("GET /jobs/{id}/runs", JOBS_READ, "Lists how a job stands on each node.")
            .applyingLimits()
            .command("job runs ID")
            .lists(Runs.class, JobRun.class, JobEndpoints::runs),
        Route.of("GET /jobs/{id}/events", JOBS_READ, "Lists a job's output and progress, in order.")
            .applyingLimits()
            .command("job events ID")
            .lists(Events.class, JobEvent.class, JobEndpoints::events),
        Route.of("GET /jobs/{id}/stream", JOBS_READ, "Gives the same live, as server-sent events.")
            .applyingLimits()
            .responds(Events.class, JobEndpoints::stream),
        Route.of("GET /job-agents", JOBS_READ, "Lists the nodes whose job agent is connected.")
            .applyingLimits()
            .command("job agents")
            .lists(Nothing.class, JobAgent.class, (services, call, in) -> agents(services, call)));
  }

  private static List<Endpoint<Services>> schedules() {
    return List.of(
        Route.of("GET /job-schedules", JOBS_RUN, "Lists the schedules that you may remove.")
            .applyingLimits()
            .command("job schedule list")
            .lists(
                Nothing.class,
                JobSchedule.class,
                (services, call, in) -> schedules(services, call)),
        Route.of("POST /job-schedules", JOBS_RUN, "Has a job start later, once or repeatedly.")
            .applyingLimits()
            .command("job schedule add NAME")
            .creates(Planned.class, JobSchedule.class, JobEndpoints::schedule),
        Route.of("DELETE /job-schedules/{name}", JOBS_RUN, "Removes a schedule.")
            .applyingLimits()
            .command("job schedule remove NAME")
            .does(
                Named.class,
                (services, call, in) ->
                    new Schedules(jobs(services)).remove(call.caller(), in.name)));
  }

  private static History history(Services services, Call call) {
    return new History(services.database(), services.inventory().secrets(), call.caller());
  }

  private static Page<Job> list(Services services, Call call, Filter in) {
    Paging paging = call.paging();
    long before = paging.after(Long::valueOf, Long.MAX_VALUE);
    return paging.page(
        history(services, call).list(in.definition, in.node, before, paging.rows()), Job::id);
  }

  private static Page<JobRun> runs(Services services, Call call, Runs in) {
    Paging paging = call.paging();
    return paging.page(
        history(services, call).runs(in.id, in.state, paging.after(), paging.rows()), JobRun::node);
  }

  private static Page<JobEvent> events(Services services, Call call, Events in) {
    Paging paging = call.paging();
    long after = paging.after(Long::valueOf, requireNonNullElse(in.after, 0L));
    return paging.page(
        history(services, call).events(in.id, in.node, after, paging.rows()), JobEvent::number);
  }

  private static Response stream(Services services, Call call, Events in) {
    String last = call.headers().getOrDefault("last-event-id", "");
    if (!last.matches("\\d{0,18}")) {
      throw Problem.invalid("Last-Event-ID must be the id of an event of this stream");
    }
    long after = last.isEmpty() ? requireNonNullElse(in.after, 0L) : Long.parseLong(last);
    return history(services, call).follow(in.id, in.node, after).stream().response();
  }

  private static Page<JobAgent> agents(Services services, Call call) {
    Paging paging = call.paging();
    NodeScope scope = call.caller().nodes(JOBS_READ);
    return paging.page(
        services
            .database()
            .query(db -> AgentStore.online(db, scope, paging.after(), paging.rows())),
        JobAgent::node);
  }

  private static Page<JobSchedule> schedules(Services services, Call call) {
    Paging paging = call.paging();
    return paging.page(
        new Schedules(jobs(services)).list(call.caller(), paging.after(), paging.rows()),
        JobSchedule::name);
  }

  private static JobSchedule schedule(Services services, Call call, Planned in) {
    Schedules.When when = new Schedules.When(in.cron, requireNonNullElse(in.zone, "UTC"), in.at);
    return new Schedules(jobs(services)).add(call.caller(), in.name, when, in.job.order());
  }
}
