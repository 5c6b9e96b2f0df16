package flyloft.ca.authority;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.ca.store.CrlStore;
import flyloft.ca.store.CrlStore.Kind;
import flyloft.ca.store.RevocationStore;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.Revocation;
import flyloft.db.ChangeStore;
import flyloft.http.Problem;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.X509CRLHolder;
import org.jdbi.v3.core.Handle;

/** Takes newer CRLs from the CAs above a space's own. The signer's and strangers' are ignored. */
public record AncestorCrls(Authorities authorities) {
  public void update(Actor actor, String space, List<X509CRLHolder> given) {
    if (given.isEmpty()) {
      throw Problem.invalid("No valid CRLs submitted.");
    }
    if (given.stream()
        .anyMatch(crl -> crl.getExtension(Extension.authorityKeyIdentifier) == null)) {
      throw Problem.invalid("One or more submitted CRLs do not have an authority key identifier.");
    }
    authorities.change(
        (db, directory) -> {
          Space found = directory.space(space);
          for (Authority ancestor : found.chain()) {
            if (!found.issuers().contains(ancestor)) {
              update(db, actor, found, ancestor, given);
            }
          }
          return found;
        });
  }

  private static void update(
      Handle db, Actor actor, Space space, Authority ancestor, List<X509CRLHolder> given) {
    Optional<X509CRLHolder> old =
        CrlStore.find(db, ancestor.name(), Kind.FULL).map(row -> Der.crl(row.der()));
    List<X509CRLHolder> newestFirst =
        Stream.concat(
                given.stream()
                    .filter(crl -> crl.getIssuer().equals(ancestor.certificate().getSubject())),
                old.stream())
            .distinct()
            .sorted(Comparator.comparing(Certificates::number).reversed())
            .toList();
    if (newestFirst.size() > 1
        && Certificates.number(newestFirst.get(0))
            .equals(Certificates.number(newestFirst.get(1)))) {
      throw Problem.invalid("Could not determine newest CRL.");
    }
    if (newestFirst.isEmpty() || old.equals(Optional.of(newestFirst.get(0)))) {
      return;
    }
    X509CRLHolder crl = newestFirst.get(0);
    check(space, ancestor, crl);
    CrlStore.put(db, ancestor.name(), Kind.FULL, Der.of(crl), Certificates.number(crl), 0);
    AuditStore.add(
        db,
        actor,
        "crl.upload",
        ancestor.name(),
        Map.of("number", Certificates.number(crl).toString()));
    if (ancestor.signer().isPresent()) {
      long version = ChangeStore.publish(db, RevocationStore.TOPIC);
      RevocationStore.revoke(db, ancestor.name(), Revocation.in(crl), version);
      CrlStore.markStale(db, ancestor.name());
    }
  }

  private static void check(Space space, Authority ancestor, X509CRLHolder crl) {
    String invalid = "Invalid certs and/or CRLs: the CRL of " + crl.getIssuer();
    if (crl.getExtension(Extension.deltaCRLIndicator) != null) {
      throw Problem.invalid("Cannot support delta CRL.");
    }
    if (!Certificates.issued(ancestor.certificate(), crl)) {
      throw Problem.invalid(invalid + " was not signed with that CA's key");
    }
    Instant now = Instant.now();
    if (Certificates.expiry(crl).filter(now::isAfter).isPresent()
        || crl.getThisUpdate().toInstant().isAfter(now.plusSeconds(300))) {
      throw Problem.invalid(invalid + " has expired, or is not valid yet");
    }
    for (Authority child : space.chain()) {
      if (child.parent().equals(Optional.of(ancestor.name()))
          && crl.getRevokedCertificate(child.certificate().getSerialNumber()) != null) {
        throw Problem.invalid(invalid + " revokes " + child.certificate().getSubject());
      }
    }
  }
}
