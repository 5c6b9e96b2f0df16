package flyloft.ca.enrol;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.ca.authority.Space;
import flyloft.ca.store.CertificateStore;
import flyloft.ca.store.CertificateStore.Issued;
import flyloft.ca.store.CertificateStore.Standing;
import flyloft.ca.store.Locks;
import flyloft.ca.store.RegistrationStore;
import flyloft.ca.store.RequestStore;
import flyloft.ca.store.RevocationStore;
import flyloft.ca.x509.AltNames;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.PuppetOids;
import flyloft.ca.x509.Signer.Draft;
import flyloft.db.ChangeStore;
import flyloft.http.Problem;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.X509CertificateHolder;
import org.jdbi.v3.core.Handle;

/**
 * One name's record, locked for a transaction, so that a name never has two winners. Each change
 * writes its own audit entry.
 *
 * @param standing as it was when the lock was taken
 */
public record Ledger(Handle db, Actor actor, Space space, String name, Standing standing) {
  public static Ledger lock(Handle db, Actor actor, Space space, String name) {
    Locks.name(db, space.name(), name);
    return new Ledger(db, actor, space, name, CertificateStore.standing(db, space.name(), name));
  }

  /**
   * Signs, and serves the result in place of any earlier certificate, which stays good.
   *
   * @param verb what the audit trail calls it
   * @param grounds what the audit trail says besides the certificate's own data
   */
  public X509CertificateHolder issue(Draft draft, String verb, Map<String, ?> grounds) {
    X509CertificateHolder certificate =
        space.issuer().requireSigner().sign(CertificateStore.nextSerial(db), draft);
    if (standing.certificate().isPresent()) {
      CertificateStore.stopServing(db, space.name(), name);
    }
    // However the name got its certificate, a registration must not be left to give it another.
    if (standing.registered()) {
      RegistrationStore.delete(db, space.name(), name);
      audit("registration.spend", Map.of());
    }
    CertificateStore.addServed(
        db, Issued.of(space.issuer().name(), space.name(), name, certificate), certificate);
    List<Extension> extensions = Certificates.extensions(certificate);
    Map<String, Object> details = new HashMap<>(grounds);
    details.put("serial", Certificates.hex(certificate.getSerialNumber()));
    details.put("expires_at", Certificates.expiry(certificate).toString());
    details.put("alt_names", AltNames.of(extensions));
    // Only their names, as a value may be a pre-shared key.
    details.put("extensions", PuppetOids.texts(extensions).keySet());
    audit("certificate." + verb, details);
    return certificate;
  }

  /** As {@link #issue}, for a name that may have no certificate yet. A pending request goes. */
  public X509CertificateHolder generate(Draft draft) {
    if (standing.certificate().isPresent()) {
      throw Problem.invalid(
          "%s already has a %s certificate: clean it first"
              .formatted(name, standing.certificate().get()));
    }
    dropRequest();
    return issue(draft, "generate", Map.of());
  }

  /** Takes every live serial of the name, renewed and deleted ones too. */
  public void revoke() {
    if (standing.everIssued()) {
      long version = ChangeStore.publish(db, RevocationStore.TOPIC);
      List<BigInteger> serials = RevocationStore.revokeName(db, space.name(), name, version);
      if (!serials.isEmpty()) {
        audit(
            "certificate.revoke",
            Map.of("serials", serials.stream().sorted().map(Certificates::hex).toList()));
      }
    }
  }

  /** It revokes nothing. */
  public void dropCertificate() {
    if (CertificateStore.stopServing(db, space.name(), name)) {
      audit("certificate.delete", Map.of());
    }
  }

  public void dropRequest() {
    if (standing.requested() && RequestStore.delete(db, space.name(), name)) {
      audit("certificate.delete-request", Map.of());
    }
  }

  public boolean dropRegistration() {
    boolean dropped = RegistrationStore.delete(db, space.name(), name);
    if (dropped) {
      audit("registration.delete", Map.of());
    }
    return dropped;
  }

  /** Leaves nothing of the name but its revoked serials. */
  public void forget() {
    revoke();
    dropCertificate();
    dropRequest();
    dropRegistration();
  }

  void audit(String action, Map<String, ?> details) {
    Map<String, Object> all = new HashMap<>(details);
    all.put("space", space.name());
    AuditStore.add(db, actor, action, name, all);
  }
}
