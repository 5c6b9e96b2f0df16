package flyloft.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import flyloft.http.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** A receiver on this machine that answers as the test tells it to. */
public final class MockReceiver implements AutoCloseable {
  /** One call. */
  public record Post(String target, Headers headers, String body) {
    public JsonNode json() {
      return Json.read(body.getBytes(UTF_8));
    }

    public String header(String name) {
      return headers.getFirst(name);
    }
  }

  /** Those that it answered with 2xx. */
  public final List<Post> accepted = new CopyOnWriteArrayList<>();

  final List<Post> seen = new CopyOnWriteArrayList<>();
  final AtomicInteger hung = new AtomicInteger();
  volatile ToIntFunction<Post> status = post -> 200;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final @Nullable SSLContext tls;
  private volatile CountDownLatch hanging = new CountDownLatch(0);
  private HttpServer server;
  private int port;

  public MockReceiver() {
    this(null);
  }

  /** With a context, it speaks TLS and insists on a client's certificate. */
  MockReceiver(@Nullable SSLContext tls) {
    this.tls = tls;
    comeUp();
  }

  public String url(String path) {
    return (tls == null ? "http" : "https") + "://127.0.0.1:" + port + path;
  }

  void comeUp() {
    try {
      server = tls == null ? HttpServer.create() : secure(tls);
      server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    port = server.getAddress().getPort();
    server.setExecutor(threads);
    server.createContext("/", this::answer);
    server.start();
  }

  private static HttpsServer secure(SSLContext tls) throws IOException {
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(
        new HttpsConfigurator(tls) {
          @Override
          public void configure(HttpsParameters parameters) {
            SSLParameters strict = tls.getDefaultSSLParameters();
            strict.setNeedClientAuth(true);
            parameters.setSSLParameters(strict);
          }
        });
    return server;
  }

  void goDown() {
    server.stop(0);
  }

  /** Until {@link #recover}, it takes connections, and neither reads nor answers. */
  void hang() {
    hanging = new CountDownLatch(1);
  }

  void recover() {
    hanging.countDown();
  }

  public void awaitAccepted(int count) {
    await().atMost(Duration.ofMinutes(2)).until(() -> accepted.size() >= count);
  }

  /** One field of each body that it accepted as JSON. */
  List<String> fields(String pointer) {
    return accepted.stream().map(post -> post.json().at(pointer).asText()).toList();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (hanging.getCount() > 0) {
        hung.incrementAndGet();
        hanging.await();
        return;
      }
      Post post =
          new Post(
              exchange.getRequestURI().toString(),
              exchange.getRequestHeaders(),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      int answer = status.applyAsInt(post);
      seen.add(post);
      if (answer / 100 == 2) {
        accepted.add(post);
      }
      exchange.sendResponseHeaders(answer, -1);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    recover();
    goDown();
    threads.shutdownNow();
  }
}
