package flyloft.adapters.cloudbolt;

import flyloft.access.AddressRanges;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.util.List;

/** The {@code cloudbolt.legacy} block. */
public record CloudBoltSettings(
    boolean enabled, AddressRanges addresses, String user, List<String> environments) {
  private static final String BLOCK = "cloudbolt.legacy.";

  public static CloudBoltSettings from(Settings settings) {
    return new CloudBoltSettings(
        settings.flag(BLOCK + "enabled"),
        AddressRanges.from(settings, BLOCK + "addresses"),
        settings.text(BLOCK + "user"),
        environments(settings));
  }

  private static List<String> environments(Settings settings) {
    List<String> names = settings.texts(BLOCK + "environments").stream().distinct().toList();
    if (names.isEmpty() || !names.stream().allMatch(name -> name.matches("\\w+"))) {
      throw new SettingException(BLOCK + "environments", "give one or more environments' names");
    }
    return names;
  }
}
