package flyloft.catalog;

import flyloft.config.Settings;
import java.time.Duration;

/** The {@code catalog-cache} block. */
public record CacheSettings(boolean enabled, Duration ttl, long memory) {
  public static CacheSettings from(Settings settings) {
    return new CacheSettings(
        settings.flag("catalog-cache.enabled"),
        settings.duration("catalog-cache.ttl"),
        settings.bytes("catalog-cache.memory", 1L << 40));
  }
}
