package flyloft.jobs;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An order that is given again and again, or once at a later time.
 *
 * @param owner whose grants apply when it fires; null if it was made on a server's command line
 * @param lastProblem why it last started no job
 */
public record JobSchedule(
    String name,
    String definition,
    @Nullable String cron,
    String zone,
    @Nullable String owner,
    @Nullable Instant nextAt,
    @Nullable Instant lastAt,
    @Nullable Long lastJob,
    String lastProblem) {}
