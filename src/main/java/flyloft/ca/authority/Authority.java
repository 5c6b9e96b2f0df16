package flyloft.ca.authority;

import flyloft.ca.x509.Signer;
import flyloft.http.Problem;
import java.util.Optional;
import org.bouncycastle.cert.X509CertificateHolder;

/** One CA certificate. It has a signer if its key is held, and a parent unless it is a root. */
public record Authority(
    String name,
    Optional<String> parent,
    X509CertificateHolder certificate,
    Optional<Signer> signer) {

  public Signer requireSigner() {
    return signer.orElseThrow(() -> Problem.invalid("Flyloft does not hold the key of " + name));
  }

  public boolean isRoot() {
    return certificate.getIssuer().equals(certificate.getSubject());
  }
}
