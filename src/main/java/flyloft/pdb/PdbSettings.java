package flyloft.pdb;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The {@code puppetdb} block. */
public record PdbSettings(
    boolean enabled,
    Set<String> allow,
    Set<String> allowRead,
    int maxCommandSize,
    String host,
    Optional<Integer> sslPort,
    Optional<Integer> plainPort) {

  static final String MAX_COMMAND_SIZE = "puppetdb.max-command-size";
  static final String HOST = "puppetdb.listen.host";
  static final String SSL_PORT = "puppetdb.listen.ssl-port";
  static final String PLAIN_PORT = "puppetdb.listen.plain-port";

  public PdbSettings {
    if (!host.matches("[\\w.:%\\[\\]-]+")) {
      throw new SettingException(HOST, "give an address or a host's name, such as 0.0.0.0");
    }
    if (plainPort.isPresent() && plainPort.equals(sslPort)) {
      throw new SettingException(PLAIN_PORT, "give another port than ssl-port");
    }
  }

  public static PdbSettings from(Settings settings) {
    return new PdbSettings(
        settings.flag("puppetdb.enabled"),
        certnames(settings, "puppetdb.allow"),
        certnames(settings, "puppetdb.allow-read"),
        (int) settings.bytes(MAX_COMMAND_SIZE, 1 << 30),
        settings.text(HOST),
        port(settings, SSL_PORT),
        port(settings, PLAIN_PORT));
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

  private static Optional<Integer> port(Settings settings, String name) {
    return settings.read(name, "a port", config -> config.hasPath(name))
        ? Optional.of(settings.number(name, 1, 65535))
        : Optional.empty();
  }
}
