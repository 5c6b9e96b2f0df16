package flyloft.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Gzip;
import flyloft.http.Response;
import flyloft.inventory.Catalog;
import flyloft.inventory.CatalogDocument;
import flyloft.inventory.Inventory;
import java.io.ByteArrayInputStream;
import java.util.Optional;
import java.util.UUID;

/** Serves a catalog from the cache, or has Puppet compile it. Either way the inventory is told. */
final class Catalogs {
  /** Puppet's answer, and the catalog in it if there is one. */
  private record Compiled(Response response, Optional<CatalogDocument> document, byte[] digest) {}

  private final ThisServer server;
  private final Inventory inventory;
  private final CatalogCache cache;
  private final CacheCounters counters;
  private final ConfigVersions versions;

  Catalogs(ThisServer server, Inventory inventory, CatalogCache cache, CacheCounters counters) {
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
          World world = new World(server, request);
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
    Catalog served =
        exchange.served(
            cached.digest(),
            cached.body()::content,
            cached.summary().deepCopy().setAll(fields),
            producer(),
            inventory.now());
    exchange
        .sentFacts()
        .ifPresentOrElse(
            facts ->
                inventory.saveLive(facts.toCommand(exchange.environment(), producer()), served),
            () -> inventory.saveLive(served));

    byte[] gzip = cached.body().gzipWith(fields);
    return counters.hit(
        exchange.acceptsGzip()
            ? Response.of(200, cached.contentType(), gzip).withHeader("Content-Encoding", "gzip")
            : Response.of(200, cached.contentType(), Gzip.expand(gzip)));
  }

  Response compile(Exchange exchange, CatalogRequest request, String reason) {
    return compile(exchange, request, new World(server, request), reason);
  }

  private Response compile(Exchange exchange, CatalogRequest request, World world, String reason) {
    Recording recording = new Recording(server, world, request.certname());
    Compiled compiled;
    server.interpreters().attach(recording);
    try {
      compiled = askPuppet(exchange, "compile");
    } finally {
      server.interpreters().detach();
    }
    Response response = compiled.response();
    if (compiled.document().isEmpty() || !request.prefers(contentType(response))) {
      String kind = response.status() == 200 ? "format" : "failed";
      return counters.uncacheable(response, new Uncacheable(kind, ""));
    }
    CatalogDocument document = compiled.document().get();
    Optional<Uncacheable> why = recording.conclude(document.summary().path("code_id").textValue());
    if (why.isPresent()) {
      return counters.uncacheable(response, why.get());
    }
    cache.put(
        request,
        new CachedCatalog(
            recording.inputs(),
            contentType(response),
            document.summary(),
            compiled.digest(),
            PackedCatalog.of(document.content()),
            cache.expiryFromNow()));
    return counters.miss(response, reason);
  }

  Response compileUntraced(Exchange exchange, String reason) {
    return askPuppet(exchange, reason).response();
  }

  // As on a stock server, the facts are kept even if the compile fails.
  private Compiled askPuppet(Exchange exchange, String reason) {
    exchange
        .sentFacts()
        .ifPresent(
            facts -> inventory.saveLive(facts.toCommand(exchange.environment(), producer())));
    Response response = exchange.puppet().apply(reason);
    if (response.status() != 200 || !contentType(response).contains("json")) {
      return new Compiled(response, Optional.empty(), new byte[0]);
    }
    byte[] body = response.readBody();
    CatalogDocument document = CatalogDocument.parse(body);
    byte[] digest = new Fingerprint().add(document.content()).finish().getBytes(UTF_8);
    // Only a compile gives it a version. Without one it just sends the agent to another
    // environment.
    if (!document.summary().path("version").isNull()) {
      inventory.saveLive(
          exchange.served(
              digest, document::content, document.summary(), producer(), inventory.now()));
    }
    Response again = new Response(200, response.headers(), new ByteArrayInputStream(body));
    return new Compiled(again, Optional.of(document), digest);
  }

  private String producer() {
    return server.puppet().get("node_name_value");
  }

  private static String contentType(Response response) {
    return response.headers().getOrDefault("Content-Type", "");
  }
}
