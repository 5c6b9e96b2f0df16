package flyloft.catalog;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The parts of the {@code catalog-cache} block that check, warm and guard the cache. */
public record UpkeepSettings(boolean observes, Shadow shadow, Prewarm prewarm, Overload overload) {
  private static final String BLOCK = "catalog-cache.";

  /** {@code environments} matches none while it is switched off. */
  record Shadow(Pattern environments, int oneIn, int maxPerHour) {}

  /** Likewise. */
  record Prewarm(Pattern environments, Duration delay, Duration maxSilence) {}

  record Overload(boolean enabled, int maxWaiting, Duration retryAfter) {}

  public static UpkeepSettings from(Settings settings) {
    String mode = settings.text(BLOCK + "mode");
    if (!mode.matches("serve|observe")) {
      throw new SettingException(BLOCK + "mode", "give serve or observe");
    }
    boolean observes = mode.equals("observe");
    boolean serves = settings.flag(BLOCK + "enabled") && !observes;
    return new UpkeepSettings(
        observes,
        new Shadow(
            environments(settings, BLOCK + "shadow", serves),
            settings.number(BLOCK + "shadow.one-in", 1, 1_000_000),
            settings.number(BLOCK + "shadow.max-per-hour", 1, 1_000_000)),
        new Prewarm(
            environments(settings, BLOCK + "prewarm", serves),
            settings.duration(BLOCK + "prewarm.delay"),
            settings.duration(BLOCK + "prewarm.max-silence")),
        new Overload(
            settings.flag(BLOCK + "overload.enabled") && settings.flag(BLOCK + "enabled"),
            settings.number(BLOCK + "overload.max-waiting", 0, 100_000),
            settings.duration(BLOCK + "overload.retry-after")));
  }

  private static Pattern environments(Settings settings, String feature, boolean serves) {
    String setting = feature + ".environments";
    List<String> names = settings.texts(setting);
    for (String name : names) {
      if (!name.matches("[\\w*]+")) {
        throw new SettingException(
            setting, "'" + name + "' is not an environment's name, in which * stands for any text");
      }
    }
    return Pattern.compile(
        settings.flag(feature + ".enabled") && serves
            ? names.stream().map(name -> name.replace("*", ".*")).collect(Collectors.joining("|"))
            : "");
  }
}
