package flyloft.jobs;

import flyloft.secrets.Redactor;
import org.jdbi.v3.core.Handle;

/** Keeps what some tasks print, for longer than their jobs' logs. */
public interface TaskResults {
  /** A run that its node did not refuse. {@code stdout} is as the log has it. */
  record Ended(long job, String certname, RunState state, String stdout, Redactor redactor) {}

  boolean wants(String task);

  /** Called once for a run, in the transaction that ends it. */
  void take(Handle tx, Ended run);
}
