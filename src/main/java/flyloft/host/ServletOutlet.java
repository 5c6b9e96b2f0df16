package flyloft.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.EventStream;
import flyloft.http.Problem;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.servlet.AsyncContext;
import javax.servlet.AsyncEvent;
import javax.servlet.AsyncListener;
import javax.servlet.ServletOutputStream;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.WriteListener;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One event stream on a servlet's response. It never blocks, so a slow client delays no other. */
final class ServletOutlet implements WriteListener, AsyncListener {
  private static final Logger LOG = LoggerFactory.getLogger(ServletOutlet.class);
  private static final long HEARTBEAT = Duration.ofSeconds(40).toNanos();
  private static final int MOST_AT_ONCE = 20;
  // Jetty keeps a buffer of this size for as long as the response is open.
  private static final int BUFFER = 256;

  private final EventStream stream;
  private final AsyncContext context;
  private final ServletOutputStream out;
  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile boolean writable;
  private @Nullable String unsent = ":\n\n";
  private boolean unflushed;
  private long lastWrite = System.nanoTime();

  ServletOutlet(EventStream stream, Object request, Object response) throws IOException {
    this.stream = stream;
    ((ServletResponse) response).setBufferSize(BUFFER);
    out = ((ServletResponse) response).getOutputStream();
    context = ((ServletRequest) request).startAsync();
    context.setTimeout(0);
    context.addListener(this);
    out.setWriteListener(this);
  }

  /** Sends what is due. False once it has ended. */
  boolean pump() {
    try {
      if (writable && !ended.get()) {
        send();
      }
    } catch (IOException | IllegalStateException | Problem gone) {
      end();
    } catch (RuntimeException e) {
      LOG.error("A stream of events failed", e);
      end();
    }
    return !ended.get();
  }

  private void send() throws IOException {
    for (int round = 0; round < MOST_AT_ONCE && unsent != null; round++) {
      String text = unsent.isEmpty() ? due() : unsent;
      unsent = text;
      if (text == null || text.isEmpty() || !out.isReady()) {
        break;
      }
      out.write(text.getBytes(UTF_8));
      unsent = "";
      unflushed = true;
      lastWrite = System.nanoTime();
    }
    if (unflushed && out.isReady()) {
      out.flush();
      unflushed = false;
    }
    if (unsent == null && !unflushed && out.isReady()) {
      end();
    }
  }

  // Only a write shows that the client has gone, and keeps a proxy from closing the connection.
  private @Nullable String due() {
    String events = stream.poll();
    return "".equals(events) && System.nanoTime() - lastWrite > HEARTBEAT ? ":\n\n" : events;
  }

  void end() {
    if (!ended.getAndSet(true)) {
      stream.close();
      try {
        context.complete();
      } catch (IllegalStateException e) {
        LOG.debug("The host had ended a stream of events already", e);
      }
    }
  }

  @Override
  public void onWritePossible() {
    writable = true;
  }

  @Override
  public void onError(Throwable failure) {
    end();
  }

  @Override
  public void onError(AsyncEvent event) {
    end();
  }

  @Override
  public void onComplete(AsyncEvent event) {
    end();
  }

  @Override
  public void onTimeout(AsyncEvent event) {
    end();
  }

  @Override
  public void onStartAsync(AsyncEvent event) {}
}
