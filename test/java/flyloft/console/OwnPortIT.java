package flyloft.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Page;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import flyloft.api.Api;
import flyloft.sandbox.Call;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console's listener with a certificate of another CA, and a proxy before its plain port. */
@Tag("full")
class OwnPortIT {
  private static final String PASSWORD = "correct horse battery";

  @Test
  void itShowsItsOwnChainAndWorksBehindAProxy(@TempDir Path dir) throws IOException {
    Outcome.run(
            "sh",
            "-ec",
            """
            cd "$0"
            new() { n=$1; shift; openssl req -x509 -newkey rsa:2048 -nodes -keyout $n.key -out $n.pem -subj /CN=$n "$@"; }
            new root
            new middle -CA root.pem -CAkey root.key
            new localhost -CA middle.pem -CAkey middle.key -addext subjectAltName=DNS:localhost
            cat localhost.pem middle.pem >chain.pem
            """,
            dir.toString())
        .orThrow();
    Path conf =
        Files.writeString(
            dir.resolve("console.conf"),
            """
            flyloft.console.listen { ssl-cert: "%s/chain.pem", ssl-key: "%1$s/localhost.key" }
            flyloft.console.trusted-proxies: ["127.0.0.1"]
            """
                .formatted(dir));
    Sandbox sandbox = Sandboxes.named("console-port", "--conf", conf.toString());
    sandbox
        .admin()
        .send(
            Call.put(
                Api.ROOT + "/users/admin/password",
                "application/json",
                "{\"password\": \"" + PASSWORD + "\"}"))
        .orThrow();

    String signIn = sandbox.env("CONSOLE_URL") + "/flyloft/sign-in";
    Assertions.assertThat(
            Outcome.run("curl", "-sSf", "--noproxy", "*", "--cacert", dir + "/root.pem", signIn)
                .orThrow()
                .output())
        .contains("Password");

    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext(
        "/flyloft", exchange -> forward(exchange, sandbox.env("CONSOLE_PLAIN_URL")));
    proxy.start();
    try (Chromium chromium = new Chromium()) {
      String origin = "http://localhost:" + proxy.getAddress().getPort();
      Page page = chromium.open(origin, "");
      page.navigate("/flyloft/nodes?status=failed");
      Routines.signIn(page, "admin", PASSWORD);
      assertThat(page).hasURL(origin + "/flyloft/nodes?status=failed");
      page.getByText("Sign out").click();
      assertThat(page).hasURL(origin + "/flyloft/sign-in");
    } finally {
      proxy.stop(0);
    }
    Assertions.assertThat(
            sandbox
                .admin()
                .get(Api.ROOT + "/audit?action=session.begin")
                .json()
                .findValuesAsText("address"))
        .containsExactly("192.0.2.9");
  }

  /** As most proxies do, it names the upstream in Host, and rewrites nothing in the answer. */
  private static void forward(HttpExchange exchange, String upstream) throws IOException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(upstream + exchange.getRequestURI()))
            .method(
                exchange.getRequestMethod(),
                HttpRequest.BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()))
            .version(HttpClient.Version.HTTP_1_1)
            .header("X-Forwarded-For", "192.0.2.9");
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) -> {
              if (!name.matches("(?i)host|connection|content-length")) {
                request.header(name, values.get(0));
              }
            });
    HttpResponse<byte[]> answer =
        HttpClient.newHttpClient()
            .sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
            .join();
    exchange.getResponseHeaders().putAll(answer.headers().map());
    exchange.sendResponseHeaders(
        answer.statusCode(), answer.body().length == 0 ? -1 : answer.body().length);
    try (exchange) {
      exchange.getResponseBody().write(answer.body());
    }
  }
}
