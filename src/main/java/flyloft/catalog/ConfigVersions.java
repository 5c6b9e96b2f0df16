package flyloft.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import flyloft.code.CodeSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The {@code version} of a cached catalog, which no cacheable compile reads. */
final class ConfigVersions {
  // A commit can move the version and no file, and Flyloft does not see the flush that follows.
  private static final Duration REUSE = Duration.ofSeconds(5);

  private final ThisServer server;
  private final Cache<CodeSnapshot, JsonNode> bySnapshot =
      Caffeine.newBuilder().weakKeys().expireAfterWrite(REUSE).executor(Runnable::run).build();

  ConfigVersions(ThisServer server) {
    this.server = server;
  }

  /**
   * The output of {@code config_version}, which runs for each request if Puppet would run it so.
   * Without that script, the time of the compile. Empty if the script fails, as a compile would.
   */
  Optional<JsonNode> of(CachedCatalog catalog) {
    JsonNode compiled = catalog.summary().path("version");
    if (compiled.isNumber()) {
      return Optional.of(compiled);
    }
    return server.environments().snapshot(catalog.environment()).flatMap(this::fromScript);
  }

  private Optional<JsonNode> fromScript(CodeSnapshot code) {
    JsonNode known = code.reloadsEachRequest() ? null : bySnapshot.getIfPresent(code);
    if (known != null) {
      return Optional.of(known);
    }
    Optional<JsonNode> version =
        code.configVersion()
            .map(script -> server.programs().output(List.of("/bin/sh", "-c", script), true))
            .map(output -> TextNode.valueOf(output.trim()));
    version.ifPresent(found -> bySnapshot.put(code, found));
    return version;
  }
}
