package flyloft.secrets;

import java.time.Instant;

/**
 * All that can be read of a secret.
 *
 * @param label the operator's words, a place in an eyaml tree, or the node that first used it
 */
public record Secret(long id, Origin origin, String label, Instant createdAt) {
  /** How Flyloft came to know it. */
  public enum Origin {
    REGISTERED,
    IMPORTED,
    LEARNED
  }
}
