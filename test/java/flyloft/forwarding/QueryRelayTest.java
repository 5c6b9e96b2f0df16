package flyloft.forwarding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.archive.MockPuppetDb;
import flyloft.archive.Site;
import flyloft.db.TestPostgres;
import flyloft.http.Client;
import flyloft.http.Request;
import flyloft.http.Response;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class QueryRelayTest {
  private final MockPuppetDb first = new MockPuppetDb();
  private final MockPuppetDb second = new MockPuppetDb();
  private final Site site =
      new Site(
          TestPostgres.settings(
              "forwarding { urls: [\"%s\", \"%s\"], queries: true }, query.max-size: 100"
                  .formatted(first.url(), second.url())));

  @AfterEach
  void close() {
    site.close();
    first.close();
    second.close();
  }

  private static Request request(
      String method, String target, Map<String, String> headers, String body) {
    String[] parts = (target + "?").split("\\?", -1);
    return new Request(
        method,
        parts[0],
        parts[1],
        headers,
        new ByteArrayInputStream(body.getBytes(UTF_8)),
        new Client("admin", true, null, "127.0.0.1"));
  }

  private Response ask(String method, String target, String body) {
    Map<String, String> headers =
        Map.of("content-type", "application/json", "x-authentication", "secret");
    return site.forwarding.query(request(method, target, headers, body)).orElseThrow();
  }

  @Test
  void aQueryAndItsAnswerPassUnchanged() {
    first.answer(seen -> Response.json(200, List.of(1)).withHeader("X-Records", "9"));

    Response got = ask("GET", "/pdb/query/v4/resources/File/%2Fetc?query=[\"a\",%22b+c%22]", "");
    ask("POST", "/pdb/query/v4", "{\"query\": \"é\"}").readBody();

    assertThat(got.headers()).containsEntry("X-Records", "9");
    assertThat(got.readBody()).asString(UTF_8).isEqualTo("[1]");
    assertThat(first.asked.get(0).target())
        .hasToString("/pdb/query/v4/resources/File/%2Fetc?query=%5B%22a%22,%22b+c%22%5D");
    assertThat(first.asked.get(1).text()).isEqualTo("{\"query\": \"é\"}");
    assertThat(first.asked.get(1).headers().getFirst("Content-Type")).isEqualTo("application/json");
    assertThat(first.asked.get(1).headers().getFirst("X-Authentication")).isNull();
    assertThat(second.asked).isEmpty();
  }

  @Test
  void theNextIsAskedOnlyIfOneIsAway() {
    first.answer(seen -> Response.text(400, "Bad query"));
    assertThat(ask("GET", "/pdb/query/v4", "").readBody()).asString(UTF_8).isEqualTo("Bad query");
    assertThat(second.asked).isEmpty();

    first.answer(MockPuppetDb.HANG_UP);
    assertThat(ask("GET", "/pdb/query/v4", "").status()).isEqualTo(200);

    second.answer(seen -> Response.text(503, "Starting"));
    Response none = ask("GET", "/pdb/query/v4", "");
    assertThat(none.status()).isEqualTo(503);
    assertThat(none.headers()).containsKey("Retry-After");
  }

  @Test
  void onlyQueriesArePassedOn() {
    for (String path :
        List.of("/pdb/cmd/v1", "/pdb/query/v4/../../admin/v1", "/pdb/query/v4/%2e%2E/x")) {
      assertThat(ask("GET", path, "").status()).as(path).isEqualTo(400);
    }
    assertThat(ask("DELETE", "/pdb/query/v4", "").status()).isEqualTo(405);
    assertThat(ask("POST", "/pdb/query/v4", "x".repeat(101)).status()).isEqualTo(413);
    assertThat(first.asked).isEmpty();
  }

  @Test
  void whatWasForwardedIsRefusedOnlyByAServerThatForwards() {
    ask("GET", "/pdb/query/v4", "").readBody();
    String mark = first.asked.get(0).headers().getFirst(Delivery.FORWARDED);
    Request returning = request("GET", "/pdb/query/v4", Map.of(Delivery.FORWARDED, mark), "");

    assertThat(site.forwarding.refuseLoop(returning).map(Response::status)).contains(508);
    assertThat(site.forwarding.refuseLoop(request("GET", "/pdb/query/v4", Map.of(), ""))).isEmpty();
    try (Site plain = new Site()) {
      assertThat(plain.forwarding.refuseLoop(returning)).isEmpty();
      assertThat(plain.forwarding.query(returning)).isEmpty();
    }
  }
}
