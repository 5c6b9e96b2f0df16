package flyloft.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Interner;
import flyloft.db.Database;
import flyloft.secrets.Keyring;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;

/**
 * Cached catalogs: the last one served to each node in memory, and all of them in Postgres. Neither
 * is ever invalidated, as each catalog is checked against its inputs whenever it is asked for.
 */
public final class CatalogCache {
  private static final int ENTRY_OVERHEAD = 2048;

  /** Either a catalog that holds, or the reason why none does. */
  record Lookup(Optional<CachedCatalog> hit, String missReason) {}

  private record Key(String certname, String question) {
    Key(CatalogRequest request) {
      this(request.certname(), request.question());
    }
  }

  private final CacheSettings settings;
  private final Database database;
  private final CachedCatalogStore store;
  private final Clock clock;
  private final Cache<Key, CachedCatalog> memory;
  // The nodes of a role read the same few hundred paths.
  private final Interner<List<List<String>>> sharedKeys = Interner.newWeakInterner();
  private final ConcurrentMap<Key, CompletableFuture<Boolean>> compiling =
      new ConcurrentHashMap<>();

  public CatalogCache(CacheSettings settings, Database database, Keyring keyring, Clock clock) {
    this.settings = settings;
    this.database = database;
    this.clock = clock;
    store = new CachedCatalogStore(keyring);
    memory =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(settings.memory())
            .weigher((Key key, CachedCatalog entry) -> entry.size() + ENTRY_OVERHEAD)
            .build();
  }

  Lookup find(CatalogRequest request, World world) {
    Key key = new Key(request);
    CachedCatalog remembered = memory.getIfPresent(key);
    Optional<String> reason = remembered == null ? Optional.empty() : whyNot(remembered, world);
    if (remembered != null && reason.isEmpty()) {
      return new Lookup(Optional.of(remembered), "");
    }
    // Another server may have compiled it, or this one for earlier code.
    for (CachedCatalog stored : database.query(db -> store.find(db, key.certname, key.question))) {
      Optional<String> change = whyNot(stored, world);
      if (change.isEmpty()) {
        remember(key, stored);
        return new Lookup(Optional.of(stored), "");
      }
      reason = reason.or(() -> change);
    }
    return new Lookup(Optional.empty(), reason.orElse("new"));
  }

  private Optional<String> whyNot(CachedCatalog catalog, World world) {
    return catalog.expiresAt() <= clock.millis()
        ? Optional.of("expired")
        : world.firstChange(catalog.inputs());
  }

  long expiryFromNow() {
    return clock.millis() + settings.ttl().toMillis();
  }

  void put(CatalogRequest request, CachedCatalog catalog) {
    remember(new Key(request), catalog);
    database.run(
        db -> store.put(db, request.certname(), request.question(), catalog, clock.instant()));
  }

  private void remember(Key key, CachedCatalog catalog) {
    List<Input> inputs =
        catalog.inputs().stream()
            .map(input -> new Input(input.type(), sharedKeys.intern(input.keys()), input.digest()))
            .toList();
    memory.put(key, catalog.withInputs(inputs));
  }

  /**
   * Of simultaneous requests with one question, the first runs at once and the rest after it, when
   * they are likely to find its catalog. They do not queue behind each other, as they may not.
   */
  <T> T afterAnyCompileUnderWay(CatalogRequest request, Supplier<T> work) {
    Key key = new Key(request);
    CompletableFuture<Boolean> ours = new CompletableFuture<>();
    CompletableFuture<Boolean> theirs = compiling.putIfAbsent(key, ours);
    if (theirs != null) {
      theirs.join();
      return work.get();
    }
    try {
      return work.get();
    } finally {
      compiling.remove(key);
      ours.complete(true);
    }
  }

  public void dropExpired() {
    database.run(db -> store.dropExpired(db, clock.instant()));
  }

  public long catalogsInMemory() {
    return memory.estimatedSize();
  }
}
