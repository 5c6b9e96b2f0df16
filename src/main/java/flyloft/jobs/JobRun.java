package flyloft.jobs;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A job on one node. */
public record JobRun(
    String node,
    RunState state,
    @Nullable Integer exitCode,
    String message,
    @Nullable Instant startedAt,
    @Nullable Instant endedAt) {}
