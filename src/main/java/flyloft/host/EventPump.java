package flyloft.host;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import flyloft.db.Scheduler;
import flyloft.http.EventStream;
import flyloft.http.Response;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;

/** Feeds any number of event streams from one thread. */
public final class EventPump implements AutoCloseable {
  private final Set<ServletOutlet> open = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService thread;

  private final int most;

  public EventPump(String name, int most) {
    this.most = most;
    thread = Scheduler.thread(name);
    long millis = EventStream.POLL.toMillis();
    var unused =
        thread.scheduleWithFixedDelay(
            () -> open.removeIf(outlet -> !outlet.pump()), millis, millis, MILLISECONDS);
  }

  /** Refuses a stream for which there is no room. Any other response passes. */
  public Response admit(Response response) {
    if (response.body() instanceof EventStream stream && open.size() >= most) {
      stream.close();
      return Response.text(503, "This server has " + most + " such streams open")
          .withHeader("Retry-After", "30");
    }
    return response;
  }

  /** Takes over a servlet's request and response, which stay open after its handler returns. */
  public void attach(EventStream stream, Object request, Object response) throws IOException {
    ServletOutlet outlet = new ServletOutlet(stream, request, response);
    open.add(outlet);
    if (thread.isShutdown()) {
      outlet.end();
    }
  }

  /** Jetty would wait for these requests before it stops. */
  @Override
  public void close() {
    thread.shutdownNow();
    open.forEach(ServletOutlet::end);
  }
}
