package flyloft.listen;

import flyloft.config.SettingException;
import flyloft.http.Request;
import flyloft.http.Response;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * An extra port. The shim opens it with the host's own Jetty, whichever version that is.
 *
 * @param block the settings that asked for it
 * @param webserver as in a {@code webserver} block of conf.d
 * @param handler gets every request, with its path as it was sent. auth.conf has no say here.
 */
public record Listener(
    String block, Map<String, Object> webserver, Function<Request, Response> handler) {

  /**
   * Adds the check that Flyloft's CA makes on the host's port. A handshake alone would let in a
   * certificate of another space under the same root, or one revoked since.
   */
  public Listener distrusting(Function<X509Certificate, Optional<Response>> refusal) {
    return new Listener(
        block,
        webserver,
        request ->
            Optional.ofNullable(request.client().certificate())
                .flatMap(refusal)
                .orElseGet(() -> handler.apply(request)));
  }

  /** For a port with TLS: a client without a certificate of the CA fails the handshake. */
  public Listener needingCertificate() {
    Map<String, Object> strict = new HashMap<>(webserver);
    strict.put("client-auth", "need");
    return new Listener(block, strict, handler);
  }

  /** What stops the start when the port cannot be opened. */
  public SettingException failure(Throwable cause) {
    boolean tls = webserver.containsKey("ssl-port");
    String prefix = tls ? "ssl-" : "";
    return new SettingException(
        block + (tls ? ".ssl-port" : ".plain-port"),
        "cannot listen on port %s of %s: %s"
            .formatted(
                webserver.get(prefix + "port"),
                webserver.get(prefix + "host") + (tls ? " (" + block + ".host)" : ""),
                cause.getCause() == null ? cause : cause.getCause()));
  }
}
