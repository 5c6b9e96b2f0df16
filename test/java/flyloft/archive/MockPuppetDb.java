package flyloft.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.http.Params;
import flyloft.http.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands in for a PuppetDB on a loopback port, and answers as a test tells it to. */
public final class MockPuppetDb implements AutoCloseable {
  public static final Answers ACCEPT = seen -> Response.json(200, Map.of("uuid", "0"));
  public static final Answers HANG_UP =
      seen -> {
        throw new IOException("hung up");
      };

  /** Every request, and those of them that were answered with 200. */
  public final List<Seen> asked = new CopyOnWriteArrayList<>();

  public final List<Seen> accepted = new CopyOnWriteArrayList<>();

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private volatile Answers answers = ACCEPT;

  public interface Answers {
    Response to(Seen seen) throws IOException, InterruptedException;
  }

  public record Seen(String method, URI target, Headers headers, byte[] body) {
    /** Such as {@code replace_facts web.test}. */
    public String command() {
      Params params = Params.parse(target.getRawQuery());
      return params.text("command").orElseThrow() + " " + params.text("certname").orElseThrow();
    }

    public JsonNode payload() {
      return Json.read(Gzip.expand(body));
    }

    public String text() {
      return new String(body, UTF_8);
    }
  }

  public MockPuppetDb() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public void answer(Answers with) {
    answers = with;
  }

  /** Answers the queries of a live import as Debian's PuppetDB did. */
  public static Answers asRecorded() {
    JsonNode recorded = Json.read(Gzip.expand(Tarballs.recorded("answers.json.gz")));
    return seen -> Response.json(200, recorded.required(seen.target().toString()));
  }

  public List<String> commands() {
    return accepted.stream().map(Seen::command).toList();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Seen seen =
          new Seen(
              exchange.getRequestMethod(),
              exchange.getRequestURI(),
              exchange.getRequestHeaders(),
              exchange.getRequestBody().readAllBytes());
      asked.add(seen);
      Response response = answers.to(seen);
      if (response.status() == 200) {
        accepted.add(seen);
      }
      byte[] body = response.readBody();
      response.headers().forEach(exchange.getResponseHeaders()::set);
      exchange.sendResponseHeaders(response.status(), body.length);
      exchange.getResponseBody().write(body);
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
