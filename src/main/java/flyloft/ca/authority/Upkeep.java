package flyloft.ca.authority;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.ca.store.AuthorityStore;
import flyloft.ca.store.CertificateStore;
import flyloft.ca.store.CrlStore;
import flyloft.ca.store.CrlStore.Kind;
import flyloft.ca.store.ListingStore;
import flyloft.ca.store.RevocationStore;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Revocation;
import flyloft.ca.x509.Signer;
import flyloft.ca.x509.Signer.Draft;
import flyloft.ca.x509.Status;
import flyloft.db.ChangeStore;
import flyloft.http.Problem;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;
import org.jdbi.v3.core.Handle;

/** Extends, revokes and deletes authorities. */
public record Upkeep(Authorities authorities, Duration crlLife) {
  /**
   * Signs again each certificate of the space's chain whose issuer's key is at hand. Subjects and
   * keys stay, so all that they have signed stays good. So do serials, since a stock CA's
   * certificates name their issuer's serial, and clients hold them to it.
   *
   * @param lent an ancestor's key, which is used, for its CRL too, and not kept
   */
  public Space extend(Actor actor, String space, Duration life, Optional<PrivateKey> lent) {
    return authorities.change(
        (db, directory) -> {
          Space old = directory.space(space);
          if (lent.isPresent()
              && old.chain().stream()
                  .noneMatch(it -> Chain.matches(it.certificate(), lent.get()))) {
            throw Problem.invalid("That key belongs to no certificate in the chain of " + space);
          }
          List<X509CertificateHolder> certificates = new ArrayList<>();
          List<X509CRLHolder> crls = new ArrayList<>();
          for (Authority authority : old.chain()) {
            Optional<Authority> issuer =
                authority.isRoot()
                    ? Optional.of(authority)
                    : authority.parent().map(directory::authority);
            X509CertificateHolder certificate = authority.certificate();
            certificates.add(
                issuer
                    .flatMap(it -> signer(it, lent))
                    .filter(
                        it -> Instant.now().plus(life).isAfter(Certificates.expiry(certificate)))
                    .filter(it -> !isRevoked(db, authority))
                    .map(
                        it ->
                            it.sign(
                                certificate.getSerialNumber(), Draft.renewing(certificate, life)))
                    .orElse(certificate));
            if (authority.signer().isEmpty()) {
              signer(authority, lent).ifPresent(it -> crls.add(renewedCrl(db, authority, it)));
            }
          }
          if (crls.isEmpty()
              && old.chain().stream().map(Authority::certificate).toList().equals(certificates)) {
            throw Problem.invalid(
                "Nothing was extended: give a longer --ttl, or the root's key with --root-key. Under an"
                    + " outside root, use ca csr and ca install");
          }
          List<PrivateKey> key = List.of(old.issuer().requireSigner().key());
          Chain chain = new Chain(Pem.bundle(certificates), certificates, key, crls);
          return new ChainInstaller(authorities, db, space, chain)
              .install()
              .audited(db, actor, "ca.extend", Map.of("lent_key", lent.isPresent()));
        });
  }

  private static Optional<Signer> signer(Authority authority, Optional<PrivateKey> lent) {
    return authority
        .signer()
        .or(
            () ->
                lent.filter(key -> Chain.matches(authority.certificate(), key))
                    .map(key -> Signer.of(authority.certificate(), key)));
  }

  private X509CRLHolder renewedCrl(Handle db, Authority authority, Signer signer) {
    Optional<X509CRLHolder> last =
        CrlStore.find(db, authority.name(), Kind.FULL).map(row -> Der.crl(row.der()));
    return signer.crl(CrlStore.nextNumber(db, authority.name()), last, List.of(), crlLife);
  }

  public static boolean isRevoked(Handle db, Authority authority) {
    return authority
        .parent()
        .flatMap(
            parent -> RevocationStore.find(db, parent, authority.certificate().getSerialNumber()))
        .flatMap(RevocationStore.OnRecord::revocation)
        .isPresent();
  }

  /** Lists it on its parent's CRL, with the serials that it had before any extension. */
  public void revoke(Actor actor, String name) {
    authorities.change(
        (db, directory) -> {
          Authority authority = directory.authority(name);
          for (Space space : directory.spaces().values()) {
            boolean inUse =
                space.name().equals(Space.AGENTS)
                    ? space.chainNames().contains(name)
                    : space.issuer().name().equals(name);
            if (inUse) {
              throw Problem.invalid("The space " + space.name() + " still signs under " + name);
            }
          }
          String parent =
              authority
                  .parent()
                  .orElseThrow(() -> Problem.invalid("No CRL can list the root " + name));
          var unused = directory.authority(parent).requireSigner();
          List<Revocation> entries =
              ListingStore.inventory(db, parent).stream()
                  .filter(it -> it.space() == null)
                  .filter(it -> it.name().equals(Certificates.name(authority.certificate())))
                  .map(it -> new Revocation(it.serial(), Instant.now(), CRLReason.cACompromise))
                  .toList();
          RevocationStore.revoke(
              db, parent, entries, ChangeStore.publish(db, RevocationStore.TOPIC));
          AuditStore.add(db, actor, "authority.revoke", name, described(authority));
          return authority;
        });
  }

  /** Its key and its records go. */
  public void delete(Actor actor, String name) {
    authorities.change(
        (db, directory) -> {
          Authority authority = directory.authority(name);
          for (Space space : directory.spaces().values()) {
            if (space.chainNames().contains(name)) {
              throw Problem.invalid("The space " + space.name() + " still uses " + name);
            }
          }
          for (Authority child : directory.authorities().values()) {
            if (child.parent().equals(Optional.of(name))) {
              throw Problem.invalid(name + " is still the parent of " + child.name());
            }
          }
          AuthorityStore.deleteAuthority(db, name);
          AuditStore.add(db, actor, "authority.delete", name, described(authority));
          return authority;
        });
  }

  private static Map<String, String> described(Authority authority) {
    return Map.of(
        "subject",
        authority.certificate().getSubject().toString(),
        "fingerprint",
        Status.fingerprint(Der.of(authority.certificate())));
  }

  /**
   * Its requests, tokens and certificates go. Its authorities stay, to be revoked or deleted.
   *
   * @param forgetGrants runs in the same transaction
   */
  public void deleteSpace(Actor actor, String name, Consumer<Handle> forgetGrants) {
    if (name.equals(Space.AGENTS)) {
      throw Problem.invalid("The agents' space cannot be deleted");
    }
    authorities.change(
        (db, directory) -> {
          Space space = directory.space(name);
          CertificateStore.forgetSpace(db, name);
          AuthorityStore.deleteSpace(db, name);
          forgetGrants.accept(db);
          return space.audited(db, actor, "space.delete", Map.of());
        });
  }
}
