package flyloft.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import flyloft.config.Settings;
import flyloft.db.Database;
import flyloft.db.TestPostgres;
import flyloft.db.Versions;
import flyloft.http.Client;
import flyloft.http.Json;
import flyloft.inventory.CompiledCatalog;
import flyloft.inventory.Facts;
import flyloft.puppet.PuppetSettings;
import flyloft.query.NodeScope;
import flyloft.secrets.Keyring;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each {@link #cache} is a server with an empty memory, on the same database. */
class CatalogCacheTest {
  private final Settings settings =
      TestPostgres.settings("catalog-cache { ttl: 1h, ttl-jitter: 0 }");
  private final Database database = Database.open(settings);
  private final Keyring keyring = Keyring.open(settings, database);
  private final CatalogRequest request =
      new CatalogRequest(
          "n",
          "production",
          new Facts(
              "n", Json.MAPPER.createObjectNode(), Json.MAPPER.createObjectNode(), Instant.EPOCH),
          new Client("n", true, null, ""),
          "*/*",
          "",
          "question");

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void anotherServerServesItUnlessASettingThatSteersDiffers() {
    put(world("certname", "one").observe(Input.Type.RUNTIME, List.of()));

    assertThat(
            cache(0).find(request, world("certname", "two")).hit().orElseThrow().body().content())
        .asString(UTF_8)
        .isEqualTo("{\"a\":1}");
    assertThat(cache(0).find(request, world("strict", "error")).missReason()).isEqualTo("runtime");
  }

  @Test
  void aSettingThatTheCodeReadCounts() {
    put(world("certname", "one").observe(Input.Type.SETTINGS, List.of(List.of("certname"))));

    assertThat(cache(0).find(request, world("certname", "two")).missReason()).isEqualTo("settings");
  }

  @Test
  void itExpiresAndIsThenDropped() {
    put(world().observe(Input.Type.TRUSTED, List.of()));
    cache(59).dropExpired();

    assertThat(cache(59).find(request, world()).hit()).isPresent();
    assertThat(cache(61).find(request, world()).missReason()).isEqualTo("expired");
    cache(61).dropExpired();
    assertThat(cache(0).find(request, world()).missReason()).isEqualTo("new");
  }

  @Test
  void anInputOfAnUnknownTypeNeverHolds() {
    put(new Input("from-a-later-version", List.of(), ""));

    assertThat(cache(0).find(request, world()).hit()).isEmpty();
  }

  @Test
  void aRowMovedToAnotherNodeIsIgnored() {
    put(world().observe(Input.Type.RUNTIME, List.of()));
    database.run(db -> db.execute("UPDATE cached_catalog SET certname = 'thief'"));
    CatalogRequest thief =
        new CatalogRequest(
            "thief", "production", request.facts(), request.client(), "*/*", "", "question");

    assertThat(cache(0).find(thief, world()).hit()).isEmpty();
  }

  @Test
  void onlyTheLatestGenerationsAreKept() {
    for (int generation = 0; generation < 5; generation++) {
      put(world("strict", "" + generation).observe(Input.Type.RUNTIME, List.of()));
    }

    assertThat(cache(0).find(request, world("strict", "2")).hit()).isPresent();
    assertThat(cache(0).find(request, world("strict", "1")).hit()).isEmpty();
  }

  @Test
  void aDropHoldsOnAServerThatHasACopyInMemory() {
    put(world().observe(Input.Type.RUNTIME, List.of()));
    CatalogCache warm = cache(0);
    assertThat(warm.find(request, world()).hit()).isPresent();

    drop("other");
    assertThat(warm.find(request, world()).hit()).isPresent();
    drop("n");
    assertThat(warm.find(request, world()).missReason()).isEqualTo("new");
  }

  @Test
  void aCompileThatBeganBeforeADropIsKeptNowhere() {
    CatalogCache compiler = cache(0);
    long before = CacheDropStore.count(compiler.newVersions());

    drop("n");
    put(compiler, world().observe(Input.Type.RUNTIME, List.of()), before);

    assertThat(compiler.find(request, world()).hit()).isEmpty();
    assertThat(cache(0).find(request, world()).hit()).isEmpty();
  }

  @Test
  void aCompileThatEndsDuringADropWaitsForIt() {
    CatalogCache compiler = cache(0);
    long before = CacheDropStore.count(compiler.newVersions());
    Input input = world().observe(Input.Type.RUNTIME, List.of());
    String waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted";

    database
        .transaction(
            tx -> {
              CacheDropStore.drop(tx, NodeScope.ALL, "n", null);
              var storing = CompletableFuture.runAsync(() -> put(compiler, input, before));
              await()
                  .until(() -> database.query(db -> db.select(waiting).mapTo(int.class).one()) > 0);
              return storing;
            })
        .join();

    assertThat(cache(0).find(request, world()).hit()).isEmpty();
  }

  private void drop(String certname) {
    database.transaction(tx -> CacheDropStore.drop(tx, NodeScope.ALL, certname, null));
  }

  private void put(Input input) {
    CatalogCache cache = cache(0);
    put(cache, input, CacheDropStore.count(cache.newVersions()));
  }

  private void put(CatalogCache cache, Input input, long drops) {
    cache.put(
        request,
        new CachedCatalog(
            List.of(input),
            "application/json",
            Json.MAPPER.createObjectNode(),
            CompiledCatalog.of(new byte[0]),
            PackedCatalog.of("{\"a\":1}".getBytes(UTF_8)),
            cache.expiryFromNow("production")),
        drops);
  }

  private CatalogCache cache(int minutesLater) {
    Clock clock = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(minutesLater));
    return new CatalogCache(CacheSettings.from(settings), database, keyring, clock);
  }

  private World world() {
    return world("certname", "one");
  }

  private World world(String setting, String value) {
    var puppet = new PuppetSettings(Map.of(setting, value), Set.of(), Map.of(), Map.of(), "7");
    return new World(
        new ThisServer(puppet, null, null, new Interpreters(List.of()), null, null, null),
        request,
        new Versions(database),
        null,
        null);
  }
}
