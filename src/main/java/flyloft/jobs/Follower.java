package flyloft.jobs;

import flyloft.http.EventStream;
import flyloft.query.NodeScope;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a job's events as they come, up to its end. Not for use by several threads. */
public final class Follower {
  private static final int AT_ONCE = 100;
  // Grants are checked when a stream begins, so a client has to come again now and then.
  private static final Duration LONGEST_STREAM = Duration.ofMinutes(5);

  /** {@code end} is there with the last events. */
  public record News(List<JobEvent> events, Optional<Job> end) {}

  private final History history;
  private final long id;
  private final NodeScope scope;
  private long seen;

  Follower(History history, long id, NodeScope scope, long after) {
    this.history = history;
    this.id = id;
    this.scope = scope;
    seen = after;
  }

  public News next() {
    // In this order, or the last events could come between the two.
    boolean open = history.database().query(db -> HistoryStore.isOpen(db, id, scope));
    List<JobEvent> events = history.events(id, scope, seen, AT_ONCE);
    events.forEach(event -> seen = event.number());
    return new News(
        events,
        open || events.size() == AT_ONCE
            ? Optional.empty()
            : Optional.of(history.find(id, scope).orElseThrow(() -> History.missing(id))));
  }

  public EventStream stream() {
    long began = System.nanoTime();
    return new EventStream() {
      private boolean ended;

      @Override
      public @Nullable String poll() {
        if (ended || System.nanoTime() - began > LONGEST_STREAM.toNanos()) {
          return null;
        }
        News news = next();
        StringBuilder text = new StringBuilder();
        for (JobEvent event : news.events()) {
          text.append("id: ").append(event.number()).append('\n');
          text.append(event(event.carriesOutput() ? "output" : "state", Stored.tree(event)));
        }
        news.end().ifPresent(job -> text.append(event("end", Stored.tree(job))));
        ended = news.end().isPresent();
        return text.toString();
      }
    };
  }
}
