package flyloft.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import flyloft.http.Json;
import flyloft.inventory.Exports;
import java.time.Duration;
import java.util.function.Function;

/** What a compile can learn of the fleet: exported resources, and the answers to queries. */
public final class OtherNodes {
  private static final long MEMORY = 256L << 20;
  // A database that is restored from a backup can come to a version a second time.
  private static final Duration REREAD = Duration.ofMinutes(10);

  private final Exports exports;
  private final Function<JsonNode, byte[]> queries;
  private final Cache<String, Collectable> byType =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .expireAfterWrite(REREAD)
          .maximumWeight(MEMORY)
          .weigher((String type, Collectable all) -> all.size())
          .build();

  public OtherNodes(Exports exports, Function<JsonNode, byte[]> queries) {
    this.exports = exports;
    this.queries = queries;
  }

  /** Holds all that any server has committed. While nothing changes, it costs one small read. */
  public Collectable exports(String type) {
    long version = exports.version(type);
    Collectable known = byType.getIfPresent(type);
    if (known != null && known.version() == version) {
      return known;
    }
    return byType
        .asMap()
        .compute(
            type,
            (unused, latest) ->
                latest != null && latest.version() == version
                    ? latest
                    : new Collectable(version, exports.ofType(type)));
  }

  /** The query is JSON: a PQL string or an AST array. */
  public byte[] answer(String query) {
    return queries.apply(Json.readSent(query.getBytes(UTF_8), "The query"));
  }
}
