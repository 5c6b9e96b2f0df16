package flyloft.ca.authority;

import flyloft.ca.store.AuthorityStore;
import flyloft.ca.store.AuthorityStore.AuthorityRow;
import flyloft.ca.store.AuthorityStore.SpaceRow;
import flyloft.ca.store.Locks;
import flyloft.ca.x509.Der;
import flyloft.ca.x509.Keys;
import flyloft.ca.x509.Signer;
import flyloft.db.ChangeStore;
import flyloft.db.Database;
import flyloft.secrets.Keyring;
import java.security.PrivateKey;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import org.bouncycastle.cert.X509CertificateHolder;
import org.jdbi.v3.core.Handle;

/** Keeps the {@link Directory} in memory, with its keys decrypted, and orders changes to it. */
public final class Authorities {
  /** Published with each change to an authority, a space or a CRL, other than a revocation. */
  public static final String TOPIC = "ca";

  private final Database database;
  private final Keyring keyring;
  private final AtomicReference<Directory> latest =
      new AtomicReference<>(new Directory(-1, Map.of(), Map.of()));

  public Authorities(Database database, Keyring keyring) {
    this.database = database;
    this.keyring = keyring;
    refresh();
  }

  /** From memory. */
  public Directory current() {
    return Objects.requireNonNull(latest.get());
  }

  public Directory refresh() {
    return database.transaction(this::lock);
  }

  /** Keeps changes out until the transaction ends, and returns what holds meanwhile. */
  public Directory lock(Handle db) {
    Locks.authorities(db);
    if (ChangeStore.versions(db).getOrDefault(TOPIC, 0L) != current().version()) {
      latest.set(read(db));
    }
    return current();
  }

  /** Makes a change in one transaction, and tells every server. */
  public <T> T change(BiFunction<Handle, Directory, T> work) {
    T result =
        database.transaction(
            db -> {
              T done = work.apply(db, lock(db));
              ChangeStore.publish(db, TOPIC);
              return done;
            });
    refresh();
    return result;
  }

  /** What the transaction sees, its own changes included. */
  Directory read(Handle db) {
    Map<String, Authority> authorities = new TreeMap<>();
    for (AuthorityRow row : AuthorityStore.authorities(db)) {
      X509CertificateHolder certificate = Der.certificate(row.certificate());
      Optional<Signer> signer =
          Optional.ofNullable(row.sealedKey())
              .map(stored -> Keys.decode(keyring.unseal(stored, context(row.name()))))
              .map(key -> Signer.of(certificate, key));
      authorities.put(
          row.name(),
          new Authority(row.name(), Optional.ofNullable(row.parent()), certificate, signer));
    }
    Map<String, Space> spaces = new TreeMap<>();
    for (SpaceRow row : AuthorityStore.spaces(db)) {
      spaces.put(
          row.name(),
          new Space(
              row.name(),
              row.issuers().stream().map(authorities::get).toList(),
              row.chain().stream().map(authorities::get).toList(),
              row.bundle(),
              row.changedAt()));
    }
    return new Directory(ChangeStore.versions(db).getOrDefault(TOPIC, 0L), authorities, spaces);
  }

  /** Encrypts its key with the newest data key. */
  public void save(Handle db, Authority authority) {
    Optional<byte[]> key = authority.signer().map(Signer::key).map(PrivateKey::getEncoded);
    AuthorityStore.put(
        db,
        new AuthorityRow(
            authority.name(),
            authority.parent().orElse(null),
            Der.of(authority.certificate()),
            key.map(plain -> keyring.seal(plain, context(authority.name()))).orElse(null)));
  }

  private static String context(String authority) {
    return "the key of the authority " + authority;
  }
}
