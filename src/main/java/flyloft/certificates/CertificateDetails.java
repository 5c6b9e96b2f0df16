package flyloft.certificates;

import flyloft.api.Doc;
import flyloft.ca.x509.AltNames;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Csr;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.PuppetOids;
import flyloft.ca.x509.Status;
import flyloft.certificates.CertificateSummary.State;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.X509CertificateHolder;
import org.jspecify.annotations.Nullable;

/** A certificate or a pending request, in full. */
public record CertificateDetails(
    String name,
    String space,
    State state,
    @Doc("In hex.") @Nullable String serial,
    @Nullable String issuer,
    @Nullable Instant startsAt,
    @Nullable Instant expiresAt,
    @Doc("SHA-256.") String fingerprint,
    List<String> altNames,
    @Doc("Puppet's extensions, by short name or OID.") Map<String, String> extensions,
    @Doc("Null for a request that holds a challenge password.") @Nullable String pem) {

  static CertificateDetails of(String space, String name, State state, byte[] der) {
    X509CertificateHolder certificate = Der.certificate(der);
    List<Extension> extensions = Certificates.extensions(certificate);
    return new CertificateDetails(
        name,
        space,
        state,
        Certificates.hex(certificate.getSerialNumber()),
        certificate.getIssuer().toString(),
        certificate.getNotBefore().toInstant(),
        Certificates.expiry(certificate),
        Status.fingerprint(der),
        AltNames.of(extensions),
        PuppetOids.texts(extensions),
        Pem.text(Pem.CERTIFICATE, der));
  }

  static CertificateDetails of(String space, String name, Csr csr) {
    return new CertificateDetails(
        name,
        space,
        State.REQUESTED,
        null,
        null,
        null,
        null,
        Status.fingerprint(csr.der()),
        csr.altNames(),
        PuppetOids.texts(csr.extensions()),
        csr.challengePassword().isPresent() ? null : csr.pem());
  }
}
