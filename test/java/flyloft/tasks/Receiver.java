package flyloft.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import flyloft.http.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** Takes what tasks post, and serves one file to every GET. */
final class Receiver implements AutoCloseable {
  static final String TOKEN = "ingest-token";

  final List<String> requests = new CopyOnWriteArrayList<>();
  final Queue<Integer> nextStatuses = new ConcurrentLinkedQueue<>();
  volatile byte[] file = {0};
  private volatile byte[] posted = {};
  private final HttpServer server;

  Receiver() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String token = exchange.getRequestHeaders().getFirst("Authorization");
      requests.add(exchange.getRequestURI() + " " + token);
      posted = exchange.getRequestBody().readAllBytes();
      byte[] body = token == null ? file : ("seen " + token).getBytes(UTF_8);
      exchange.getResponseHeaders().add("Retry-After", "0");
      exchange.sendResponseHeaders(
          Objects.requireNonNullElse(nextStatuses.poll(), 200), body.length);
      exchange.getResponseBody().write(body);
    }
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** These parameters, and those that make a task post here. */
  Map<String, Object> with(Map<String, ?> parameters) {
    Map<String, Object> all = new HashMap<>(Map.of("console_url", url(), "ingest_token", TOKEN));
    all.putAll(parameters);
    return all;
  }

  JsonNode posted() {
    return Json.read(posted);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
