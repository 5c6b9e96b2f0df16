package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Gzip;
import flyloft.http.Response;
import flyloft.inventory.Inventory;
import java.util.UUID;

/** Serves a catalog from the cache, or has Puppet compile it. Either way the inventory is told. */
final class Catalogs {
  private final ThisServer server;
  private final Inventory inventory;
  private final CatalogCache cache;
  private final CacheCounters counters;
  private final LastRequests lastRequests;
  private final TracedCompiler compiler;
  private final ConfigVersions versions;

  Catalogs(
      ThisServer server,
      Inventory inventory,
      CatalogCache cache,
      CacheCounters counters,
      LastRequests lastRequests) {
    this.lastRequests = lastRequests;
    compiler = new TracedCompiler(server, cache);
    this.server = server;
    this.inventory = inventory;
    this.cache = cache;
    this.counters = counters;
    versions = new ConfigVersions(server);
  }

  Response serve(Exchange exchange, CatalogRequest request) {
    return cache.afterAnyCompileUnderWay(
        request,
        () -> {
          World world = world(exchange, request);
          CatalogCache.Lookup lookup = cache.find(request, world);
          if (lookup.hit().isEmpty()) {
            return compile(exchange, request, world, lookup.missReason());
          }
          CachedCatalog cached = lookup.hit().get();
          return versions
              .of(cached)
              .map(version -> answer(exchange, cached, version))
              .orElseGet(() -> compile(exchange, request, world, "config-version"));
        });
  }

  private Response answer(Exchange exchange, CachedCatalog cached, JsonNode version) {
    ObjectNode fields = cached.summary().objectNode();
    fields.put("catalog_uuid", UUID.randomUUID().toString()).set("version", version);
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
    return compile(exchange, request, world(exchange, request), reason);
  }

  private Response compile(Exchange exchange, CatalogRequest request, World world, String reason) {
    Compilation done = compiler.compile(request, world, () -> askPuppet(exchange, "compile"));
    lastRequests.note(request.certname(), Asker.of(request, exchange.params()));
    done.cacheable().ifPresent(catalog -> cache.put(request, catalog, done.drops()));
    return done.uncacheable()
        .map(why -> counters.uncacheable(done.response(), why))
        .orElseGet(() -> counters.miss(done.response(), reason));
  }

  /** As on a stock server, the facts are kept even if the compile fails. Ruby saves the catalog. */
  Response askPuppet(Exchange exchange, String reason) {
    exchange.sentFacts().save();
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
