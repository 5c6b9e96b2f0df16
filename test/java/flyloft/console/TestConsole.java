package flyloft.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import flyloft.access.Callers;
import flyloft.api.Api;
import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.endpoints.Endpoints;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestUsers;
import flyloft.http.Client;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.CommandType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The console on a real Postgres, served on 127.0.0.1 without Puppet Server. */
public final class TestConsole implements AutoCloseable {
  public final TestApi api;
  private final Console console;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public TestConsole() {
    this(TestPostgres.settings(""));
  }

  /** The same settings again give a second server. */
  public TestConsole(Settings settings) {
    api = new TestApi(settings);
    Callers callers = new Callers(api.services.database());
    console = new Console(new Api<>(Endpoints.all(), api.services, callers::identify, 1 << 20));
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  /** Such as {@code http://localhost:1234}. */
  public String origin() {
    return "http://localhost:" + server.getAddress().getPort();
  }

  /** A new user, as {@link TestUsers#add} makes one. */
  public Visitor user(String name, String... grants) {
    return visitor(TestUsers.add(api.services.settings(), api.services.database(), name, grants));
  }

  /** {@code session} is empty for someone who has not signed in. */
  public Visitor visitor(String session) {
    return new Visitor(console::handle, session, Map.of());
  }

  public void apply(SampleFleet.Command command) {
    byte[] payload = command.payload().getBytes(UTF_8);
    api.services
        .inventory()
        .apply(CommandType.named(command.name()).parse(command.version(), payload, Instant.now()));
  }

  private void serve(HttpExchange exchange) throws IOException {
    Map<String, String> headers = new HashMap<>();
    exchange
        .getRequestHeaders()
        .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
    URI target = exchange.getRequestURI();
    Response response =
        console.handle(
            new Request(
                exchange.getRequestMethod(),
                target.getRawPath(),
                requireNonNullElse(target.getRawQuery(), ""),
                headers,
                exchange.getRequestBody(),
                new Client("", false, null, "127.0.0.1")));
    response.headers().forEach(exchange.getResponseHeaders()::set);
    exchange.getResponseHeaders().remove("Content-Length");
    exchange.sendResponseHeaders(response.status(), response.status() == 204 ? -1 : 0);
    try (exchange;
        InputStream body = response.body()) {
      byte[] buffer = new byte[1 << 16];
      // Flushed piece by piece, for streams of events.
      for (int count; (count = body.read(buffer)) > 0; ) {
        exchange.getResponseBody().write(buffer, 0, count);
        exchange.getResponseBody().flush();
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    api.close();
  }
}
