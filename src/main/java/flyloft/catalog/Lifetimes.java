package flyloft.catalog;

import com.typesafe.config.ConfigUtil;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * How long cached catalogs are served.
 *
 * @param jitter the percentage by which a catalog's time may be cut short
 */
public record Lifetimes(Duration usual, Map<String, Duration> byEnvironment, int jitter) {
  private static final String BLOCK = "catalog-cache.environment-ttl";

  static Lifetimes from(Settings settings) {
    Map<String, Duration> byEnvironment = new HashMap<>();
    for (String name : settings.read(BLOCK, "a block", all -> all.getObject(BLOCK).keySet())) {
      if (!name.matches("\\w+")) {
        throw new SettingException(BLOCK, "'" + name + "' is not the name of an environment");
      }
      byEnvironment.put(name, settings.duration(BLOCK + "." + ConfigUtil.joinPath(name)));
    }
    return new Lifetimes(
        settings.duration("catalog-cache.ttl"),
        Map.copyOf(byEnvironment),
        settings.number("catalog-cache.ttl-jitter", 0, 90));
  }

  /** Never more than the TTL. Catalogs that a deploy made together do not expire together. */
  long drawMillis(String environment) {
    long ttl = byEnvironment.getOrDefault(environment, usual).toMillis();
    return ttl - ThreadLocalRandom.current().nextLong(ttl / 100 * jitter + 1);
  }
}
