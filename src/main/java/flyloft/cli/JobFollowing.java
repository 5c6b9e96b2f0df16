package flyloft.cli;

import flyloft.access.Caller;
import flyloft.audit.Actor;
import flyloft.endpoints.Services;
import flyloft.http.EventStream;
import flyloft.http.Problem;
import flyloft.jobs.Follower;
import flyloft.jobs.History;
import flyloft.jobs.Job;
import flyloft.jobs.JobEvent;
import flyloft.jobs.RunState;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** {@code job run --follow}: prints a job's output and progress until it ends. */
final class JobFollowing {
  static final String OPTION = "--follow";
  private static final Duration DURING_AN_OUTAGE = Duration.ofSeconds(2);
  private static final int LONGEST_LINE = 8192;

  private record Source(String node, String stream) {}

  private final PrintWriter out;
  private final long total;
  // Nodes write at once, so each one's line is kept until it is whole.
  private final Map<Source, String> unfinished = new HashMap<>();
  private long ended;

  private JobFollowing(PrintWriter out, Job job) {
    this.out = out;
    total = job.runs().values().stream().mapToLong(Long::longValue).sum();
  }

  /** Gives the job as it ended. */
  static Job follow(Services services, Job job, PrintWriter out) {
    Caller caller = Caller.unlimited(Actor.atTerminal());
    Follower follower =
        new History(services.database(), services.inventory().secrets(), caller)
            .follow(job.id(), null, 0);
    JobFollowing following = new JobFollowing(out, job);
    out.printf("Job %d, on %d node(s). Ctrl-C leaves it running.%n", job.id(), following.total);
    while (true) {
      try {
        Follower.News news = follower.next();
        news.events().forEach(following::print);
        if (news.end().isPresent()) {
          return news.end().get();
        }
        LockSupport.parkNanos(news.events().isEmpty() ? EventStream.POLL.toNanos() : 0);
      } catch (Problem problem) {
        if (problem.retryAfter().isEmpty()) {
          throw problem;
        }
        LockSupport.parkNanos(DURING_AN_OUTAGE.toNanos());
      }
    }
  }

  private void print(JobEvent event) {
    if (event.carriesOutput()) {
      Source source = new Source(event.node(), event.kind());
      String[] lines = (unfinished.getOrDefault(source, "") + event.text()).split("\r?\n", -1);
      Arrays.stream(lines, 0, lines.length - 1).forEach(line -> print(source, line));
      unfinished.put(source, lines[lines.length - 1]);
      if (lines[lines.length - 1].length() > LONGEST_LINE) {
        flush(source);
      }
    } else if (event.kind().equals(RunState.RUNNING.word())) {
      out.println(Terminal.line(event.node() + ": started"));
    } else {
      flush(new Source(event.node(), "stdout"));
      flush(new Source(event.node(), "stderr"));
      ended = Math.min(total, ended + 1);
      String why = event.text().isEmpty() ? "" : ". " + event.text();
      out.println(
          Terminal.line(
              "%s: %s%s [%d/%d]".formatted(event.node(), event.kind(), why, ended, total)));
    }
  }

  private void flush(Source source) {
    String rest = unfinished.remove(source);
    if (rest != null && !rest.isEmpty()) {
      print(source, rest);
    }
  }

  private void print(Source source, String line) {
    out.println(
        Terminal.lines(source.node + (source.stream.equals("stdout") ? " | " : " ! ") + line));
  }
}
