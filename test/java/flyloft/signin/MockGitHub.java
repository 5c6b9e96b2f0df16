package flyloft.signin;

import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import flyloft.http.Json;
import flyloft.http.Params;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** As much of GitHub Enterprise as a sign-in needs, after its documentation. */
final class MockGitHub implements AutoCloseable {
  private static final String TOKEN = "gho_mock";

  final String url;
  volatile Map<String, Object> user = Map.of();
  volatile List<?> memberships = List.of();
  volatile List<?> teams = List.of();
  volatile int apiStatus = 200;

  private final HttpServer server;
  private final Map<String, String> challenges = new HashMap<>();

  MockGitHub() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    url = "http://127.0.0.1:" + server.getAddress().getPort();
    server.createContext("/login/oauth/authorize", this::authorize);
    server.createContext("/login/oauth/access_token", this::redeem);
    server.createContext("/api/v3/user", exchange -> api(exchange, user));
    server.createContext("/api/v3/user/memberships/orgs", exchange -> page(exchange, memberships));
    server.createContext("/api/v3/user/teams", exchange -> page(exchange, teams));
    server.start();
  }

  private static Function<String, String> parameters(HttpExchange exchange) throws IOException {
    Params params =
        Params.parse(
            Objects.toString(exchange.getRequestURI().getRawQuery(), ""),
            exchange.getRequestBody().readAllBytes());
    return name -> params.text(name).orElse("");
  }

  private void authorize(HttpExchange exchange) throws IOException {
    Function<String, String> given = parameters(exchange);
    String code = new AuthorizationCode().getValue();
    challenges.put(code, given.apply("code_challenge"));
    exchange
        .getResponseHeaders()
        .add(
            "Location",
            given.apply("redirect_uri") + "?code=" + code + "&state=" + given.apply("state"));
    send(exchange, given.apply("scope").equals("read:org") ? 302 : 400, "");
  }

  private void redeem(HttpExchange exchange) throws IOException {
    Function<String, String> given = parameters(exchange);
    String challenge =
        CodeChallenge.compute(
                CodeChallengeMethod.S256, new CodeVerifier(given.apply("code_verifier")))
            .getValue();
    if (!given.apply("client_secret").equals("right")) {
      send(exchange, 200, Map.of("error", "incorrect_client_credentials"));
    } else if (!challenge.equals(challenges.remove(given.apply("code")))) {
      send(exchange, 200, Map.of("error", "bad_verification_code"));
    } else {
      send(
          exchange,
          200,
          Map.of("access_token", TOKEN, "scope", "read:org", "token_type", "bearer"));
    }
  }

  private void page(HttpExchange exchange, List<?> all) throws IOException {
    Function<String, String> given = parameters(exchange);
    int size = Math.min(100, Integer.parseInt(given.apply("per_page")));
    int page = Integer.parseInt(given.apply("page"));
    if (page * size < all.size()) {
      exchange
          .getResponseHeaders()
          .add(
              "link",
              "<%s%s?page=%d>; rel=\"next\""
                  .formatted(url, exchange.getRequestURI().getPath(), page + 1));
    }
    api(exchange, all.stream().skip((page - 1L) * size).limit(size).toList());
  }

  private void api(HttpExchange exchange, Object answer) throws IOException {
    boolean known =
        ("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"));
    send(exchange, known ? apiStatus : 401, answer);
  }

  private static void send(HttpExchange exchange, int status, Object json) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(Json.write(json));
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
