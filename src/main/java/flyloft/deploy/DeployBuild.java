package flyloft.deploy;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One server's work on a step.
 *
 * @param exitCode r10k's; null if it did not run
 * @param error empty if it succeeded
 * @param output the end of what git and r10k printed, redacted; null unless it was asked for
 */
public record DeployBuild(
    String server,
    @Nullable Integer exitCode,
    String error,
    Instant startedAt,
    Instant finishedAt,
    @Nullable String output,
    boolean outputTruncated) {}
