package flyloft.pdb;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.listen.ListenSettings;
import java.util.List;
import java.util.Set;

/** The {@code puppetdb} block. */
public record PdbSettings(
    boolean enabled,
    Set<String> allow,
    Set<String> allowRead,
    int maxCommandSize,
    ListenSettings listen) {

  static final String MAX_COMMAND_SIZE = "puppetdb.max-command-size";

  public static PdbSettings from(Settings settings) {
    return new PdbSettings(
        settings.flag("puppetdb.enabled"),
        certnames(settings, "puppetdb.allow"),
        certnames(settings, "puppetdb.allow-read"),
        (int) settings.bytes(MAX_COMMAND_SIZE, 1 << 30),
        ListenSettings.from(settings, "puppetdb.listen"));
  }

  private static Set<String> certnames(Settings settings, String name) {
    List<String> certnames = settings.texts(name);
    for (String certname : certnames) {
      if (!certname.matches("[^\\s*/,]+")) {
        throw new SettingException(
            name,
            "give exact certnames, one to a string and without patterns, not '" + certname + "'");
      }
    }
    return Set.copyOf(certnames);
  }
}
