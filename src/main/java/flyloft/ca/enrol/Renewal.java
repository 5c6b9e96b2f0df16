package flyloft.ca.enrol;

import flyloft.audit.Actor;
import flyloft.ca.authority.Space;
import flyloft.ca.enrol.Events.Event;
import flyloft.ca.store.CertificateStore;
import flyloft.ca.store.CertificateStore.Issued;
import flyloft.ca.store.RevocationStore;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Signer.Draft;
import flyloft.db.Database;
import flyloft.http.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.cert.X509CertificateHolder;

/** Gives a certificate a successor. The old one stays good, as the answer may never arrive. */
public record Renewal(Database database, Events events, Optional<Duration> life) {
  public X509CertificateHolder renew(Actor actor, Space space, X509CertificateHolder old) {
    String name = Certificates.name(old);
    try {
      X509CertificateHolder renewed = renew(actor, space, name, old);
      events.record(Event.RENEWED, space.name(), name, "until " + Certificates.expiry(renewed));
      return renewed;
    } catch (Problem refusal) {
      String why = life.isEmpty() ? "allow-auto-renewal is off" : refusal.getMessage();
      events.record(Event.RENEWAL_REFUSED, space.name(), name, why);
      throw refusal;
    }
  }

  private X509CertificateHolder renew(
      Actor actor, Space space, String name, X509CertificateHolder old) {
    Duration granted = life.orElseThrow(() -> Problem.notFound("Not Found"));
    if (!Certificates.issued(space.issuer().certificate(), old) || Certificates.isCa(old)) {
      throw new Problem(403, "Certificate present, but does not match signature");
    }
    String issuer = space.issuer().name();
    return database.transaction(
        db -> {
          // Under the lock that revoking takes, so that a revoked name cannot slip into a new
          // serial.
          Ledger ledger = Ledger.lock(db, actor, space, name);
          Optional<RevocationStore.OnRecord> known =
              RevocationStore.find(db, issuer, old.getSerialNumber());
          if (known.flatMap(RevocationStore.OnRecord::revocation).isPresent()
              || Certificates.expiry(old).isBefore(Instant.now())) {
            throw noCertificate();
          }
          if (known.isEmpty()) {
            CertificateStore.remember(db, List.of(Issued.of(issuer, space.name(), name, old)));
          }
          return ledger.issue(
              Draft.renewing(old, granted),
              "renew",
              Map.of("follows", Certificates.hex(old.getSerialNumber())));
        });
  }

  public static Problem noCertificate() {
    return Problem.invalid("No valid certificate found in renewal request");
  }
}
