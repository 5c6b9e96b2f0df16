package flyloft.console;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.listen.ListenSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The {@code console} block.
 *
 * @param banner shown on every page, unless it is empty
 * @param proxies whose X-Forwarded-For is believed
 * @param certificate the {@code webserver} settings of the console's own port, if it has any
 */
public record ConsoleSettings(
    String banner, Proxies proxies, ListenSettings listen, Map<String, Object> certificate) {
  public static ConsoleSettings from(Settings settings) {
    Map<String, Object> certificate = new HashMap<>();
    for (String name : List.of("ssl-cert", "ssl-key")) {
      String setting = "console.listen." + name;
      Optional<Path> file = settings.optionalPath(setting);
      if (file.isPresent() && !Files.isReadable(file.get())) {
        throw new SettingException(setting, "cannot read " + file.get());
      }
      file.ifPresent(path -> certificate.put(name, path.toString()));
    }
    if (certificate.size() == 1) {
      throw new SettingException("console.listen", "give both ssl-cert and ssl-key, or neither");
    }
    return new ConsoleSettings(
        settings.optionalText("console.banner").orElse(""),
        Proxies.from(settings),
        ListenSettings.from(settings, "console.listen"),
        certificate);
  }
}
