package flyloft.ca.x509;

import flyloft.http.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;

/** A certificate signing request, decoded whole so that no later step can stumble over it. */
public final class Csr {
  private final PKCS10CertificationRequest request;
  private final String name;
  private final List<Extension> extensions;
  private final List<String> altNames;
  private final Optional<String> password;
  private final boolean renewsItself;

  private Csr(PKCS10CertificationRequest request) {
    this.request = request;
    name = Names.commonName(request.getSubject());
    extensions = Certificates.list(request.getRequestedExtensions());
    altNames = AltNames.of(extensions);
    password = attribute(PKCSObjectIdentifiers.pkcs_9_at_challengePassword);
    renewsItself = attribute(PuppetOids.AUTO_RENEW).equals(Optional.of("true"));
  }

  public static Csr parse(String pem, String source) {
    List<Pem> blocks = Pem.parse(pem, source, Pem.REQUEST);
    if (blocks.size() != 1) {
      throw Problem.invalid(
          source + " must hold one PEM certificate request, and holds " + blocks.size());
    }
    return Der.untrusted(
        source + " holds a damaged certificate request", () -> decode(blocks.get(0).der()));
  }

  public static Csr decode(byte[] der) {
    return new Csr(Der.trusted(() -> new PKCS10CertificationRequest(der)));
  }

  private Optional<String> attribute(ASN1ObjectIdentifier oid) {
    return Arrays.stream(request.getAttributes(oid))
        .flatMap(attribute -> Arrays.stream(attribute.getAttributeValues()))
        .map(value -> value instanceof ASN1String text ? text.getString() : value.toString())
        .findFirst();
  }

  public void checkSignature() {
    String refusal = "CSR contains a public key that does not correspond to the signing key";
    if (!Der.untrusted(refusal, () -> request.isSignatureValid(Keys.verifier(key())))) {
      throw Problem.invalid(refusal);
    }
  }

  /** The subject's common name. */
  public String name() {
    return name;
  }

  public SubjectPublicKeyInfo key() {
    return request.getSubjectPublicKeyInfo();
  }

  public List<Extension> extensions() {
    return extensions;
  }

  public List<String> altNames() {
    return altNames;
  }

  public Optional<String> challengePassword() {
    return password;
  }

  public boolean renewsItself() {
    return renewsItself;
  }

  public byte[] der() {
    return Der.trusted(request::getEncoded);
  }

  public String pem() {
    return Pem.text(Pem.REQUEST, der());
  }
}
