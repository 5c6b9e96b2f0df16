package flyloft.http;

import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Map;

/**
 * A request that auth.conf has allowed.
 *
 * @param method in upper case
 * @param path already percent-decoded and normalised by the host; but under /pdb and /flyloft/api,
 *     as sent
 * @param query as sent; empty without one
 * @param headers by lower-case name
 * @param body readable once
 */
public record Request(
    String method,
    String path,
    String query,
    Map<String, String> headers,
    InputStream body,
    Client client) {

  /** Empty when the header is missing. */
  public String header(String lowerCaseName) {
    return headers.getOrDefault(lowerCaseName, "");
  }

  /** The body's media type, in lower case and without parameters. */
  public String mediaType() {
    return header("content-type").split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
  }

  public Params params() {
    return Params.parse(query);
  }

  public boolean acceptsGzip() {
    for (String coding : header("accept-encoding").split(",")) {
      String[] parts = coding.strip().split("\\s*;\\s*q=", 2);
      if (parts[0].equalsIgnoreCase("gzip")) {
        return parts.length == 1 || !parts[1].matches("0(\\.0*)?");
      }
    }
    return false;
  }

  /**
   * Reads the whole body, or refuses it with 413.
   *
   * @param setting the setting that holds the limit, for the refusal to name
   */
  public byte[] readBody(int limit, String setting) {
    String declared = header("content-length");
    try {
      if (!declared.matches("\\d{1,18}") || Long.parseLong(declared) <= limit) {
        byte[] bytes = body.readNBytes(limit + 1);
        if (bytes.length <= limit) {
          return bytes;
        }
      }
    } catch (IOException e) {
      throw Problem.invalid("The request body was cut short");
    }
    throw new Problem(
        413, "The request body is too large: the limit is " + limit + " bytes (" + setting + ")");
  }
}
