package flyloft.pdb;

import flyloft.ca.x509.PuppetOids;
import flyloft.http.Client;
import flyloft.http.Problem;
import flyloft.query.NodeScope;
import java.security.cert.X509Certificate;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.x509.Extension;
import org.jspecify.annotations.Nullable;

/** Decides what a caller may do, and which nodes it sees. Nothing else in /pdb decides that. */
record Access(PdbSettings settings, String ownCertname) {
  enum Need {
    /** Queries, meta and metrics. */
    READ,
    /** Commands and administration. */
    EVERYTHING
  }

  /** The nodes that the caller may see, or a 403. */
  NodeScope grant(Entrance entrance, Client client, Need need) {
    if (entrance == Entrance.PLAIN) {
      return NodeScope.ALL;
    }
    if (!client.authenticated()) {
      throw new Problem(403, "Forbidden: present a client certificate");
    }
    String name = client.name();
    if (settings.allow().contains(name)
        || name.equals(ownCertname)
        || hasCliAuth(client.certificate())
        || (need == Need.READ && settings.allowRead().contains(name))) {
      return NodeScope.ALL;
    }
    throw new Problem(
        403,
        "Forbidden: %s is not in flyloft.puppetdb.allow%s"
            .formatted(name, need == Need.READ ? " or allow-read" : ""));
  }

  private static boolean hasCliAuth(@Nullable X509Certificate certificate) {
    byte[] value =
        certificate == null ? null : certificate.getExtensionValue(PuppetOids.CLI_AUTH.getId());
    return value != null
        && PuppetOids.text(
                new Extension(PuppetOids.CLI_AUTH, false, ASN1OctetString.getInstance(value)))
            .equals("true");
  }
}
