package flyloft.deploy;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A line of the history. */
public record DeploySummary(
    long id,
    Deploy.State state,
    boolean removal,
    List<String> environments,
    String startedBy,
    String via,
    Instant createdAt,
    @Nullable Instant finishedAt) {}
