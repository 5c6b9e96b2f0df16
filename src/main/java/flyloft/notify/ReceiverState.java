package flyloft.notify;

import flyloft.api.Doc;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a receiver is doing, in the whole cluster. */
public record ReceiverState(
    String name,
    @Doc("Its URL, without the path.") String origin,
    @Doc("report, or its events.") List<String> takes,
    @Doc("Failing if its last call was not accepted; removed if it is no longer configured.")
        Health state,
    long waiting,
    @Doc("When the oldest that waits was queued.") @Nullable Instant waitingSince,
    long sent,
    @Doc("Dropped, as it will never take them.") long refused,
    @Doc("Dropped for a limit, or on demand.") long dropped,
    @Nullable Instant lastSentAt,
    @Nullable Instant lastFailedAt,
    @Nullable String lastFailure) {
  /** One that was never called is well. */
  public enum Health {
    OK,
    FAILING,
    REMOVED
  }
}
