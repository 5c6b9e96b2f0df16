package flyloft.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * How a command reaches the server on its machine. The server writes this as it starts, since only
 * Puppet can say where its certificate is.
 *
 * @param status the URL of the host's status service
 */
public record LocalServer(String status, Path certificate, Path privateKey) {
  /** From the host's configuration, which holds Puppet's settings under {@code puppetserver}. */
  public static LocalServer of(Map<String, Object> config) {
    Map<?, ?> listener = block(config, "webserver");
    if (listener.containsKey("puppet-server")) {
      listener = block(listener, "puppet-server");
    }
    Map<?, ?> puppet = block(config, "puppetserver");
    boolean tls = listener.containsKey("ssl-port") || listener.containsKey("ssl-host");
    String prefix = tls ? "ssl-" : "";
    String host = text(listener, prefix + "host", "localhost");
    host = host.matches("0\\.0\\.0\\.0|\\[?::]?") ? "localhost" : host;
    return new LocalServer(
        "%s://%s:%s/status"
            .formatted(
                tls ? "https" : "http",
                host.matches("[^\\[]*:.*") ? "[" + host + "]" : host,
                text(listener, prefix + "port", tls ? "8081" : "8080")),
        Path.of(text(listener, "ssl-cert", text(puppet, "hostcert", ""))),
        Path.of(text(listener, "ssl-key", text(puppet, "hostprivkey", ""))));
  }

  private static Map<?, ?> block(Map<?, ?> config, String name) {
    return config.get(name) instanceof Map<?, ?> block ? block : Map.of();
  }

  private static String text(Map<?, ?> block, String name, String standard) {
    return Objects.toString(block.get(name), standard);
  }

  public void write(Settings settings) {
    try {
      PrivateFiles.write(file(settings), status + "\n" + certificate + "\n" + privateKey + "\n");
    } catch (IOException e) {
      throw new SettingException("data-dir", "cannot write " + file(settings) + ": " + e);
    }
  }

  public static LocalServer read(Settings settings) throws IOException {
    if (Files.notExists(file(settings))) {
      throw new IllegalStateException(
          "Flyloft has not run here yet: there is no " + file(settings));
    }
    List<String> lines = Files.readAllLines(file(settings));
    return new LocalServer(lines.get(0), Path.of(lines.get(1)), Path.of(lines.get(2)));
  }

  private static Path file(Settings settings) {
    return settings.path("data-dir").resolve("local-server");
  }
}
