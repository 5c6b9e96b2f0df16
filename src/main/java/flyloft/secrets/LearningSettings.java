package flyloft.secrets;

import flyloft.config.Settings;
import flyloft.secrets.SecretStore.Usage;

/** The limits of {@code secrets.learning}: for all nodes together, and for each. */
public record LearningSettings(Usage limit, Usage nodeLimit) {
  public static LearningSettings from(Settings settings) {
    return new LearningSettings(
        limit(settings, "secrets.learning.max-count", "secrets.learning.max-size"),
        limit(settings, "secrets.learning.node-count", "secrets.learning.node-size"));
  }

  private static Usage limit(Settings settings, String count, String size) {
    return new Usage(settings.number(count, 1, 1_000_000), settings.bytes(size, 1L << 30));
  }
}
