package flyloft.ca.authority;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.ca.x509.Certificates;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.Status;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bouncycastle.cert.X509CertificateHolder;
import org.jdbi.v3.core.Handle;

/**
 * A namespace of certificate names.
 *
 * @param issuers the authority that signs for it, and then those that once did
 * @param chain the authorities in its bundle, in that order
 */
public record Space(
    String name, List<Authority> issuers, List<Authority> chain, String bundle, Instant changedAt) {
  /** The one space whose certificates are trusted as agents. */
  public static final String AGENTS = "puppet-ca";

  public static final String NAME_PATTERN = "[a-z][a-z0-9-]{0,39}";

  public Authority issuer() {
    return issuers.get(0);
  }

  /** Writes the audit entry of a change that left it like this. */
  public Space audited(Handle db, Actor actor, String action, Map<String, ?> more) {
    X509CertificateHolder certificate = issuer().certificate();
    Map<String, Object> details = new HashMap<>(more);
    details.put("signer", issuer().name());
    details.put("subject", certificate.getSubject().toString());
    details.put("fingerprint", Status.fingerprint(Der.of(certificate)));
    details.put("expires_at", Certificates.expiry(certificate).toString());
    details.put("chain", chainNames());
    AuditStore.add(db, actor, action, name, details);
    return this;
  }

  public List<String> issuerNames() {
    return issuers.stream().map(Authority::name).toList();
  }

  public List<String> chainNames() {
    return chain.stream().map(Authority::name).toList();
  }
}
