package flyloft.deploy;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One environment on one server.
 *
 * @param commit what every server is to serve, since {@code deploy}; null once it is removed
 * @param serverCommit what this one served when it last looked
 * @param error why it is behind, if it has tried
 */
public record ServedCode(
    String environment,
    String server,
    boolean up,
    boolean current,
    @Nullable String branch,
    @Nullable String commit,
    @Nullable String serverCommit,
    long deploy,
    Instant deployedAt,
    String error) {}
