package flyloft.impact;

import flyloft.config.Settings;
import java.time.Duration;

/** The {@code impact} block. */
public record ImpactSettings(boolean enabled, int maxCompiles, Duration timeout) {
  public static ImpactSettings from(Settings settings) {
    return new ImpactSettings(
        settings.flag("impact.enabled"),
        settings.number("impact.max-compiles", 1, 1_000_000),
        settings.duration("impact.timeout"));
  }
}
