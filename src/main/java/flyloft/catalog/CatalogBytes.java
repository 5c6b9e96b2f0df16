package flyloft.catalog;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import flyloft.http.Gzip;
import flyloft.http.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A cached catalog as Postgres holds it, before encryption. In a large fleet most hits read one, so
 * its bodies, which are compressed already, lie as they are beside the JSON of the rest.
 *
 * <p>The form is the bodies' total length, the bodies, and gzipped JSON that gives each one's
 * length in its place.
 */
final class CatalogBytes {
  private static final String BODIES = "bodies";
  private static final ObjectMapper MAPPER =
      Json.MAPPER
          .copy()
          .registerModule(
              new SimpleModule(BODIES)
                  .addSerializer(byte[].class, new SetAside())
                  .addDeserializer(byte[].class, new TakeBack()));

  private CatalogBytes() {}

  static byte[] of(CachedCatalog catalog) {
    try {
      ByteArrayOutputStream bodies = new ByteArrayOutputStream(catalog.size());
      byte[] rest =
          Gzip.compress(MAPPER.writer().withAttribute(BODIES, bodies).writeValueAsBytes(catalog));
      return ByteBuffer.allocate(Integer.BYTES + bodies.size() + rest.length)
          .putInt(bodies.size())
          .put(bodies.toByteArray())
          .put(rest)
          .array();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Throws UncheckedIOException for any other form. */
  static CachedCatalog read(byte[] bytes) {
    try {
      ByteBuffer all = ByteBuffer.wrap(bytes);
      int length = bytes.length < Integer.BYTES ? -1 : all.getInt();
      if (length < 0 || length > all.remaining()) {
        throw new IOException("This is no cached catalog");
      }
      int end = Integer.BYTES + length;
      return MAPPER
          .readerFor(CachedCatalog.class)
          .withAttribute(BODIES, all.limit(end))
          .readValue(Gzip.expand(Arrays.copyOfRange(bytes, end, bytes.length)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class SetAside extends JsonSerializer<byte[]> {
    @Override
    public void serialize(byte[] body, JsonGenerator json, SerializerProvider context)
        throws IOException {
      ((ByteArrayOutputStream) context.getAttribute(BODIES)).writeBytes(body);
      json.writeNumber(body.length);
    }
  }

  private static final class TakeBack extends JsonDeserializer<byte[]> {
    @Override
    public byte[] deserialize(JsonParser json, DeserializationContext context) throws IOException {
      ByteBuffer bodies = (ByteBuffer) context.getAttribute(BODIES);
      int length = json.getIntValue();
      if (length < 0 || length > bodies.remaining()) {
        throw new IOException("A body is cut short");
      }
      byte[] body = new byte[length];
      bodies.get(body);
      return body;
    }
  }
}
