package flyloft.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Interner;
import flyloft.code.CodeUse;
import flyloft.code.SharedCodeUse;
import flyloft.db.Database;
import flyloft.db.Versions;
import flyloft.secrets.Keyring;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Cached catalogs: the last one served to each node in memory, and all of them in Postgres. Neither
 * needs to be invalidated, as each catalog is checked against its inputs whenever it is asked for.
 * For an operator who drops some all the same, see {@link CacheDropStore}.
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

  /** {@code drops} is the count at which Postgres was known to hold the catalog. */
  private record Copy(CachedCatalog catalog, long drops) {}

  private final CacheSettings settings;
  private final Database database;
  private final CachedCatalogStore store;
  private final Clock clock;
  private final Cache<Key, Copy> memory;
  // The nodes of a role read the same few hundred paths.
  private final Interner<List<List<String>>> sharedKeys = Interner.newWeakInterner();
  private final SharedCodeUse sharedCode = new SharedCodeUse();
  private final Interner<List<String>> sharedRows = Interner.newWeakInterner();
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
            .weigher((Key key, Copy copy) -> copy.catalog.size() + ENTRY_OVERHEAD)
            .build();
  }

  Lookup find(CatalogRequest request, World world) {
    long drops = CacheDropStore.count(world.versions());
    return find(new Key(request), world, drops, found -> remember(new Key(request), found, drops));
  }

  /** As {@link #find}, but it leaves the memory to the catalogs that agents ask for. */
  Lookup peek(CatalogRequest request, World world) {
    return find(new Key(request), world, CacheDropStore.count(world.versions()), found -> {});
  }

  private Lookup find(Key key, World world, long drops, Consumer<CachedCatalog> whenRead) {
    Copy copy = memory.getIfPresent(key);
    CachedCatalog remembered = copy == null || copy.drops != drops ? null : copy.catalog;
    Optional<String> reason = remembered == null ? Optional.empty() : whyNot(remembered, world);
    if (remembered != null && reason.isEmpty()) {
      return new Lookup(Optional.of(remembered), "");
    }
    // Another server may have compiled it, or this one for earlier code.
    for (CachedCatalog stored : database.query(db -> store.find(db, key.certname, key.question))) {
      Optional<String> change = whyNot(stored, world);
      if (change.isEmpty()) {
        whenRead.accept(stored);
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

  long expiryFromNow(String environment) {
    return clock.millis() + settings.lifetimes().drawMillis(environment);
  }

  Versions newVersions() {
    return new Versions(database);
  }

  /** {@code drops} is from before the compile. After a drop since, the catalog is not kept. */
  void put(CatalogRequest request, CachedCatalog catalog, long drops) {
    remember(new Key(request), catalog, drops);
    database.inTransaction(
        tx -> {
          if (CacheDropStore.isStill(tx, drops)) {
            store.put(tx, request.certname(), request.question(), catalog, clock.instant());
          }
        });
  }

  private void remember(Key key, CachedCatalog catalog, long drops) {
    List<Input> inputs = catalog.inputs().stream().map(this::shared).toList();
    memory.put(key, new Copy(catalog.withInputs(inputs), drops));
  }

  private Input shared(Input input) {
    CodeUse code = input.code() == null ? null : sharedCode.share(input.code());
    List<List<String>> keys = input.keys().stream().map(sharedRows::intern).toList();
    return new Input(input.type(), sharedKeys.intern(keys), input.digest(), code);
  }

  /**
   * Of simultaneous requests with one question, the first runs at once and the rest after it, when
   * they are likely to find its catalog. They do not queue behind each other, as they may not. The
   * work is told whether it had to wait.
   */
  <T> T afterAnyCompileUnderWay(CatalogRequest request, Function<Boolean, T> work) {
    Key key = new Key(request);
    CompletableFuture<Boolean> ours = new CompletableFuture<>();
    CompletableFuture<Boolean> theirs = compiling.putIfAbsent(key, ours);
    if (theirs != null) {
      theirs.join();
      return work.apply(true);
    }
    try {
      return work.apply(false);
    } finally {
      compiling.remove(key);
      ours.complete(true);
    }
  }

  boolean isBeingCompiled(CatalogRequest request) {
    return compiling.containsKey(new Key(request));
  }

  public void dropExpired() {
    database.run(db -> store.dropExpired(db, clock.instant()));
  }

  public long catalogsInMemory() {
    return memory.estimatedSize();
  }
}
