package flyloft.nodes;

import flyloft.api.Doc;
import flyloft.http.Problem;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A node, and when it last sent or got each of its parts. */
public record Node(
    String name,
    State state,
    Status status,
    @Nullable String environment,
    @Nullable Instant inactiveSince,
    @Nullable Instant factsAt,
    @Nullable Instant catalogAt,
    @Nullable Instant reportAt,
    @Doc("The hash of its latest report.") @Nullable String report) {
  /** A node that is not active exports nothing. Its next run makes it active again. */
  public enum State {
    ACTIVE,
    DEACTIVATED,
    EXPIRED
  }

  /** How its latest run went. NOOP is a run that would have changed something. */
  public enum Status {
    FAILED,
    CHANGED,
    NOOP,
    UNCHANGED,
    UNREPORTED
  }

  /** For one that does not exist, and for one that the caller may not see. */
  static Problem unknown(String name) {
    return Problem.notFound("No information is known about node %.255s".formatted(name));
  }
}
