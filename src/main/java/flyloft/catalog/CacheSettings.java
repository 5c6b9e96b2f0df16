package flyloft.catalog;

import flyloft.config.Settings;

/** The {@code catalog-cache} block. */
public record CacheSettings(boolean enabled, Lifetimes lifetimes, long memory) {
  public static CacheSettings from(Settings settings) {
    return new CacheSettings(
        settings.flag("catalog-cache.enabled"),
        Lifetimes.from(settings),
        settings.bytes("catalog-cache.memory", 1L << 40));
  }
}
