package flyloft.ca.authority;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.ca.store.CertificateStore;
import flyloft.ca.store.CrlStore;
import flyloft.ca.store.SecretStore;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Names;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Signer;
import flyloft.ca.x509.Signer.Draft;
import flyloft.http.Problem;
import java.security.PrivateKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.pkcs.PKCS10CertificationRequestBuilder;
import org.jdbi.v3.core.Handle;

/**
 * Gives a space its CA: under a new root, under an authority that is held, or under an outside one.
 */
public record Founding(Authorities authorities, CaSecrets secrets) {
  /** As with {@code puppetserver ca setup}. */
  public static final Duration DEFAULT_LIFE = Duration.ofDays(15 * 365);

  private static final List<Extension> CA_EXTENSIONS =
      List.of(
          Certificates.critical(Extension.basicConstraints, new BasicConstraints(true)),
          Certificates.critical(
              Extension.keyUsage,
              // OCSP answers are digital signatures.
              new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign | KeyUsage.digitalSignature)));

  /** Without a parent, a new root is made too. */
  public record Plan(String name, KeyType keyType, Duration life, Optional<String> parent) {}

  public Space create(Actor actor, String space, Plan plan) {
    return authorities.change(
        (db, directory) -> {
          refuseExisting(directory, space);
          return create(db, actor, directory, space, plan);
        });
  }

  /** Inside {@link Authorities#change}. */
  public Space create(Handle db, Actor actor, Directory directory, String space, Plan plan) {
    return new ChainInstaller(authorities, db, space, newChain(db, directory, plan))
        .install()
        .audited(db, actor, "ca.init", Map.of());
  }

  /** Certificates that the space has issued stay good. */
  public Space move(Actor actor, String space, Plan plan) {
    if (space.equals(Space.AGENTS)) {
      throw Problem.invalid(
          "Agents would not trust a new signer. Use ca extend to give this one more time");
    }
    return authorities.change(
        (db, directory) ->
            new ChainInstaller(authorities, db, space, newChain(db, directory, plan))
                .takeOver()
                .audited(db, actor, "space.move", Map.of()));
  }

  private static void refuseExisting(Directory directory, String space) {
    if (directory.findSpace(space).isPresent()) {
      throw Problem.invalid("The database already has a CA for " + space);
    }
  }

  private static Chain newChain(Handle db, Directory directory, Plan plan) {
    List<X509CertificateHolder> certificates = new ArrayList<>();
    Signer parent;
    if (plan.parent().isPresent()) {
      parent = directory.authority(plan.parent().get()).requireSigner();
      for (Optional<String> next = plan.parent(); next.isPresent(); ) {
        Authority ancestor = directory.authority(next.get());
        certificates.add(ancestor.certificate());
        next = ancestor.parent();
      }
    } else {
      String suffix = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
      X500Name name = Names.subject("Puppet Root CA: " + suffix);
      parent = Signer.of(name, plan.keyType().generate());
      certificates.add(signCa(db, parent, name, parent.key(), plan.life()));
    }
    PrivateKey key = plan.keyType().generate();
    certificates.add(0, signCa(db, parent, Names.subject(plan.name()), key, plan.life()));
    return new Chain(Pem.bundle(certificates), certificates, List.of(key, parent.key()), List.of());
  }

  private static X509CertificateHolder signCa(
      Handle db, Signer parent, X500Name name, PrivateKey key, Duration life) {
    return parent.sign(
        CertificateStore.nextSerial(db), new Draft(name, Keys.publicOf(key), CA_EXTENSIONS, life));
  }

  /**
   * A CSR for an outside CA to sign. It is for the space's key if there is one. Otherwise a key is
   * made, which waits for {@link #installSigned}.
   */
  public String request(Actor actor, String space, String newName, KeyType newKey) {
    return authorities.change(
        (db, directory) -> {
          Optional<Authority> issuer = directory.findSpace(space).map(Space::issuer);
          if (issuer.isEmpty() && secrets.find(db, waitingKey(space)).isEmpty()) {
            secrets.put(db, waitingKey(space), Keys.pem(newKey.generate()));
          }
          X500Name name =
              issuer.map(it -> it.certificate().getSubject()).orElse(Names.subject(newName));
          PrivateKey key = keyToCertify(db, directory, space);
          var request =
              new PKCS10CertificationRequestBuilder(name, Keys.publicOf(key))
                  .addAttribute(
                      PKCSObjectIdentifiers.pkcs_9_at_extensionRequest,
                      new Extensions(CA_EXTENSIONS.toArray(Extension[]::new)))
                  .build(Keys.signer(key));
          AuditStore.add(db, actor, "ca.csr", space, Map.of("subject", name.toString()));
          return Pem.text(Pem.REQUEST, Der.trusted(request::getEncoded));
        });
  }

  public boolean awaitsSignature(Handle db, String space) {
    return SecretStore.find(db, waitingKey(space)).isPresent();
  }

  /** Takes the answer to {@link #request}: the whole chain, and a CRL for each outside CA. */
  public Space installSigned(
      Actor actor, String space, String bundle, String source, List<X509CRLHolder> crls) {
    return authorities.change(
        (db, directory) ->
            installWhole(
                    db,
                    space,
                    Chain.of(bundle, source, List.of(keyToCertify(db, directory, space)), crls))
                .audited(db, actor, "ca.install", Map.of()));
  }

  /** Takes a CA whose key was made elsewhere. */
  public Space adopt(Actor actor, String space, Chain chain) {
    return authorities.change(
        (db, directory) -> {
          refuseExisting(directory, space);
          return installWhole(db, space, chain).audited(db, actor, "ca.import", Map.of());
        });
  }

  private Space installWhole(Handle db, String space, Chain chain) {
    Space installed = new ChainInstaller(authorities, db, space, chain).install();
    for (Authority authority : installed.chain()) {
      X509CertificateHolder certificate = authority.certificate();
      if (authority.parent().isEmpty() && !authority.isRoot()) {
        throw Problem.invalid("The bundle lacks the certificate of " + certificate.getIssuer());
      }
      if (authority.signer().isEmpty()
          && CrlStore.find(db, authority.name(), CrlStore.Kind.FULL).isEmpty()) {
        throw Problem.invalid(
            "The CRL chain lacks the CRL of " + certificate.getSubject() + ", which agents check");
      }
    }
    SecretStore.delete(db, waitingKey(space));
    return installed;
  }

  private PrivateKey keyToCertify(Handle db, Directory directory, String space) {
    return directory
        .findSpace(space)
        .map(existing -> existing.issuer().requireSigner().key())
        .or(() -> secrets.find(db, waitingKey(space)).map(pem -> Keys.parse(pem, "The database")))
        .orElseThrow(() -> Problem.invalid("No key waits for a certificate: run ca csr first"));
  }

  // The name of a user's secret has no slash.
  private static String waitingKey(String space) {
    return "key/" + space;
  }
}
