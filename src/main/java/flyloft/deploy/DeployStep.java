package flyloft.deploy;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One environment of a deploy.
 *
 * @param environment {@code *} until a deploy of every branch has listed them
 * @param commit null until a server has fetched, and for a removal
 * @param builds of the servers that have finished theirs, the earliest first
 */
public record DeployStep(
    String environment,
    State state,
    @Nullable String askedCommit,
    @Nullable String branch,
    @Nullable String commit,
    String error,
    @Nullable Instant startedAt,
    @Nullable Instant finishedAt,
    List<DeployBuild> builds) {

  /** How far it has come. */
  public enum State {
    QUEUED,
    BUILDING,
    SWITCHING,
    DEPLOYED,
    REMOVED,
    FAILED
  }
}
