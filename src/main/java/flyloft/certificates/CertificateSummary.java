package flyloft.certificates;

import flyloft.api.Doc;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A certificate or a pending request, in a list. */
public record CertificateSummary(
    String name,
    State state,
    @Doc("In hex.") @Nullable String serial,
    @Nullable Instant expiresAt,
    @Doc("SHA-256.") String fingerprint) {

  /** An expired certificate keeps its state. */
  public enum State {
    REQUESTED,
    SIGNED,
    REVOKED
  }

  /** A name may have both a certificate and a request, and they come in that order. */
  public String sortKey() {
    return (state == State.REQUESTED ? "2" : "1") + name;
  }
}
