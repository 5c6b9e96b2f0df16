package flyloft.jobs;

import flyloft.db.Database;
import flyloft.query.NodeScope;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** What follows from a run's end, and from the passing of time. */
final class Progress {
  private Progress() {}

  /** In the transaction that ended a run, so that no other node begins in between. */
  static void settle(Handle tx, long job) {
    if (JobStore.hasFailedEnough(tx, job)) {
      List<String> waiting = RunStore.inState(tx, job, RunState.WAITING, NodeScope.ALL);
      RunStore.move(
          tx, job, waiting, RunState.WAITING, RunState.SKIPPED, "Too many others had failed");
    }
    JobStore.endIfDone(tx, job);
  }

  /** Any server may do this at any time. */
  static void sweep(Database database, Duration lostAfter) {
    for (long job : database.query(JobStore::running)) {
      database.inTransaction(
          tx -> {
            JobStore.lock(tx, job);
            RunStore.move(
                tx,
                job,
                RunStore.pastTheDeadline(tx, job),
                RunState.WAITING,
                RunState.OFFLINE,
                "The node did not come by the deadline");
            RunStore.move(
                tx,
                job,
                RunStore.overdue(tx, job, lostAfter),
                RunState.RUNNING,
                RunState.LOST,
                "The node has not said how it ended");
            settle(tx, job);
          });
    }
  }
}
