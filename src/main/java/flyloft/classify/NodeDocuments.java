package flyloft.classify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import flyloft.classify.DocumentStore.Written;
import flyloft.db.Database;
import flyloft.db.Versions;
import flyloft.secrets.Keyring;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jdbi.v3.core.Handle;

/**
 * One encrypted text for each node. This process knows which nodes have one and at which revision,
 * so a request asks Postgres only for a text that it has not seen.
 */
final class NodeDocuments {
  private static final long REMEMBERED_BYTES = 64 << 20;
  private static final int ENTRY_BYTES = 200;

  private final Database database;
  private final Keyring keyring;
  private final DocumentStore store;
  private final Cache<Written, String> texts =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(REMEMBERED_BYTES)
          .weigher((Written key, String text) -> ENTRY_BYTES + text.length())
          .build();

  /** The index holds all that was written up to here. Written under this object's lock. */
  private volatile long version;

  private volatile Map<String, Written> index = new ConcurrentHashMap<>();

  NodeDocuments(String kind, Database database, Keyring keyring) {
    this.database = database;
    this.keyring = keyring;
    store = new DocumentStore(kind);
  }

  /** At least as new as those versions. */
  Optional<String> at(Versions versions, String certname) {
    if (versions.of(store.kind()) != version) {
      database.run(this::catchUp);
    }
    return lastKnown(certname);
  }

  /** As new as the last request that reached Postgres. */
  Optional<String> lastKnown(String certname) {
    Written written = index.get(certname);
    if (written == null) {
      return Optional.empty();
    }
    String remembered = texts.getIfPresent(written);
    if (remembered != null) {
      return Optional.of(remembered);
    }
    Optional<String> text = database.query(db -> find(db, certname));
    text.ifPresent(found -> texts.put(written, found));
    return text;
  }

  private synchronized void catchUp(Handle db) {
    List<Written> changes = store.writtenFrom(db, version);
    // Only the last write that was seen proves that the database was not restored since.
    if (changes.stream().anyMatch(written -> written.revision() == version)) {
      enter(changes, index);
    } else {
      Map<String, Written> anew = new ConcurrentHashMap<>();
      changes = version == 0 ? changes : store.writtenFrom(db, 0);
      enter(changes, anew);
      index = anew;
      texts.invalidateAll();
    }
    version = changes.stream().mapToLong(Written::revision).max().orElse(0);
  }

  private static void enter(List<Written> changes, Map<String, Written> into) {
    for (Written written : changes) {
      into.compute(written.certname(), (name, old) -> written.exists() ? written : null);
    }
  }

  Optional<String> find(Handle db, String certname) {
    return store
        .find(db, certname)
        .map(bytes -> new String(keyring.unseal(bytes, context(certname)), UTF_8));
  }

  Optional<String> findToChange(Handle tx, String certname) {
    store.lock(tx, certname);
    return find(tx, certname);
  }

  List<String> certnames(String after, int limit) {
    return database.query(db -> store.certnames(db, after, limit));
  }

  void put(Handle tx, String certname, String text) {
    store.write(tx, certname, keyring.seal(text.getBytes(UTF_8), context(certname)));
  }

  void remove(Handle tx, String certname) {
    store.write(tx, certname, null);
  }

  private String context(String certname) {
    return store.kind() + " of " + certname;
  }
}
