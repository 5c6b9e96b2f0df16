package flyloft.pdb;

import flyloft.config.SettingException;
import flyloft.puppet.PuppetSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An extra port. The shim opens it with the host's own Jetty, whichever version that is.
 *
 * @param webserver its settings, as in a {@code webserver} block of conf.d
 */
public record Listener(Entrance entrance, Map<String, Object> webserver) {
  private static final List<String> SHARED_TLS_SETTINGS =
      List.of(
          "ssl-cert",
          "ssl-cert-chain",
          "ssl-key",
          "ssl-ca-cert",
          "ssl-crl-path",
          "ssl-protocols",
          "cipher-suites");

  /** Those that the settings ask for. {@code hostConfig} is all of conf.d. */
  public static List<Listener> all(
      PdbSettings settings, PuppetSettings puppet, Map<String, Object> hostConfig) {
    List<Listener> all = new ArrayList<>();
    settings.sslPort().ifPresent(port -> all.add(tls(settings.host(), port, puppet, hostConfig)));
    settings.plainPort().ifPresent(port -> all.add(plain(port)));
    return all;
  }

  private static Listener tls(
      String host, int port, PuppetSettings puppet, Map<String, Object> hostConfig) {
    Map<String, Object> webserver = common();
    webserver.put("ssl-host", host);
    webserver.put("ssl-port", port);
    webserver.put("client-auth", "want");
    webserver.put("ssl-cert", puppet.get("hostcert"));
    webserver.put("ssl-key", puppet.get("hostprivkey"));
    webserver.put("ssl-ca-cert", puppet.get("localcacert"));
    webserver.put("ssl-crl-path", puppet.get("hostcrl"));
    Map<?, ?> own = hostListener(hostConfig);
    for (String name : SHARED_TLS_SETTINGS) {
      Object value = own.get(name);
      if (value != null) {
        webserver.put(name, value);
      }
    }
    return new Listener(Entrance.TLS, webserver);
  }

  private static Listener plain(int port) {
    Map<String, Object> webserver = common();
    webserver.put("host", "127.0.0.1");
    webserver.put("port", port);
    // Compressing costs more than it saves within one machine.
    webserver.put("gzip-enable", false);
    return new Listener(Entrance.PLAIN, webserver);
  }

  private static Map<String, Object> common() {
    Map<String, Object> webserver = new HashMap<>();
    // Jetty would number its mbeans in with those of the host's port.
    webserver.put("jmx-enable", "false");
    return webserver;
  }

  private static Map<?, ?> hostListener(Map<String, Object> hostConfig) {
    Map<?, ?> block = hostConfig.get("webserver") instanceof Map<?, ?> given ? given : Map.of();
    return block.get("puppet-server") instanceof Map<?, ?> named ? named : block;
  }

  /** What stops the start when the port cannot be opened. */
  public SettingException failure(Throwable cause) {
    boolean tls = entrance == Entrance.TLS;
    String prefix = tls ? "ssl-" : "";
    return new SettingException(
        tls ? PdbSettings.SSL_PORT : PdbSettings.PLAIN_PORT,
        "cannot listen on port %s of %s: %s"
            .formatted(
                webserver.get(prefix + "port"),
                webserver.get(prefix + "host") + (tls ? " (" + PdbSettings.HOST + ")" : ""),
                cause.getCause() == null ? cause : cause.getCause()));
  }
}
