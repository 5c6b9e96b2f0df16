package flyloft.ca.authority;

import flyloft.ca.store.RevocationStore;
import flyloft.ca.store.RevocationStore.Listed;
import flyloft.ca.x509.Der;
import flyloft.db.Database;
import java.math.BigInteger;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.security.auth.x500.X500Principal;

/**
 * The client certificates that must be refused. TLS checks a CRL only at the handshake, so this is
 * asked on every request, and answers from memory.
 */
public final class Distrust {
  private record Issuer(boolean forAgents, Set<BigInteger> revoked) {}

  private final Database database;
  private final Authorities authorities;
  private volatile Map<X500Principal, Issuer> bySubject = Map.of();
  private Map<String, Issuer> byName = Map.of();
  private long version;

  public Distrust(Database database, Authorities authorities) {
    this.database = database;
    this.authorities = authorities;
  }

  /** An issuer that Flyloft does not know is TLS's business alone. */
  public Optional<String> refusal(X509Certificate certificate) {
    Issuer issuer = bySubject.get(certificate.getIssuerX500Principal());
    if (issuer != null && !issuer.forAgents()) {
      return Optional.of("Forbidden request: this certificate's CA is not trusted for agents");
    }
    if (issuer != null && issuer.revoked().contains(certificate.getSerialNumber())) {
      return Optional.of("Forbidden request: the certificate has been revoked");
    }
    return Optional.empty();
  }

  /** Reads everything again, as entries may have left the CRL. */
  public synchronized void reload() {
    Directory directory = authorities.refresh();
    List<Listed> listed = database.query(db -> RevocationStore.listedAfter(db, 0));
    List<String> agentChain =
        directory.findSpace(Space.AGENTS).map(Space::chainNames).orElse(List.of());
    Map<X500Principal, Issuer> subjects = new HashMap<>();
    byName = new HashMap<>();
    version = 0;
    for (Authority authority : directory.authorities().values()) {
      Issuer issuer =
          new Issuer(agentChain.contains(authority.name()), ConcurrentHashMap.newKeySet());
      subjects.put(new X500Principal(Der.of(authority.certificate().getSubject())), issuer);
      byName.put(authority.name(), issuer);
    }
    add(listed);
    bySubject = subjects;
  }

  /** Reads only what was revoked since the last time. */
  public synchronized void catchUp() {
    long known = version;
    add(database.query(db -> RevocationStore.listedAfter(db, known)));
  }

  private void add(List<Listed> listed) {
    for (Listed entry : listed) {
      Issuer issuer = byName.get(entry.issuer());
      if (issuer != null && issuer.forAgents()) {
        issuer.revoked().add(entry.serial());
      }
      version = Math.max(version, entry.version());
    }
  }
}
