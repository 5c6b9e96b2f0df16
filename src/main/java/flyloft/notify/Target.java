package flyloft.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.archive.ClientTls;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/**
 * Where and how a receiver is called.
 *
 * @param headers its credentials among them
 */
record Target(
    URI url,
    Map<String, String> headers,
    Optional<Signer> signer,
    ClientTls tls,
    Duration timeout) {
  /** Empty unless it is an http or https URL with a host. */
  static Optional<URI> url(String written) {
    try {
      return Optional.of(new URI(written.strip()))
          .filter(url -> String.valueOf(url.getScheme()).matches("(?i)https?"))
          .filter(url -> url.getHost() != null && url.getPort() <= 65535);
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  static String basicAuth(String userAndPassword) {
    return "Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8));
  }

  /** The part of the URL that may be shown. */
  String origin() {
    return url.getScheme() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
  }

  @Override
  public String toString() {
    return origin();
  }
}
