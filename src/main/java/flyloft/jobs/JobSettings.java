package flyloft.jobs;

import flyloft.config.Settings;
import java.time.Duration;

/** The settings under {@code flyloft.jobs}. */
public record JobSettings(
    boolean enabled,
    int concurrency,
    Duration deadline,
    Duration lostAfter,
    int maxLogSize,
    int maxAgents,
    Duration retention) {

  public static JobSettings from(Settings settings) {
    return new JobSettings(
        settings.flag("jobs.enabled"),
        settings.number("jobs.concurrency", 1, Order.MOST_NODES),
        settings.duration("jobs.deadline"),
        settings.duration("jobs.lost-after"),
        (int) settings.bytes("jobs.max-log-size", 1 << 28),
        settings.number("jobs.max-agents", 1, 1_000_000),
        settings.duration("jobs.retention"));
  }
}
