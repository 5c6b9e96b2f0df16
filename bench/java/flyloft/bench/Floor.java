package flyloft.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Reply;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;

/**
 * The least that a run can cost in this JVM's TLS: a server that shakes hands as the real one does,
 * discards each request, and sends back the bytes that the real one sent.
 */
final class Floor {
  @SuppressWarnings("ArrayRecordComponent")
  private record Answer(int requestLength, byte[] response) {}

  private final List<SimulatedAgent> fleet;
  private final List<List<Call>> runs;
  private final Map<String, Answer> answers = new HashMap<>();

  /** Records one real run of each agent. */
  Floor(List<SimulatedAgent> fleet) {
    this.fleet = fleet;
    runs =
        fleet.stream().map(agent -> agent.recordRun().stream().map(this::keep).toList()).toList();
  }

  private Call keep(Reply reply) {
    StringBuilder head = new StringBuilder("HTTP/1.1 200 OK\r\n");
    Map<String, String> headers = new HashMap<>(reply.headers());
    headers.remove("Transfer-Encoding");
    headers.put("Content-Length", "" + reply.wireBody().length);
    headers.forEach((name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
    ByteArrayOutputStream response = new ByteArrayOutputStream();
    response.writeBytes(head.append("\r\n").toString().getBytes(ISO_8859_1));
    response.writeBytes(reply.wireBody());
    Call call = reply.call();
    answers.put(
        call + " HTTP/1.1",
        new Answer(call.body() == null ? 0 : call.body().length, response.toByteArray()));
    return call;
  }

  /** {@code server} has the real server's key. Only its threads count, so no garbage collection. */
  Measurement measure(String label, Caller server, int count, int clients)
      throws IOException, InterruptedException {
    SSLContext tls = server.tls();
    // As in Flyloft, which stops session tickets so.
    tls.getServerSessionContext().setSessionTimeout((int) Duration.ofDays(8).toSeconds());
    try (SSLServerSocket listener =
        (SSLServerSocket)
            tls.getServerSocketFactory()
                .createServerSocket(0, clients, InetAddress.getLoopbackAddress())) {
      listener.setNeedClientAuth(true);
      List<Thread> threads =
          Stream.generate(() -> new Thread(() -> serve(listener))).limit(clients).toList();
      threads.forEach(Thread::start);
      URI address = URI.create("https://localhost:" + listener.getLocalPort());
      new Load(label + ", warm-up", count, clients, i -> replay(i, address)).run();
      long before = cpuNanos(threads);
      long began = System.nanoTime();
      long[] nanos = new Load(label, count, clients, i -> replay(i, address)).run();
      Duration elapsed = Duration.ofNanos(System.nanoTime() - began);
      double seconds = (cpuNanos(threads) - before) / 1e9;
      return new Measurement(label, nanos, elapsed, Map.of("threads", seconds), 0, 0);
    }
  }

  private static long cpuNanos(List<Thread> threads) {
    return threads.stream()
        .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
        .sum();
  }

  private void replay(int number, URI address) {
    int node = number % fleet.size();
    try (Connection connection = fleet.get(node).caller().at(address).connect()) {
      runs.get(node).forEach(call -> connection.send(call).orThrow());
    }
  }

  private void serve(SSLServerSocket listener) {
    byte[] discarded = new byte[1 << 16];
    while (!listener.isClosed()) {
      try (Socket socket = listener.accept()) {
        socket.setTcpNoDelay(true);
        InputStream in = new BufferedInputStream(socket.getInputStream());
        for (String line = requestLine(in); !line.isEmpty(); line = requestLine(in)) {
          Answer answer = answers.get(line);
          int left = answer.requestLength();
          for (int read = 1; left > 0 && read > 0; left -= read) {
            read = in.read(discarded, 0, Math.min(left, discarded.length));
          }
          socket.getOutputStream().write(answer.response());
        }
      } catch (IOException e) {
        if (!listener.isClosed()) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }

  /** Reads a request's whole head. Empty when the client has gone. */
  private static String requestLine(InputStream in) throws IOException {
    byte[] head = new byte[2048];
    in.mark(head.length);
    int length = 0;
    for (int read = in.read(head); read > 0; read = in.read(head, length, head.length - length)) {
      length += read;
      String text = new String(head, 0, length, ISO_8859_1);
      int end = text.indexOf("\r\n\r\n");
      if (end >= 0) {
        in.reset();
        in.skipNBytes(end + 4L);
        return text.substring(0, text.indexOf('\r'));
      }
    }
    return "";
  }
}
