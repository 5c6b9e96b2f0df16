package flyloft.catalog;

import flyloft.db.Versions;
import flyloft.http.Response;
import flyloft.inventory.CatalogDocument;
import java.io.ByteArrayInputStream;
import java.util.Optional;
import java.util.function.Supplier;

/** Makes the world of a request, and traces a compile in it, with an agent or without. */
record TracedCompiler(ThisServer server, CatalogCache cache) {
  World world(CatalogRequest request, Outputs outputs, Runnable saveFacts) {
    return world(request, cache.newVersions(), outputs, saveFacts);
  }

  World world(CatalogRequest request, Versions versions, Outputs outputs, Runnable saveFacts) {
    return new World(server, request, versions, outputs, saveFacts);
  }

  /** {@code puppet} must compile on this thread. */
  Compilation compile(CatalogRequest request, World world, Supplier<Response> puppet) {
    long drops = CacheDropStore.count(world.versions());
    Recording recording = new Recording(server, world, request.certname());
    Response compiled;
    server.interpreters().attach(recording);
    try {
      compiled = puppet.get();
    } finally {
      server.interpreters().detach();
      recording.stopTheClock();
    }
    String type = compiled.headers().getOrDefault("Content-Type", "");
    if (compiled.status() != 200 || !type.contains("json") || !request.prefers(type)) {
      String kind = compiled.status() == 200 ? "format" : "failed";
      Uncacheable why = new Uncacheable(kind, "", recording.findings().failure());
      return new Compilation(compiled, Optional.empty(), Optional.of(why), recording, drops);
    }
    byte[] body = compiled.readBody();
    Response response = new Response(200, compiled.headers(), new ByteArrayInputStream(body));
    CatalogDocument document = CatalogDocument.parse(body);
    Optional<Uncacheable> why = recording.conclude(document.summary().path("code_id").textValue());
    long expiry =
        Math.min(
            cache.expiryFromNow(document.summary().path("environment").asText()),
            recording.findings().goodUntil());
    Optional<CachedCatalog> catalog =
        recording
            .stored()
            .map(
                stored ->
                    new CachedCatalog(
                        recording.inputs(),
                        type,
                        document.summary(),
                        stored,
                        PackedCatalog.of(document.content()),
                        expiry));
    return new Compilation(response, catalog, why, recording, drops);
  }
}
