package flyloft.signin;

import java.net.URI;

/** A site that signs a browser in, by OAuth's authorization code. */
interface Provider {
  String source();

  /** Where to send the browser. */
  URI authorization(Trip trip);

  /** Who came back with this code. */
  Identity identify(String code, Trip trip);
}
