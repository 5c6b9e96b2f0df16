package flyloft.notify;

import flyloft.config.Settings;
import flyloft.puppet.PuppetSettings;
import java.util.Map;
import java.util.Set;

/** Reads the {@code notify} block as a start does, but without Puppet's {@code reporturl}. */
public final class NotifyBlock {
  private NotifyBlock() {}

  public static void read(Settings settings) {
    NotifySettings.from(settings, new PuppetSettings(Map.of(), Set.of(), Map.of(), Map.of(), ""));
  }
}
