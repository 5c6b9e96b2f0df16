package flyloft.forwarding;

import flyloft.archive.PuppetDb;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.util.List;

/**
 * The {@code forwarding} block.
 *
 * @param maxWaiting for each destination
 */
public record ForwardingSettings(List<String> urls, boolean queries, int maxWaiting) {
  public static ForwardingSettings from(Settings settings) {
    List<String> urls;
    try {
      urls = settings.texts("forwarding.urls").stream().map(PuppetDb::checkUrl).distinct().toList();
    } catch (IllegalArgumentException e) {
      throw new SettingException("forwarding.urls", "for each, " + e.getMessage());
    }
    boolean queries = settings.flag("forwarding.queries");
    if (queries && urls.isEmpty()) {
      throw new SettingException("forwarding.queries", "name a PuppetDB in forwarding.urls first");
    }
    return new ForwardingSettings(
        urls, queries, settings.number("forwarding.max-waiting", 1, Integer.MAX_VALUE));
  }
}
