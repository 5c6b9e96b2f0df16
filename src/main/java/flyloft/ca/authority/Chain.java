package flyloft.ca.authority;

import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Pem;
import flyloft.http.Problem;
import java.security.PrivateKey;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;

/**
 * A CA on its way in.
 *
 * @param keys the signing key, and then any keys of its ancestors
 */
public record Chain(
    String bundle,
    List<X509CertificateHolder> certificates,
    List<PrivateKey> keys,
    List<X509CRLHolder> crls) {

  /** Of several certificates for one subject, as after an extension, the latest counts. */
  public static Chain of(
      String bundle, String source, List<PrivateKey> keys, List<X509CRLHolder> crls) {
    Map<X500Name, X509CertificateHolder> bySubject = new LinkedHashMap<>();
    for (X509CertificateHolder certificate : Pem.certificates(bundle, source)) {
      bySubject.merge(
          certificate.getSubject(),
          certificate,
          BinaryOperator.maxBy(Comparator.comparing(X509CertificateHolder::getNotAfter)));
    }
    // Postgres's text has no NUL, and no PEM file has one.
    if (bundle.contains("\0")) {
      throw Problem.invalid(source + " is not a text file");
    }
    Chain chain = new Chain(bundle, List.copyOf(bySubject.values()), keys, crls);
    X509CertificateHolder signing =
        chain
            .certificateOf(keys.get(0))
            .orElseThrow(
                () -> Problem.invalid("No certificate in " + source + " is for the CA's key"));
    if (!Certificates.isCa(signing)) {
      throw Problem.invalid(signing.getSubject() + " in " + source + " is not a CA certificate");
    }
    return chain;
  }

  public X509CertificateHolder signing() {
    return certificateOf(keys.get(0)).orElseThrow();
  }

  private Optional<X509CertificateHolder> certificateOf(PrivateKey key) {
    return certificates.stream().filter(certificate -> matches(certificate, key)).findFirst();
  }

  Optional<PrivateKey> keyOf(X509CertificateHolder certificate) {
    return keys.stream().filter(key -> matches(certificate, key)).findFirst();
  }

  static boolean matches(X509CertificateHolder certificate, PrivateKey key) {
    return Keys.same(certificate.getSubjectPublicKeyInfo(), Keys.publicOf(key));
  }

  Optional<X509CertificateHolder> parentOf(X509CertificateHolder child) {
    return certificates.stream()
        .filter(other -> !other.equals(child) && Certificates.issued(other, child))
        .findFirst();
  }

  /** The one with the highest number among those that this certificate's key signed. */
  public Optional<X509CRLHolder> crlOf(X509CertificateHolder certificate) {
    return crls.stream()
        .filter(crl -> Certificates.issued(certificate, crl))
        .max(Comparator.comparing(Certificates::number));
  }
}
