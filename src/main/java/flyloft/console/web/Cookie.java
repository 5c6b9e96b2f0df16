package flyloft.console.web;

import flyloft.http.Request;
import flyloft.http.Response;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/** The console's cookies. Their prefix keeps other hosts of the domain from planting one. */
public enum Cookie {
  SESSION("__Host-flyloft-session"),
  NOTICE("__Host-flyloft-notice"),
  /** Set by console.js. */
  THEME("flyloft-theme");

  private final String label;
  private final Pattern sent;

  Cookie(String label) {
    this.label = label;
    // Not after a comma, which the value of any other host's cookie may hold.
    sent = Pattern.compile("(?:^|;)\\s*" + label + "=([\\w-]{1,3000})");
  }

  public Optional<String> in(Request request) {
    return sent.matcher(request.header("cookie")).results().findFirst().map(each -> each.group(1));
  }

  /** Lax, so that a link from a chat or a ticket opens its page. */
  public Response set(Response response, String value, Duration lifetime) {
    return response.withHeader(
        "Set-Cookie",
        "%s=%s; Max-Age=%d; Path=/; Secure; HttpOnly; SameSite=Lax"
            .formatted(label, value, lifetime.toSeconds()));
  }

  public Response remove(Response response) {
    return set(response, "", Duration.ZERO);
  }
}
