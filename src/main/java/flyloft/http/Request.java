package flyloft.http;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A request that auth.conf has allowed.
 *
 * @param method in upper case
 * @param path already percent-decoded and normalised by the host; but for a {@link Mount} or on an
 *     extra port, as sent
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
  private static final Pattern WEIGHT = Pattern.compile("\\s*;\\s*q=");
  private static final Pattern ZERO = Pattern.compile("0(\\.0*)?");
  private static final Pattern LENGTH = Pattern.compile("\\d{1,18}");

  /** The most that is set aside on a client's word alone. */
  private static final int MAX_RESERVED = 256 << 10;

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
      String[] parts = WEIGHT.split(coding.strip(), 2);
      if (parts[0].equalsIgnoreCase("gzip")) {
        return parts.length == 1 || !ZERO.matcher(parts[1]).matches();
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
    long length = LENGTH.matcher(declared).matches() ? Long.parseLong(declared) : 0;
    try {
      if (length <= limit) {
        byte[] bytes = read((int) Math.min(length, MAX_RESERVED), limit + 1);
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

  // Without a size, readNBytes gathers small pieces and then copies them all.
  private byte[] read(int expected, int most) throws IOException {
    byte[] start = new byte[expected];
    int count = body.readNBytes(start, 0, expected);
    byte[] rest = body.readNBytes(most - count);
    if (count == expected && rest.length == 0) {
      return start;
    }
    byte[] all = Arrays.copyOf(start, count + rest.length);
    System.arraycopy(rest, 0, all, count, rest.length);
    return all;
  }
}
