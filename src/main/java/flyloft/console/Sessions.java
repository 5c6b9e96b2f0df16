package flyloft.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.access.Caller;
import flyloft.access.Callers;
import flyloft.api.Api;
import flyloft.console.ui.Form;
import flyloft.console.web.ApiCalls;
import flyloft.console.web.Cookie;
import flyloft.endpoints.Services;
import flyloft.http.Client;
import flyloft.http.Params;
import flyloft.http.Problem;
import flyloft.http.Request;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;

/**
 * Who a browser is. Its cookie holds a session of the API, which is in Postgres, and its CSRF token
 * is a keyed digest of that. So every server takes both.
 */
record Sessions(Api<Services> api, Proxies proxies) {
  Caller stranger(Request request) {
    return Caller.anonymous(proxies.addressOf(request));
  }

  /** Never by a client certificate, which a browser shows on behalf of any site. */
  Optional<Caller> of(Request request) {
    return Cookie.SESSION
        .in(request)
        .flatMap(
            secret ->
                new Callers(api.services().database()).byToken(secret, proxies.addressOf(request)));
  }

  ApiCalls calls(Caller caller) {
    return new ApiCalls(
        new Api<>(api.endpoints(), api.services(), unused -> caller, api.maxBodySize()),
        new Client("", false, null, caller.actor().address()));
  }

  String csrf(Request request) {
    byte[] session = ("csrf " + Cookie.SESSION.in(request).orElseThrow()).getBytes(UTF_8);
    return HexFormat.of().formatHex(api.services().keyring().digest(session));
  }

  /** Before there is a session, {@code csrf} is empty and only the browser's own word counts. */
  static void refuseForgery(Request request, Params form, String csrf) {
    String sent = form.text(Form.CSRF).orElse(request.header("x-csrf-token"));
    if (!Set.of("", "same-origin").contains(request.header("sec-fetch-site"))
        || !MessageDigest.isEqual(sent.getBytes(UTF_8), csrf.getBytes(UTF_8))) {
      throw new Problem(
          403, "This form is from another site or an earlier session. Load its page again");
    }
  }
}
