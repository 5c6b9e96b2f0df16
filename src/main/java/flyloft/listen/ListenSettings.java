package flyloft.listen;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.util.Optional;

/**
 * A feature's {@code listen} block.
 *
 * @param block its name, such as {@code puppetdb.listen}
 * @param host for the port with TLS. The plain one is always on 127.0.0.1.
 */
public record ListenSettings(
    String block, String host, Optional<Integer> sslPort, Optional<Integer> plainPort) {

  public ListenSettings {
    if (!host.matches("[\\w.:%\\[\\]-]+")) {
      throw new SettingException(
          block + ".host", "give an address or a host's name, such as 0.0.0.0");
    }
    if (plainPort.isPresent() && plainPort.equals(sslPort)) {
      throw new SettingException(block + ".plain-port", "give another port than ssl-port");
    }
  }

  public static ListenSettings from(Settings settings, String block) {
    return new ListenSettings(
        block,
        settings.text(block + ".host"),
        port(settings, block + ".ssl-port"),
        port(settings, block + ".plain-port"));
  }

  private static Optional<Integer> port(Settings settings, String name) {
    return settings.read(name, "a port", config -> config.hasPath(name))
        ? Optional.of(settings.number(name, 1, 65535))
        : Optional.empty();
  }
}
