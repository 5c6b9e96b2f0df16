package flyloft.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** An HTTP response. Header names ignore case, and {@code wireBody} may still be compressed. */
public record Reply(Call call, int status, Map<String, String> headers, byte[] wireBody) {
  static final ObjectMapper JSON = new ObjectMapper();

  /** The header's value, or the empty string. */
  public String header(String name) {
    return headers.getOrDefault(name, "");
  }

  /** What the catalog cache did: {@code hit}, {@code miss; reason=...} and so on. */
  public String cacheVerdict() {
    return header("X-Flyloft-Cache");
  }

  public byte[] body() {
    if (!header("Content-Encoding").equals("gzip") || wireBody.length == 0) {
      return wireBody;
    }
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(wireBody))) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(call + " gave broken gzip", e);
    }
  }

  public String text() {
    return new String(body(), StandardCharsets.UTF_8);
  }

  public JsonNode json() {
    try {
      return JSON.readTree(body());
    } catch (IOException e) {
      throw new UncheckedIOException("not JSON: " + this, e);
    }
  }

  /** Returns this reply if its status is 2xx, and otherwise throws with the body. */
  public Reply orThrow() {
    if (status / 100 != 2) {
      throw new IllegalStateException(toString());
    }
    return this;
  }

  @Override
  public String toString() {
    String text = text();
    return call + " gave " + status + ": " + text.substring(0, Math.min(text.length(), 2000));
  }
}
