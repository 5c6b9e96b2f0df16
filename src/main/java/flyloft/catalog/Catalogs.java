package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Gzip;
import flyloft.http.Response;
import flyloft.inventory.Inventory;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** Serves a catalog from the cache, or has Puppet compile it. Either way the inventory is told. */
final class Catalogs {
  private final ThisServer server;
  private final Inventory inventory;
  private final CatalogCache cache;
  private final CacheCounters counters;
  private final CacheUpkeep upkeep;
  private final TracedCompiler compiler;
  private final ConfigVersions versions;

  Catalogs(
      ThisServer server,
      Inventory inventory,
      CatalogCache cache,
      CacheCounters counters,
      CacheUpkeep upkeep) {
    this.upkeep = upkeep;
    compiler = new TracedCompiler(server, cache);
    this.server = server;
    this.inventory = inventory;
    this.cache = cache;
    this.counters = counters;
    versions = new ConfigVersions(server);
  }

  /** A hit waits for nothing, not even for a compile of the same node's catalog. */
  Response serve(Exchange exchange, CatalogRequest request) {
    boolean followsAnother = cache.isBeingCompiled(request);
    World world = world(exchange, request);
    CatalogCache.Lookup lookup = cache.find(request, world);
    Function<Boolean, Response> miss =
        waited ->
            waited || followsAnother
                ? lookAgain(exchange, request)
                : compile(exchange, request, world, lookup);
    return hit(exchange, request, world, lookup)
        .orElseGet(
            () -> upkeep.admission.admit(() -> cache.afterAnyCompileUnderWay(request, miss)));
  }

  private Response lookAgain(Exchange exchange, CatalogRequest request) {
    World world = world(exchange, request);
    CatalogCache.Lookup lookup = cache.find(request, world);
    return hit(exchange, request, world, lookup)
        .orElseGet(() -> compile(exchange, request, world, lookup));
  }

  private Optional<Response> hit(
      Exchange exchange, CatalogRequest request, World world, CatalogCache.Lookup lookup) {
    if (lookup.hit().isEmpty() || upkeep.observes()) {
      return Optional.empty();
    }
    CachedCatalog cached = lookup.hit().get();
    Optional<Response> response =
        versions.of(cached).map(version -> answer(exchange, cached, version, world));
    if (response.isPresent()) {
      upkeep.shadow.consider(request, exchange.params(), cached);
      upkeep.sweeper.follow(request.environment());
    }
    return response;
  }

  private Response answer(Exchange exchange, CachedCatalog cached, JsonNode version, World world) {
    ObjectNode fields = cached.summary().objectNode();
    fields.put("catalog_uuid", UUID.randomUUID().toString()).set("version", version);
    if (world.codeId() != null) {
      fields.put("code_id", world.codeId());
    }
    ObjectNode header = cached.summary().deepCopy().setAll(fields);
    header.put("transaction_uuid", exchange.params().text("transaction_uuid").orElse(null));
    header.put("job_id", exchange.params().text("job_uuid").orElse(null));
    exchange
        .sentFacts()
        .saveWith(cached.stored().served(exchange.certname(), header, producer(), inventory.now()));

    byte[] gzip = cached.body().gzipWith(fields);
    return counters.hit(
        exchange.acceptsGzip()
            ? Response.of(200, cached.contentType(), gzip).withHeader("Content-Encoding", "gzip")
            : Response.of(200, cached.contentType(), Gzip.expand(gzip)));
  }

  Response compile(Exchange exchange, CatalogRequest request, String reason) {
    return upkeep.admission.admit(
        () -> compile(exchange, request, world(exchange, request), reason));
  }

  private Response compile(
      Exchange exchange, CatalogRequest request, World world, CatalogCache.Lookup lookup) {
    if (lookup.hit().isEmpty()) {
      return compile(exchange, request, world, lookup.missReason());
    }
    return upkeep.observes()
        ? observe(exchange, request, world, lookup.hit().get())
        : compile(exchange, request, world, "config-version");
  }

  private Response compile(Exchange exchange, CatalogRequest request, World world, String reason) {
    Compilation done = compiler.compile(request, world, () -> passOn(exchange, "compile"));
    upkeep.admission.writing(
        () -> {
          done.cacheable().ifPresent(catalog -> cache.put(request, catalog, done.drops()));
          Asker asker = Asker.of(request, exchange.params());
          upkeep.lastRequests.note(request.certname(), asker, done, reason);
          upkeep.history.note(server, request, world, done, reason);
        });
    done.cacheable().ifPresent(unused -> upkeep.sweeper.follow(request.environment()));
    return counted(done, reason);
  }

  /** The cached catalog stays as it is, so that it ages as it would if it were served. */
  private Response observe(
      Exchange exchange, CatalogRequest request, World world, CachedCatalog cached) {
    Compilation done = compiler.compile(request, world, () -> passOn(exchange, "compile"));
    boolean differs = upkeep.comparisons.inPlaceOfHit(request.certname(), cached, world, done);
    return counters.miss(done.response(), differs ? "observed-mismatch" : "observed-hit");
  }

  private Response counted(Compilation done, String reason) {
    return done.uncacheable()
        .map(why -> counters.uncacheable(done.response(), why))
        .orElseGet(() -> counters.miss(done.response(), reason));
  }

  /** Untraced. */
  Response askPuppet(Exchange exchange, String reason) {
    return upkeep.admission.admit(() -> passOn(exchange, reason));
  }

  /** As on a stock server, the facts are kept even if the compile fails. Ruby saves the catalog. */
  private Response passOn(Exchange exchange, String reason) {
    upkeep.admission.writing(exchange.sentFacts()::save);
    return exchange.puppet().apply(reason);
  }

  private World world(Exchange exchange, CatalogRequest request) {
    return compiler.world(
        request, exchange.versions(), exchange.outputs(), exchange.sentFacts()::save);
  }

  private String producer() {
    return server.puppet().get("node_name_value");
  }
}
