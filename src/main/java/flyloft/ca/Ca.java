package flyloft.ca;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.ca.authority.Authorities;
import flyloft.ca.authority.CaSecrets;
import flyloft.ca.authority.Crls;
import flyloft.ca.authority.Founding;
import flyloft.ca.authority.Upkeep;
import flyloft.ca.cadir.CadirExport;
import flyloft.ca.enrol.NodeData;
import flyloft.ca.enrol.Registrations;
import flyloft.ca.enrol.Requests;
import flyloft.ca.enrol.Tokens;
import flyloft.ca.server.Expiry;
import flyloft.db.Database;
import flyloft.secrets.Keyring;

/**
 * The parts of the CA that need only the database and its key, so that a command can use them too.
 */
public record Ca(
    CaSettings settings,
    Database database,
    Keyring keyring,
    Authorities authorities,
    Crls crls,
    NodeData nodes) {

  public static Ca open(CaSettings settings, Database database, Keyring keyring) {
    Authorities authorities = new Authorities(database, keyring);
    return new Ca(
        settings,
        database,
        keyring,
        authorities,
        new Crls(database, authorities, settings.crlLife()),
        NodeData.UNTOUCHED);
  }

  /** For wherever certificates are cleaned. */
  public Ca with(NodeData inventory) {
    return new Ca(settings, database, keyring, authorities, crls, inventory);
  }

  public CaSecrets secrets() {
    return new CaSecrets(keyring);
  }

  public Requests requests() {
    return new Requests(keyring);
  }

  public Tokens tokens() {
    return new Tokens(database, keyring);
  }

  public Registrations registrations() {
    return new Registrations(database);
  }

  public Founding founding() {
    return new Founding(authorities, secrets());
  }

  public Upkeep upkeep() {
    return new Upkeep(authorities, settings.crlLife());
  }

  public Expiry expiry() {
    return new Expiry(database, authorities, crls);
  }

  public CadirExport export() {
    return new CadirExport(database, authorities, crls, requests());
  }

  /** Renews the CRLs, and drops what has expired. */
  void sweep() {
    crls.renew(Actor.SYSTEM);
    tokens().sweep();
    registrations().sweep();
  }

  /** Encrypts all that the CA keeps secret again, with the newest data key. */
  public void reseal(Actor actor) {
    authorities.change(
        (db, directory) -> {
          directory.authorities().values().forEach(authority -> authorities.save(db, authority));
          directory.spaces().keySet().forEach(space -> requests().reseal(db, space));
          secrets().reseal(db);
          AuditStore.add(db, actor, "key.reseal", keyring.fileKeyId());
          return directory;
        });
  }
}
