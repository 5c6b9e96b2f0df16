package flyloft.puppet;

import flyloft.http.Response;

/**
 * The host's own handler for the request in hand. Passing a request on is counted by its reason,
 * which is one of a few fixed words, such as {@code parameter}, and never the client's text. A
 * route may also pass a request on after it has answered, from another thread, giving the body.
 */
public interface Stock {
  /** For a request whose body has not been read. */
  Response passOn(String reason);

  /** For a request whose body has been read. */
  Response passOn(String reason, byte[] body);
}
