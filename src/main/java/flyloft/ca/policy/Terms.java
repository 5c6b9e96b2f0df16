package flyloft.ca.policy;

import flyloft.ca.x509.Csr;
import java.time.Duration;
import java.util.Optional;

/**
 * What puppet.conf and ca.conf decide for agents, and a space's own block for that space.
 *
 * @param renewalLife present where automatic renewal is allowed
 */
public record Terms(
    Autosign autosign,
    Duration life,
    Optional<Duration> renewalLife,
    boolean allowDuplicates,
    boolean allowAltNames,
    boolean allowAuthorization) {

  /** As on the stock CA, an agent that renews by itself gets the short life whatever was asked. */
  public Duration lifeOf(Csr csr, Optional<Duration> asked) {
    return renewalLife.filter(unused -> csr.renewsItself()).or(() -> asked).orElse(life);
  }
}
