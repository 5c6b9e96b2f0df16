package flyloft.ca.enrol;

import flyloft.ca.authority.Space;
import flyloft.ca.store.CertificateStore;
import flyloft.ca.store.CertificateStore.Issued;
import flyloft.ca.store.CertificateStore.Standing;
import flyloft.ca.store.Locks;
import flyloft.ca.store.RegistrationStore;
import flyloft.ca.store.RequestStore;
import flyloft.ca.x509.Signer.Draft;
import flyloft.http.Problem;
import org.bouncycastle.cert.X509CertificateHolder;
import org.jdbi.v3.core.Handle;

/** One name's record, locked for a transaction, so that a name never has two winners. */
public record Ledger(Handle db, Space space, String name, Standing standing) {
  public static Ledger lock(Handle db, Space space, String name) {
    Locks.name(db, space.name(), name);
    return new Ledger(db, space, name, CertificateStore.standing(db, space.name(), name));
  }

  /** Signs, and serves the result in place of any earlier certificate, which stays good. */
  public X509CertificateHolder issue(Draft draft) {
    X509CertificateHolder certificate =
        space.issuer().requireSigner().sign(CertificateStore.nextSerial(db), draft);
    if (standing.certificate().isPresent()) {
      CertificateStore.stopServing(db, space.name(), name);
    }
    // However the name got its certificate, a registration must not be left to give it another.
    if (standing.registered()) {
      RegistrationStore.delete(db, space.name(), name);
    }
    CertificateStore.addServed(
        db, Issued.of(space.issuer().name(), space.name(), name, certificate), certificate);
    return certificate;
  }

  /** As {@link #issue}, for a name that may have no certificate yet. A pending request goes. */
  public X509CertificateHolder issueFirst(Draft draft) {
    if (standing.certificate().isPresent()) {
      throw Problem.invalid(
          "%s already has a %s certificate: clean it first"
              .formatted(name, standing.certificate().get()));
    }
    dropRequest();
    return issue(draft);
  }

  public void dropRequest() {
    if (standing.requested()) {
      RequestStore.delete(db, space.name(), name);
    }
  }
}
