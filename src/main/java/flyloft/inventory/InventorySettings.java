package flyloft.inventory;

import flyloft.config.Settings;

/** The {@code inventory} block. */
public record InventorySettings(
    boolean enabled, int maxFactsSize, int maxReportSize, int processorQueueSize) {
  /** What a refusal of too many facts names. */
  public static final String MAX_FACTS_SIZE = "flyloft.inventory.max-facts-size";

  private static final long GIBIBYTE = 1 << 30;

  public static InventorySettings from(Settings settings) {
    return new InventorySettings(
        settings.flag("inventory.enabled"),
        (int) settings.bytes("inventory.max-facts-size", GIBIBYTE),
        (int) settings.bytes("inventory.max-report-size", GIBIBYTE),
        settings.number("inventory.processor-queue-size", 1, 1_000_000));
  }
}
