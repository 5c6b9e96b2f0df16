package flyloft.jobs;

import flyloft.query.NodeScope;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Whatever was still to do when a backup was taken may have been done since, so after a restore it
 * is given up.
 *
 * @param jobs the ids of those that were ended
 * @param schedules the names of those whose time was passed over
 */
public record RestoredJobs(List<Long> jobs, List<String> schedules) {
  private static final String UNKNOWN = "The database was restored, so this may have run or not";

  /** No server may be running. */
  public static RestoredJobs giveUp(Handle tx, Instant now) {
    List<Long> open = JobStore.running(tx);
    for (long job : open) {
      for (RunState state : List.of(RunState.WAITING, RunState.RUNNING)) {
        List<String> nodes = RunStore.inState(tx, job, state, NodeScope.ALL);
        RunStore.move(tx, job, nodes, state, RunState.LOST, UNKNOWN);
      }
      JobStore.endIfDone(tx, job);
    }
    List<JobSchedule> due =
        JobScheduleStore.after(tx, "").stream()
            .filter(schedule -> schedule.nextAt() != null && !schedule.nextAt().isAfter(now))
            .toList();
    for (JobSchedule schedule : due) {
      Optional<Instant> next =
          Optional.ofNullable(schedule.cron())
              .flatMap(cron -> Timetable.next(cron, schedule.zone(), now));
      JobScheduleStore.fired(tx, schedule.name(), next.orElse(null), null, UNKNOWN);
    }
    return new RestoredJobs(open, due.stream().map(JobSchedule::name).toList());
  }
}
