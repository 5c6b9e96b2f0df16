package flyloft.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A body of server-sent events. The host polls it, and holds no thread while it is silent. Read as
 * a stream, it waits.
 */
public abstract class EventStream extends InputStream {
  public static final Duration POLL = Duration.ofMillis(200);

  private InputStream unread = InputStream.nullInputStream();

  /** The events that are due, which may be none; null at the end. */
  public abstract @Nullable String poll();

  /** JSON has no line breaks, so no text in it can pose as a field. */
  public static String event(String name, JsonNode data) {
    return "event: " + name + "\ndata: " + data + "\n\n";
  }

  public Response response() {
    return new Response(
        200,
        Map.of(
            "Content-Type", "text/event-stream;charset=utf-8",
            "Cache-Control", "no-store",
            // These two keep Jetty from compressing it, and nginx from buffering it.
            "Content-Encoding", "identity",
            "X-Accel-Buffering", "no"),
        this);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    while (unread.available() == 0 && length > 0) {
      String events = poll();
      if (events == null) {
        return -1;
      }
      unread = new ByteArrayInputStream(events.getBytes(UTF_8));
      LockSupport.parkNanos(events.isEmpty() ? POLL.toNanos() : 0);
    }
    return unread.read(into, offset, length);
  }

  @Override
  public void close() {}
}
