package flyloft.jobs;

import flyloft.db.Database;
import flyloft.secrets.Redactor;
import flyloft.secrets.Secrets;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Takes a run's output and its end from an agent. Each report is safe to send again. */
record Reports(
    JobSettings settings, Database database, JobStore jobs, Secrets secrets, TaskResults results) {
  private static final Set<RunState> ENDS =
      Set.of(
          RunState.SUCCEEDED,
          RunState.FAILED,
          RunState.TIMEOUT,
          RunState.REFUSED,
          RunState.LOST,
          RunState.CANCELLED);

  /** The bytes {@code from} up to {@code to} of the node's file, as text. */
  record Piece(long from, long to, String text) {
    Piece {
      JobParameter.require(from >= 0 && to >= from, "to", "must not be before 'from'");
    }
  }

  /** {@code cut} says that the node kept only the start of the output. */
  record End(RunState state, @Nullable Integer exitCode, String message, boolean cut) {
    End {
      JobParameter.require(ENDS.contains(state), "state", "is not how a run ends");
      JobParameter.require(message.length() <= 2000, "message", "has more than 2000 characters");
    }

    boolean byItself() {
      return state == RunState.SUCCEEDED || (state == RunState.FAILED && exitCode != null);
    }
  }

  record Report(Piece stdout, Piece stderr, @Nullable End end) {}

  /** How many bytes have come, from which the agent goes on. {@code done}: send no more. */
  record Receipt(long stdout, long stderr, boolean cancel, boolean done) {
    static final Receipt DONE = new Receipt(0, 0, true, true);
  }

  Receipt take(String certname, UUID token, Report report) {
    Redactor known = secrets.current().redactor();
    return database.transaction(
        tx ->
            jobs.lock(tx, token)
                .flatMap(
                    job ->
                        RunStore.find(tx, job.id(), certname)
                            .map(run -> take(tx, job, certname, run, report, known)))
                .orElse(Receipt.DONE));
  }

  private Receipt take(
      Handle tx,
      JobStore.Locked job,
      String certname,
      RunStore.Row run,
      Report report,
      Redactor known) {
    RunState state = run.state();
    // The claim was lost with a database that failed over.
    if (state == RunState.WAITING) {
      RunStore.move(tx, job.id(), List.of(certname), state, RunState.RUNNING, "");
      state = RunState.RUNNING;
    }
    if (run.reported() || (state != RunState.RUNNING && state != RunState.LOST)) {
      return Receipt.DONE;
    }
    Redactor redactor = known.and(job.work().redactor());
    String context = "output of job " + job.token() + " on " + certname;
    RunStore.Target node = new RunStore.Target(run.nodeId(), certname);
    Output output =
        new Output(
            run.output() == null
                ? Output.Place.START
                : Stored.unseal(jobs.keyring(), run.output(), context, Output.Place.class),
            redactor,
            settings.maxLogSize(),
            (stream, text) -> RunStore.addOutput(tx, job.id(), node, stream, text));
    boolean whole = output.add(report.stdout(), report.stderr());
    End end = report.end();
    if (end == null || !whole) {
      Output.Place place = output.place();
      RunStore.setOutput(tx, job.id(), certname, Stored.seal(jobs.keyring(), place, context));
      return new Receipt(place.stdout().received(), place.stderr().received(), run.cancel(), false);
    }
    output.finish(end);
    RunStore.setReported(tx, job.id(), certname, end.exitCode());
    RunStore.move(
        tx, job.id(), List.of(certname), state, end.state(), redactor.text(end.message()));
    String task = job.work().definition().task();
    if (task != null && end.state() != RunState.REFUSED && results.wants(task)) {
      String stdout = RunStore.stdout(tx, job.id(), node);
      results.take(tx, new TaskResults.Ended(job.id(), certname, end.state(), stdout, redactor));
    }
    Progress.settle(tx, job.id());
    return Receipt.DONE;
  }
}
