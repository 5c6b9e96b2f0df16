package flyloft.ca.web;

import flyloft.ca.authority.Ocsp;
import flyloft.http.Request;
import flyloft.http.Response;
import java.util.Base64;

/** OCSP over HTTP: the request is a POST's body, or in Base64 at the end of a GET's path. */
public record OcspRoute(Ocsp ocsp) {
  private static final int MAX_REQUEST = 32 << 10;

  Response handle(Request request, String restOfPath) {
    byte[] question =
        switch (request.method()) {
          case "POST" -> request.readBody(MAX_REQUEST, "OCSP's fixed limit");
          case "GET" -> decode(restOfPath);
          default -> throw Routes.notFound();
        };
    return Response.of(200, "application/ocsp-response", ocsp.answer(question));
  }

  // Nothing is a malformed request too, and OCSP has its own answer to that.
  private static byte[] decode(String base64) {
    try {
      return Base64.getDecoder().decode(base64.replace('-', '+').replace('_', '/'));
    } catch (IllegalArgumentException malformed) {
      return new byte[0];
    }
  }
}
