package flyloft.ca.x509;

import java.math.BigInteger;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.CRLNumber;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v2CRLBuilder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.bc.BcX509ExtensionUtils;

/** A CA's name and key, which sign certificates and CRLs. */
public final class Signer {
  // For agents whose clocks are behind.
  private static final Duration BACKDATING = Duration.ofDays(1);

  private final X500Name name;
  private final Extension keyId;
  private final PrivateKey key;

  /** What a certificate will say. Its authority key id is always the signer's. */
  public record Draft(
      X500Name subject, SubjectPublicKeyInfo key, List<Extension> extensions, Duration life) {

    /** The same certificate with a new life. */
    public static Draft renewing(X509CertificateHolder old, Duration life) {
      return new Draft(
          old.getSubject(), old.getSubjectPublicKeyInfo(), Certificates.extensions(old), life);
    }
  }

  private Signer(X500Name name, SubjectKeyIdentifier id, PrivateKey key) {
    this.name = name;
    this.key = key;
    keyId =
        Certificates.extension(
            Extension.authorityKeyIdentifier, new AuthorityKeyIdentifier(id.getKeyIdentifier()));
  }

  /** The key id is copied where there is one, as other tools compute it in other ways. */
  public static Signer of(X509CertificateHolder certificate, PrivateKey key) {
    SubjectKeyIdentifier id = SubjectKeyIdentifier.fromExtensions(certificate.getExtensions());
    return new Signer(
        certificate.getSubject(),
        id == null ? idOf(certificate.getSubjectPublicKeyInfo()) : id,
        key);
  }

  /** For a root that has no certificate yet. */
  public static Signer of(X500Name name, PrivateKey key) {
    return new Signer(name, idOf(Keys.publicOf(key)), key);
  }

  private static SubjectKeyIdentifier idOf(SubjectPublicKeyInfo key) {
    return new BcX509ExtensionUtils().createSubjectKeyIdentifier(key);
  }

  public PrivateKey key() {
    return key;
  }

  public X509CertificateHolder sign(BigInteger serial, Draft draft) {
    Instant now = Instant.now();
    X509v3CertificateBuilder builder =
        new X509v3CertificateBuilder(
            name,
            serial,
            Date.from(now.minus(BACKDATING)),
            Date.from(now.plus(draft.life())),
            draft.subject(),
            draft.key());
    return Der.trusted(
        () -> {
          builder.addExtension(keyId);
          for (Extension extension : draft.extensions()) {
            if (!extension.getExtnId().equals(Extension.authorityKeyIdentifier)) {
              builder.addExtension(extension);
            }
          }
          if (!builder.hasExtension(Extension.subjectKeyIdentifier)) {
            builder.addExtension(Extension.subjectKeyIdentifier, false, idOf(draft.key()));
          }
          return builder.build(Keys.signer(key));
        });
  }

  /** Lists all that {@code earlier} does, and then the new entries. */
  public X509CRLHolder crl(
      BigInteger number, Optional<X509CRLHolder> earlier, List<Revocation> entries, Duration life) {
    Instant now = Instant.now();
    // Other servers' clocks may be behind too, and Jetty refuses a CRL from the future.
    X509v2CRLBuilder builder = new X509v2CRLBuilder(name, Date.from(now.minusSeconds(60)));
    builder.setNextUpdate(Date.from(now.plus(life)));
    earlier.ifPresent(builder::addCRL);
    for (Revocation entry : entries) {
      builder.addCRLEntry(entry.serial(), Date.from(entry.at()), entry.reason());
    }
    return Der.trusted(
        () ->
            builder
                .addExtension(keyId)
                .addExtension(Extension.cRLNumber, false, new CRLNumber(number))
                .build(Keys.signer(key)));
  }
}
