package flyloft.pdb;

import flyloft.http.Problem;
import flyloft.http.Request;
import java.util.Set;
import java.util.regex.Pattern;

/** Keeps web pages from borrowing a browser's place on this machine, or its certificate. */
final class Browsers {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

  // A program sends no such header, and "none" is an address that the user typed.
  private static final Set<String> NOT_FROM_A_PAGE = Set.of("", "none");

  private Browsers() {}

  static void refusePages(Entrance entrance, Request request) {
    if (request.headers().containsKey("origin")
        || !NOT_FROM_A_PAGE.contains(request.header("sec-fetch-site"))) {
      throw new Problem(403, "Forbidden: this request was made by a web page");
    }
    // A page whose own name has been pointed at 127.0.0.1 still sends that name.
    if (entrance == Entrance.PLAIN && !LOOPBACK.matcher(request.header("host")).matches()) {
      throw new Problem(403, "Forbidden: on the plain port, Host must be localhost or 127.0.0.1");
    }
  }
}
