package flyloft.jobs;

import flyloft.access.Caller;
import flyloft.access.Callers;
import flyloft.access.Names;
import flyloft.access.Permission;
import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.http.Problem;
import flyloft.query.NodeScope;
import flyloft.secrets.Redactor;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Keeps schedules, and starts their jobs with the grants that their owners have by then. */
public record Schedules(Jobs jobs) {
  /** A job that was meant for the night must not start at noon because the servers were down. */
  private static final Duration LATEST = Duration.ofMinutes(15);

  /** Either {@code cron} or {@code at}. */
  public record When(@Nullable String cron, String zone, @Nullable Instant at) {
    Instant first(Instant now) {
      JobParameter.require((cron == null) != (at == null), "cron", "or else 'at' is needed");
      JobParameter.require(cron == null || cron.length() <= 200, "cron", "is too long");
      return (cron == null
              ? Optional.ofNullable(at).filter(now::isBefore)
              : Timetable.next(cron, zone, now))
          .orElseThrow(() -> Problem.invalid("That time is not in the future"));
    }
  }

  public JobSchedule add(Caller caller, String name, When when, Order order) {
    JobSchedule schedule =
        new JobSchedule(
            Names.checked(name),
            order.definition(),
            when.cron,
            when.zone,
            caller.user(),
            when.first(Instant.now()),
            null,
            null,
            "");
    NodeScope found = jobs.find(caller, order);
    jobs.database()
        .inTransaction(
            tx -> {
              Work work = jobs.check(tx, caller, order, found).work();
              byte[] sealed = Stored.seal(jobs.keyring(), order, context(schedule));
              if (!JobScheduleStore.add(tx, schedule, sealed)) {
                throw new Problem(409, "There is a schedule of that name already");
              }
              Redactor redactor = jobs.secrets().current(tx).redactor();
              AuditStore.add(
                  tx,
                  caller.actor(),
                  "job-schedule.add",
                  schedule.name(),
                  Map.of(
                      "definition", order.definition(),
                      "values", work.shown(redactor),
                      "targets", redactor.data(Stored.tree(order.targets())),
                      "when", Stored.tree(when)));
            });
    return schedule;
  }

  /** One's own, and all of those definitions that one may run anywhere. */
  public List<JobSchedule> list(Caller caller, String after, int limit) {
    return jobs.database().query(db -> JobScheduleStore.after(db, after)).stream()
        .filter(schedule -> mayManage(caller, schedule))
        .limit(limit)
        .toList();
  }

  public void remove(Caller caller, String name) {
    jobs.database()
        .inTransaction(
            tx -> {
              JobSchedule schedule =
                  JobScheduleStore.find(tx, Names.folded(name))
                      .filter(found -> mayManage(caller, found))
                      .orElseThrow(() -> Problem.notFound("You have no schedule of that name"));
              JobScheduleStore.delete(tx, schedule.name());
              AuditStore.add(tx, caller.actor(), "job-schedule.remove", schedule.name());
            });
  }

  private static boolean mayManage(Caller caller, JobSchedule schedule) {
    return (caller.user() != null && caller.user().equals(schedule.owner()))
        || (caller.hasSome(Permission.JOBS_RUN, schedule.definition())
            && caller.nodes(Permission.JOBS_RUN, schedule.definition()).isAll());
  }

  void fireDue() {
    fireDue(Instant.now());
  }

  void fireDue(Instant now) {
    boolean more = true;
    while (more) {
      more =
          jobs.database()
              .transaction(
                  tx -> {
                    Optional<JobSchedule> due = JobScheduleStore.lockOneDue(tx, now);
                    due.ifPresent(schedule -> fire(tx, schedule, now));
                    return due.isPresent();
                  });
    }
  }

  private void fire(Handle tx, JobSchedule schedule, Instant now) {
    Instant next =
        schedule.cron() == null
            ? null
            : Timetable.next(schedule.cron(), schedule.zone(), now).orElse(null);
    tx.savepoint("firing");
    try {
      JobScheduleStore.fired(tx, schedule.name(), next, start(tx, schedule, now), "");
    } catch (RuntimeException e) {
      if (e instanceof Problem passing && passing.retryAfter().isPresent()) {
        throw passing;
      }
      // One schedule that cannot start must not hold up the others.
      tx.rollbackToSavepoint("firing");
      String why =
          e instanceof Problem refusal ? refusal.getMessage() : e.getClass().getSimpleName();
      JobScheduleStore.fired(tx, schedule.name(), next, null, why);
      AuditStore.add(tx, Actor.SYSTEM, "job-schedule.skip", schedule.name(), Map.of("why", why));
    }
  }

  private long start(Handle tx, JobSchedule schedule, Instant now) {
    if (Objects.requireNonNull(schedule.nextAt()).plus(LATEST).isBefore(now)) {
      throw new Problem(409, "No server was up at " + schedule.nextAt());
    }
    if (schedule.lastJob() != null && HistoryStore.isOpen(tx, schedule.lastJob(), NodeScope.ALL)) {
      throw new Problem(409, "Job " + schedule.lastJob() + " was still running");
    }
    String via = "schedule " + schedule.name();
    Caller caller =
        schedule.owner() == null
            ? Caller.unlimited(new Actor(Actor.SYSTEM.name(), via, ""))
            : new Callers(jobs.database())
                .onBehalfOf(schedule.owner(), via)
                .orElseThrow(() -> new Problem(403, "Its owner is no longer an enabled user"));
    Order order =
        Stored.unseal(
            jobs.keyring(),
            JobScheduleStore.sealed(tx, schedule.name()),
            context(schedule),
            Order.class);
    return jobs.start(tx, caller, order, jobs.find(caller, order), schedule.name());
  }

  private static String context(JobSchedule schedule) {
    return "job schedule " + schedule.name() + " of " + schedule.owner();
  }
}
