package flyloft.ca.x509;

import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.X509CRLEntryHolder;
import org.bouncycastle.cert.X509CRLHolder;

/** One entry of a CRL. The reason is RFC 5280's code, where 0 gives none. */
public record Revocation(BigInteger serial, Instant at, int reason) {
  public static List<Revocation> in(X509CRLHolder crl) {
    List<Revocation> all = new ArrayList<>();
    for (Object each : crl.getRevokedCertificates()) {
      X509CRLEntryHolder entry = (X509CRLEntryHolder) each;
      Extension reason = entry.getExtension(Extension.reasonCode);
      all.add(
          new Revocation(
              entry.getSerialNumber(),
              entry.getRevocationDate().toInstant(),
              reason == null
                  ? CRLReason.unspecified
                  : CRLReason.getInstance(reason.getParsedValue()).getValue().intValue()));
    }
    return all;
  }
}
