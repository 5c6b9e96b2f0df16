package flyloft.listen;

import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.puppet.PuppetSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Makes the listeners that a {@code listen} block asks for.
 *
 * @param hostConfig all of conf.d
 */
public record Ports(PuppetSettings puppet, Map<String, Object> hostConfig) {
  private static final List<String> SHARED_TLS_SETTINGS =
      List.of(
          "ssl-cert",
          "ssl-cert-chain",
          "ssl-key",
          "ssl-ca-cert",
          "ssl-crl-path",
          "ssl-protocols",
          "cipher-suites");

  /** With the certificates of the host's own port. A client may show one. */
  public Optional<Listener> tls(ListenSettings listen, Function<Request, Response> handler) {
    return listen
        .sslPort()
        .map(
            port -> {
              Map<String, Object> webserver = common();
              webserver.put("ssl-host", listen.host());
              webserver.put("ssl-port", port);
              webserver.put("client-auth", "want");
              webserver.putAll(hostTls());
              return new Listener(listen.block(), webserver, handler);
            });
  }

  /**
   * It asks for no client certificate, for which a browser would prompt.
   *
   * @param certificate {@code ssl-cert} and {@code ssl-key}, or nothing for those of the host's
   *     port
   */
  public Optional<Listener> forBrowsers(
      ListenSettings listen, Map<String, Object> certificate, Function<Request, Response> handler) {
    return tls(listen, handler)
        .map(
            shared -> {
              Map<String, Object> webserver = new HashMap<>(shared.webserver());
              webserver.put("client-auth", "none");
              if (!certificate.isEmpty()) {
                webserver.remove("ssl-cert-chain");
                webserver.putAll(certificate);
              }
              return new Listener(listen.block(), webserver, handler);
            });
  }

  public Optional<Listener> plain(ListenSettings listen, Function<Request, Response> handler) {
    return listen
        .plainPort()
        .map(
            port -> {
              Map<String, Object> webserver = common();
              webserver.put("host", "127.0.0.1");
              webserver.put("port", port);
              // Compressing costs more than it saves within one machine.
              webserver.put("gzip-enable", false);
              return new Listener(listen.block(), webserver, handler);
            });
  }

  private static Map<String, Object> common() {
    Map<String, Object> webserver = new HashMap<>();
    // Jetty would number its mbeans in with those of the host's port.
    webserver.put("jmx-enable", "false");
    return webserver;
  }

  private Map<String, Object> hostTls() {
    Map<String, Object> tls = new HashMap<>();
    tls.put("ssl-cert", puppet.get("hostcert"));
    tls.put("ssl-key", puppet.get("hostprivkey"));
    tls.put("ssl-ca-cert", puppet.get("localcacert"));
    tls.put("ssl-crl-path", puppet.get("hostcrl"));
    Map<?, ?> block = hostConfig.get("webserver") instanceof Map<?, ?> given ? given : Map.of();
    Map<?, ?> own = block.get("puppet-server") instanceof Map<?, ?> named ? named : block;
    for (String name : SHARED_TLS_SETTINGS) {
      Object value = own.get(name);
      if (value != null) {
        tls.put(name, value);
      }
    }
    return tls;
  }
}
