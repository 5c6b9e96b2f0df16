package flyloft.query;

import flyloft.config.Settings;
import java.time.Duration;

/** The {@code query} block. */
public record QuerySettings(Duration timeout, int maxSize, int poolSize) {
  public static QuerySettings from(Settings settings) {
    return new QuerySettings(
        settings.duration("query.timeout"),
        (int) settings.bytes("query.max-size", 1 << 30),
        settings.number("query.pool-size", 1, 1000));
  }
}
