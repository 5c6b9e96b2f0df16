package flyloft.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/** An answer. The host streams the body and then closes it. */
public record Response(int status, Map<String, String> headers, InputStream body) {
  public static Response empty(int status) {
    return new Response(status, Map.of(), InputStream.nullInputStream());
  }

  public static Response of(int status, String contentType, byte[] body) {
    return new Response(
        status,
        Map.of("Content-Type", contentType, "Content-Length", Integer.toString(body.length)),
        new ByteArrayInputStream(body));
  }

  public static Response text(int status, String text) {
    return of(status, "text/plain;charset=utf-8", text.getBytes(UTF_8));
  }

  public static Response json(int status, Object value) {
    return of(status, Json.CONTENT_TYPE, Json.write(value));
  }

  public Response withHeader(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return new Response(status, more, body);
  }

  /** Uses up the body. */
  public byte[] readBody() {
    try (body) {
      return body.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
