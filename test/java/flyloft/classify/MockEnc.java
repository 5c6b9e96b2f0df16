package flyloft.classify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An HTTP ENC on this machine that says what the test tells it to. */
final class MockEnc implements AutoCloseable {
  /** Each call's path, and then its X-Key header. */
  final List<String> calls = new CopyOnWriteArrayList<>();

  private final HttpServer server;
  private volatile Reply reply = new Reply(200, "{}", 0);

  private record Reply(int status, String yaml, int missingBytes) {}

  MockEnc() throws IOException {
    this(HttpServer.create());
  }

  MockEnc(HttpServer unbound) throws IOException {
    server = unbound;
    server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  String url(String scheme) {
    return scheme + "://127.0.0.1:" + server.getAddress().getPort() + "/enc/{certname}/";
  }

  void says(int status, String yaml) {
    reply = new Reply(status, yaml, 0);
  }

  void breaksOffAfter(String yaml) {
    reply = new Reply(200, yaml, 10);
  }

  private void answer(HttpExchange exchange) throws IOException {
    calls.add(
        exchange.getRequestURI().getRawPath()
            + " "
            + exchange.getRequestHeaders().getFirst("X-Key"));
    Reply now = reply;
    byte[] body = now.yaml.getBytes(UTF_8);
    exchange.sendResponseHeaders(now.status, body.length + now.missingBytes);
    exchange.getResponseBody().write(body);
    exchange.getResponseBody().flush();
    exchange.getResponseBody().close();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
