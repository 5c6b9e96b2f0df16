package flyloft.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.db.Versions;
import flyloft.http.Params;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.AlreadyStored;
import flyloft.inventory.Facts;
import flyloft.inventory.Inventory;
import flyloft.inventory.InventorySettings;
import flyloft.inventory.Submissions;
import flyloft.inventory.TrustedFacts;
import flyloft.puppet.AgentRouter;
import flyloft.puppet.Protocol;
import flyloft.puppet.Stock;
import java.util.Optional;

/** Reads a request for a catalog, and decides whether the cache may be asked. */
public final class CatalogRoute {
  private static final String FORM = "application/x-www-form-urlencoded";

  private final int maxBody;
  private final boolean cacheEnabled;
  private final ThisServer server;
  private final Inventory inventory;
  private final AlreadyStored alreadyStored;
  private final CacheCounters counters;
  private final CatalogCache cache;
  private final CacheUpkeep upkeep;
  private final Catalogs catalogs;

  public CatalogRoute(
      InventorySettings inventorySettings,
      CacheSettings cacheSettings,
      ThisServer server,
      Inventory inventory,
      AlreadyStored alreadyStored,
      CatalogCache cache,
      CacheCounters counters,
      CacheUpkeep upkeep) {
    this.upkeep = upkeep;
    maxBody = inventorySettings.maxFactsSize();
    cacheEnabled = cacheSettings.enabled();
    this.server = server;
    this.inventory = inventory;
    this.alreadyStored = alreadyStored;
    this.counters = counters;
    this.cache = cache;
    catalogs = new Catalogs(server, inventory, cache, counters, upkeep);
  }

  public void register(AgentRouter router) {
    router.add("GET", "catalog", this::handle);
    router.add("POST", "catalog", this::handle);
  }

  /** Why no catalog can be cached on this server, although the cache is switched on. */
  public Optional<String> whyIdle() {
    return upkeep.observes() ? server.whyUntraced() : server.whyIdle();
  }

  private Response handle(Request request, String key, Stock stock) {
    String certname = Submissions.certname(key);
    byte[] body = request.readBody(maxBody, InventorySettings.MAX_FACTS_SIZE);
    Params params =
        Params.parse(request.query(), request.mediaType().equals(FORM) ? body : new byte[0]);
    Optional<String> strange = CatalogRequest.reasonToPassOn(request, params);
    if (strange.isPresent()) {
      return uncached(
          upkeep.admission.admit(() -> stock.passOn(strange.get(), body)), strange.get(), "");
    }
    Outputs outputs = new Outputs(server.programs());
    Versions versions = cache.newVersions();
    Optional<ObjectNode> trusted =
        new TrustedFacts(server.puppet(), outputs::of)
            .of(request.client())
            .map(server.classifier().forRequest(versions)::withExternalData);
    if (trusted.isEmpty()) {
      return uncached(
          upkeep.admission.admit(() -> stock.passOn("command", body)),
          "command",
          "trusted_external_command failed");
    }
    // The agent escapes its facts twice.
    Optional<Facts> sent =
        params
            .bytes("facts")
            .map(
                json ->
                    Facts.parse(Params.unescape(json), certname, trusted.get(), inventory.now()));
    Optional<Facts> facts = sent.or(() -> inventory.findFacts(certname));
    String environment = Protocol.environment(params).orElseThrow();
    String producer = server.puppet().get("node_name_value");
    Exchange exchange =
        new Exchange(
            certname,
            new SentFacts(inventory, sent.map(found -> found.toCommand(environment, producer))),
            outputs,
            versions,
            params,
            request.acceptsGzip(),
            reason -> alreadyStored.during(facts, () -> stock.passOn(reason, body)));

    if (!cacheEnabled) {
      return catalogs.askPuppet(exchange, "cache-off");
    }
    Optional<String> idle = whyIdle();
    // Without facts in the request, Puppet takes them from its terminus.
    boolean otherFacts = sent.isEmpty() && !server.puppet().storesFactsInFiles();
    if (idle.isPresent() || facts.isEmpty() || otherFacts) {
      String reason = idle.isPresent() ? "server" : "no-facts";
      return uncached(catalogs.askPuppet(exchange, reason), reason, idle.orElse(""));
    }
    CatalogRequest understood = CatalogRequest.of(request, params, facts.get(), server);
    return request.header("cache-control").contains("no-cache")
        ? catalogs.compile(exchange, understood, "no-cache")
        : catalogs.serve(exchange, understood);
  }

  private Response uncached(Response response, String kind, String detail) {
    return cacheEnabled ? counters.uncacheable(response, new Uncacheable(kind, detail)) : response;
  }
}
