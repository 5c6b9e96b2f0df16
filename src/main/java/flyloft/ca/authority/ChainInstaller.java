package flyloft.ca.authority;

import flyloft.ca.store.AuthorityStore;
import flyloft.ca.store.CertificateStore;
import flyloft.ca.store.CertificateStore.Issued;
import flyloft.ca.store.CrlStore;
import flyloft.ca.store.CrlStore.Kind;
import flyloft.ca.store.ListingStore;
import flyloft.ca.store.RevocationStore;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Revocation;
import flyloft.ca.x509.Signer;
import flyloft.db.ChangeStore;
import flyloft.http.Problem;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;
import org.jdbi.v3.core.Handle;

/**
 * Makes a chain the CA of a space, inside {@link Authorities#change}. Authorities that are already
 * known are kept, and take a certificate that lasts longer.
 */
public final class ChainInstaller {
  private final Authorities authorities;
  private final Handle db;
  private final Directory before;
  private final String space;
  private final Chain chain;
  private final Map<X509CertificateHolder, String> names = new LinkedHashMap<>();
  private final List<String> changed = new ArrayList<>();

  public ChainInstaller(Authorities authorities, Handle db, String space, Chain chain) {
    if (!space.matches(Space.NAME_PATTERN)) {
      throw Problem.invalid("A space's name is up to 40 lower-case letters, digits and dashes");
    }
    this.authorities = authorities;
    this.db = db;
    this.before = authorities.read(db);
    this.space = space;
    this.chain = chain;
    chain.certificates().forEach(certificate -> names.put(certificate, nameFor(certificate)));
  }

  /** For a space that is new, or whose CA this already is. */
  public Space install() {
    List<String> issuers =
        before.findSpace(space).map(Space::issuerNames).orElse(List.of(signer()));
    if (!issuers.contains(signer())) {
      throw Problem.invalid(
          "The database already has another CA for %s: %s, not %s"
              .formatted(
                  space,
                  before.space(space).issuer().certificate().getSubject(),
                  chain.signing().getSubject()));
    }
    return install(issuers);
  }

  /** Makes this the space's signer. Earlier ones stay in its bundle, and keep their CRLs. */
  Space takeOver() {
    List<String> earlier = before.space(space).issuerNames();
    return install(Stream.concat(Stream.of(signer()), earlier.stream()).distinct().toList());
  }

  private Space install(List<String> issuers) {
    refuseSharedSigner();
    chain.certificates().forEach(this::save);
    Directory saved = authorities.read(db);
    names.forEach((certificate, name) -> saveRecords(saved.authority(name), certificate));
    List<String> earlier = before.findSpace(space).map(Space::chainNames).orElse(List.of());
    List<String> all = Stream.concat(names.values().stream(), earlier.stream()).distinct().toList();
    if (!changed.isEmpty() || !all.equals(earlier)) {
      boolean asGiven = certificates(saved, all).equals(chain.certificates());
      String bundle = asGiven ? chain.bundle() : Pem.bundle(certificates(saved, all));
      AuthorityStore.putSpace(db, space, issuers, all, bundle);
    }
    for (Space other : before.spaces().values()) {
      if (!other.name().equals(space) && !Collections.disjoint(other.chainNames(), changed)) {
        String bundle = Pem.bundle(certificates(saved, other.chainNames()));
        AuthorityStore.putSpace(db, other.name(), other.issuerNames(), other.chainNames(), bundle);
      }
    }
    return authorities.read(db).space(space);
  }

  private String signer() {
    return name(chain.signing());
  }

  private String name(X509CertificateHolder certificate) {
    return Objects.requireNonNull(names.get(certificate));
  }

