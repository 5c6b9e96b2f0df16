package flyloft.jobs;

import flyloft.db.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** Hands runs to agents. */
record Claims(JobSettings settings, Database database, JobStore jobs) {
  /** A run that is this process's to do. */
  record Offer(String token, long job, Work work, int maxLogSize) {}

  /** {@code cancel} holds the tokens of runs to stop. */
  record Answer(List<Offer> runs, List<String> cancel) {}

  /** A process that asks again gets its runs again, as the first answer may have been lost. */
  Answer claim(String certname, UUID process) {
    Answer answer = new Answer(new ArrayList<>(), new ArrayList<>());
    for (UUID token : database.query(db -> RunStore.openFor(db, certname))) {
      database.inTransaction(
          tx -> jobs.lock(tx, token).ifPresent(job -> claim(tx, job, certname, process, answer)));
    }
    return answer;
  }

  private void claim(Handle tx, JobStore.Locked job, String certname, UUID process, Answer answer) {
    RunStore.Row run = RunStore.find(tx, job.id(), certname).orElseThrow();
    boolean running = run.state() == RunState.RUNNING;
    boolean begins = run.state() == RunState.WAITING && JobStore.hasRoom(tx, job.id());
    if (begins) {
      RunStore.setClaim(tx, job.id(), certname, process);
      RunStore.move(tx, job.id(), List.of(certname), RunState.WAITING, RunState.RUNNING, "");
    }
    if (begins || (running && process.equals(run.claim()))) {
      answer.runs.add(
          new Offer(job.token().toString(), job.id(), job.work(), settings.maxLogSize()));
    }
    if (running && run.cancel()) {
      answer.cancel.add(job.token().toString());
    }
  }
}
