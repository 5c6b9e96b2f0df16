package flyloft.deploy;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request to deploy or remove environments.
 *
 * @param token 32 hex digits, by which the deploy API knows it
 * @param via how the one who started it proved who they are
 */
public record Deploy(
    long id,
    String token,
    State state,
    boolean removal,
    String startedBy,
    String via,
    Instant createdAt,
    @Nullable Instant startedAt,
    @Nullable Instant finishedAt,
    List<DeployStep> steps) {

  /** It has failed if any of its steps has, once all have ended. */
  public enum State {
    QUEUED,
    DEPLOYING,
    DEPLOYED,
    FAILED
  }
}
