package flyloft.bench;

import flyloft.ca.Ca;
import flyloft.ca.CaSettings;
import flyloft.ca.authority.Space;
import flyloft.ca.x509.Names;
import flyloft.ca.x509.Pem;
import flyloft.ca.x509.Signer;
import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.sandbox.Identity;
import flyloft.secrets.Keyring;
import java.math.BigInteger;
import java.security.KeyPair;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;

/** Signs agents' certificates with a sandbox's own CA key, without enrolling them. */
final class DirectCa {
  private final Signer signer;
  private final List<Extension> profile;

  DirectCa(Settings settings, Database database, Keyring keyring) {
    Ca ca = Ca.open(CaSettings.from(settings), database, keyring);
    signer = ca.authorities().current().space(Space.AGENTS).issuer().requireSigner();
    profile = ca.settings().policies().agents().profile();
  }

  Identity issue(String certname, KeyPair pair) {
    Signer.Draft draft =
        new Signer.Draft(
            Names.subject(certname),
            SubjectPublicKeyInfo.getInstance(pair.getPublic().getEncoded()),
            profile,
            Duration.ofDays(365));
    BigInteger serial = BigInteger.valueOf(UUID.randomUUID().getMostSignificantBits()).abs();
    String pem = Pem.text(signer.sign(serial, draft));
    return new Identity(Identity.certificates(pem).get(0), pair.getPrivate());
  }
}