  private String nameFor(X509CertificateHolder certificate) {
    Optional<Authority> known = before.withSubject(certificate.getSubject());
    if (known.isPresent()) {
      if (!Keys.same(
          known.get().certificate().getSubjectPublicKeyInfo(),
          certificate.getSubjectPublicKeyInfo())) {
        throw Problem.invalid(
            "The database already has another CA named %s, with another key"
                .formatted(certificate.getSubject()));
      }
      return known.get().name();
    }
    boolean root = certificate.getIssuer().equals(certificate.getSubject());
    String stem = space + (certificate.equals(chain.signing()) ? "" : root ? "-root" : "-ancestor");
    String name = stem;
    for (int n = 2; before.authorities().containsKey(name) || names.containsValue(name); n++) {
      name = stem + "-" + n;
    }
    return name;
  }

  // Otherwise whoever trusts the one space would trust the other's certificates too.
  private void refuseSharedSigner() {
    for (Space other : before.spaces().values()) {
      boolean shared =
          other.chainNames().contains(signer())
              || !Collections.disjoint(other.issuerNames(), names.values());
      if (shared && !other.name().equals(space)) {
        throw Problem.invalid(
            "The spaces %s and %s may share ancestors, but neither's signer may be in the other's chain"
                .formatted(space, other.name()));
      }
    }
  }

  private void save(X509CertificateHolder given) {
    Optional<X509CertificateHolder> longerLived =
        before
            .withSubject(given.getSubject())
            .map(Authority::certificate)
            .filter(known -> !Certificates.expiry(given).isAfter(Certificates.expiry(known)));
    if (longerLived.isEmpty()) {
      before.withSubject(given.getSubject()).ifPresent(known -> refuseOrphaning(known, given));
      changed.add(name(given));
    }
    X509CertificateHolder kept = longerLived.orElse(given);
    authorities.save(
        db,
        new Authority(
            name(given),
            chain.parentOf(given).map(this::name),
            kept,
            chain.keyOf(given).map(key -> Signer.of(kept, key))));
  }

  private void refuseOrphaning(Authority known, X509CertificateHolder successor) {
    BigInteger serial = known.certificate().getSerialNumber();
    if (serial.equals(successor.getSerialNumber())) {
      return;
    }
    ListingStore.eachServed(
        db,
        space,
        served -> {
          X509CertificateHolder leaf = Der.certificate(served.der());
          AuthorityKeyIdentifier id = AuthorityKeyIdentifier.fromExtensions(leaf.getExtensions());
          if (id != null
              && serial.equals(id.getAuthorityCertSerialNumber())
              && leaf.getIssuer().equals(successor.getSubject())
              && leaf.isValidOn(Date.from(Instant.now()))) {
            throw Problem.invalid(
                "The certificate of %s is tied to its CA's serial: have %s signed again with serial 0x%X"
                    .formatted(served.name(), successor.getSubject(), serial));
          }
        });
  }

  private void saveRecords(Authority authority, X509CertificateHolder given) {
    String issuer = authority.parent().orElse(authority.name());
    if (authority.isRoot() || authority.parent().isPresent()) {
      CertificateStore.remember(
          db, List.of(Issued.of(issuer, null, Certificates.name(given), given)));
    }
    chain.crlOf(given).ifPresent(crl -> saveCrl(authority, crl));
  }

  private void saveCrl(Authority authority, X509CRLHolder crl) {
    String name = authority.name();
    var number = Certificates.number(crl);
    if (authority.signer().isPresent()) {
      boolean first = CrlStore.find(db, name, Kind.FULL).isEmpty();
      long version = ChangeStore.publish(db, RevocationStore.TOPIC);
      RevocationStore.revoke(db, name, Revocation.in(crl), version);
      CrlStore.put(db, name, Kind.FULL, Der.of(crl), number, version);
      if (!first) {
        CrlStore.markStale(db, name);
      }
    } else if (number.add(BigInteger.ONE).compareTo(CrlStore.nextNumber(db, name)) >= 0) {
      CrlStore.put(db, name, Kind.FULL, Der.of(crl), number, 0);
    }
  }

  private static List<X509CertificateHolder> certificates(Directory directory, List<String> names) {
    return names.stream().map(name -> directory.authority(name).certificate()).toList();
  }
}
