package flyloft.pdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestUsers;
import flyloft.sandbox.Call;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class RelayTest {
  @Test
  void onlyAnAllowedCallersQueriesGoToTheOtherPuppetDb() throws IOException {
    List<String> asked = new CopyOnWriteArrayList<>();
    HttpServer other = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    other.createContext(
        "/",
        exchange -> {
          try (exchange) {
            asked.add(exchange.getRequestURI().getRawPath());
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("[\"theirs\"]".getBytes(UTF_8));
          }
        });
    other.start();
    String settings = "forwarding { urls: [\"http://127.0.0.1:%d\"], queries: true }";
    Call query = Call.get("/pdb/query/v4/resources/File/%2Fetc");
    Settings relaying = TestPostgres.settings(settings.formatted(other.getAddress().getPort()));
    try (TestApi pdb = new TestApi(relaying)) {
      String limited = TestUsers.add(relaying, pdb.database, "ann", "nodes:read if role = web");
      assertThat(pdb.send(query.withHeader("X-Authentication", limited)).text()).isEqualTo("[]");
      assertThat(pdb.send(query).text()).isEqualTo("[\"theirs\"]");
      assertThat(pdb.send(Entrance.HOST, TestApi.client("web01"), query).status()).isEqualTo(403);
      pdb.get("/pdb/meta/v1/version").orThrow();

      assertThat(asked).containsExactly(query.target());
    } finally {
      other.stop(0);
    }
  }
}
