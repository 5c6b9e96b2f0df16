package flyloft.ca.x509;

import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERIA5String;
import org.bouncycastle.asn1.misc.MiscObjectIdentifiers;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.cert.CertException;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;
import org.jspecify.annotations.Nullable;

/** Questions about certificates and CRLs, and the extensions that go into them. */
public final class Certificates {
  public static final Extension COMMENT =
      extension(
          MiscObjectIdentifiers.netscapeCertComment,
          new DERIA5String("Puppet Server Internal Certificate"));

  private Certificates() {}

  public static Extension extension(ASN1ObjectIdentifier oid, ASN1Encodable value) {
    return Der.trusted(() -> Extension.create(oid, false, value));
  }

  public static Extension critical(ASN1ObjectIdentifier oid, ASN1Encodable value) {
    return Der.trusted(() -> Extension.create(oid, true, value));
  }

  public static List<Extension> list(@Nullable Extensions extensions) {
    return extensions == null
        ? List.of()
        : Arrays.stream(extensions.getExtensionOIDs()).map(extensions::getExtension).toList();
  }

  public static List<Extension> extensions(X509CertificateHolder certificate) {
    return list(certificate.getExtensions());
  }

  public static String name(X509CertificateHolder certificate) {
    return Names.commonName(certificate.getSubject());
  }

  /** A serial as people see it, and as {@code ca prune} takes it. */
  public static String hex(BigInteger serial) {
    return "0x%04X".formatted(serial);
  }

  public static Instant expiry(X509CertificateHolder certificate) {
    return certificate.getNotAfter().toInstant();
  }

  public static Optional<Instant> expiry(X509CRLHolder crl) {
    return Optional.ofNullable(crl.getNextUpdate()).map(date -> date.toInstant());
  }

  public static boolean isCa(X509CertificateHolder certificate) {
    BasicConstraints constraints = BasicConstraints.fromExtensions(certificate.getExtensions());
    return constraints != null && constraints.isCA();
  }

  public static boolean issued(X509CertificateHolder issuer, X509CertificateHolder certificate) {
    try {
      return certificate.getIssuer().equals(issuer.getSubject())
          && certificate.isSignatureValid(Keys.verifier(issuer.getSubjectPublicKeyInfo()));
    } catch (CertException | RuntimeException anotherKindOfKey) {
      return false;
    }
  }

  public static boolean issued(X509CertificateHolder issuer, X509CRLHolder crl) {
    try {
      return crl.getIssuer().equals(issuer.getSubject())
          && crl.isSignatureValid(Keys.verifier(issuer.getSubjectPublicKeyInfo()));
    } catch (CertException | RuntimeException anotherKindOfKey) {
      return false;
    }
  }

  /** Zero for a CRL without a number. */
  public static BigInteger number(X509CRLHolder crl) {
    Extension number = crl.getExtension(Extension.cRLNumber);
    return number == null
        ? BigInteger.ZERO
        : ASN1Integer.getInstance(number.getParsedValue()).getValue();
  }
}
