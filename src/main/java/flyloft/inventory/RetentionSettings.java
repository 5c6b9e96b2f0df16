package flyloft.inventory;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.time.Duration;

/** The {@code retention} block. A time to live of zero means for ever. */
public record RetentionSettings(
    Duration nodeTtl,
    Duration nodePurgeTtl,
    Duration reportTtl,
    Duration eventsTtl,
    Duration historyTtl,
    Duration interval) {

  public static RetentionSettings from(Settings settings) {
    String eventsName = "retention.resource-events-ttl";
    Duration reports = ttl(settings, "retention.report-ttl");
    Duration events =
        settings.optionalText(eventsName).isPresent() ? ttl(settings, eventsName) : reports;
    if (!reports.isZero() && (events.isZero() || events.compareTo(reports) > 0)) {
      throw new SettingException(eventsName, "give no more than retention.report-ttl");
    }
    return new RetentionSettings(
        ttl(settings, "retention.node-ttl"),
        ttl(settings, "retention.node-purge-ttl"),
        reports,
        events,
        ttl(settings, "retention.history-ttl"),
        settings.duration("retention.gc-interval"));
  }

  private static Duration ttl(Settings settings, String name) {
    return settings.text(name).matches("0 *(ms|[dhms])?") ? Duration.ZERO : settings.duration(name);
  }
}
