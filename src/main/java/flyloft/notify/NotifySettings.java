package flyloft.notify;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.puppet.PuppetSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The {@code notify} block.
 *
 * @param receivers by name; none if it is switched off
 * @param omitsUnchanged whether Puppet would leave resources that were in sync out of a report
 */
public record NotifySettings(
    List<Receiver> receivers, Duration expiryNotice, boolean omitsUnchanged) {
  // A sender's connection, and with it its lock, ends after two idle minutes.
  private static final Duration LONGEST_TIMEOUT = Duration.ofSeconds(90);

  /** As a start reads it, but without Puppet's {@code reporturl}. */
  public static NotifySettings withoutPuppet(Settings settings) {
    return from(settings, new PuppetSettings(Map.of(), Set.of(), Map.of(), Map.of(), ""));
  }

  static NotifySettings from(Settings settings, PuppetSettings puppet) {
    List<Receiver> all = new ArrayList<>();
    ReportUrl.receiver(settings, puppet).ifPresent(all::add);
    for (String name :
        settings.read(
            "notify.receivers", "a block", it -> it.getObject("notify.receivers").keySet())) {
      all.add(new ReceiverBlock(settings, name).read());
    }
    all.sort(Comparator.comparing(Receiver::name));
    return new NotifySettings(
        settings.flag("notify.enabled") ? List.copyOf(all) : List.of(),
        settings.duration("notify.expiry-notice"),
        puppet.isOn("exclude_unchanged_resources"));
  }

  static Duration timeout(Settings settings, String name) {
    Duration timeout = settings.duration(name);
    if (timeout.compareTo(LONGEST_TIMEOUT) > 0) {
      throw new SettingException(name, "give at most " + LONGEST_TIMEOUT.toSeconds() + "s");
    }
    return timeout;
  }

  List<Receiver> of(Topic topic) {
    return receivers.stream().filter(receiver -> receiver.topics().contains(topic)).toList();
  }
}
