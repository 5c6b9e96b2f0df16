package flyloft.inventory;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The {@code inventory} block.
 *
 * @param volatileFacts the facts that are expected to differ on every run
 */
public record InventorySettings(
    boolean enabled,
    int maxFactsSize,
    int maxReportSize,
    int processorQueueSize,
    Set<String> volatileFacts,
    List<Pattern> factsBlocklist,
    Path spoolDir,
    long spoolSize) {

  /** What a refusal of too many facts names. */
  public static final String MAX_FACTS_SIZE = "flyloft.inventory.max-facts-size";

  private static final long GIBIBYTE = 1 << 30;
  private static final List<String> KNOWN_VOLATILE =
      List.of(
          "load_averages",
          "memory",
          "memoryfree",
          "memoryfree_mb",
          "mountpoints",
          // Stagehand's patching fact holds the time of the run.
          "patchbot",
          "swapfree",
          "swapfree_mb",
          "system_uptime",
          "uptime",
          "uptime_days",
          "uptime_hours",
          "uptime_seconds");

  public static InventorySettings from(Settings settings) {
    return new InventorySettings(
        settings.flag("inventory.enabled"),
        (int) settings.bytes("inventory.max-facts-size", GIBIBYTE),
        (int) settings.bytes("inventory.max-report-size", GIBIBYTE),
        settings.number("inventory.processor-queue-size", 1, 1_000_000),
        Stream.concat(KNOWN_VOLATILE.stream(), settings.texts("inventory.volatile-facts").stream())
            .collect(Collectors.toUnmodifiableSet()),
        settings.texts("inventory.facts-blocklist").stream()
            .map(InventorySettings::nameOrRegex)
            .toList(),
        settings.path("data-dir").resolve("spool"),
        settings.bytes("inventory.spool-size", 1024 * GIBIBYTE));
  }

  private static Pattern nameOrRegex(String entry) {
    try {
      return Pattern.compile(
          entry.matches("/.+/") ? entry.substring(1, entry.length() - 1) : Pattern.quote(entry));
    } catch (PatternSyntaxException e) {
      throw new SettingException("inventory.facts-blocklist", entry + ": " + e.getDescription());
    }
  }

  boolean blocks(String fact) {
    return factsBlocklist.stream().anyMatch(pattern -> pattern.matches(fact));
  }
}
