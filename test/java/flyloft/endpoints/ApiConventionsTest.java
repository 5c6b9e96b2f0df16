package flyloft.endpoints;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.endpoints.TestApi.Answer;
import flyloft.endpoints.TestApi.Sender;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiConventionsTest {
  @AutoClose private static final TestApi API = new TestApi();
  private static final Sender ADMIN = API.user("admin", "*");

  @Test
  void pagesNeitherSkipNorRepeatWhileTheListChanges() {
    for (String name : List.of("page-b", "page-c", "page-d", "page-e", "page-f")) {
      ADMIN.send("POST /teams", "{'name': '" + name + "'}").ok();
    }
    Answer page = ADMIN.send("GET /teams?search=PAGE&limit=2&fields=name");
    List<String> seen = new ArrayList<>(page.items("name"));
    assertThat(page.json().at("/items/0")).hasToString("{\"name\":\"page-b\"}");
    ADMIN.send("DELETE /teams/page-b").ok();
    ADMIN.send("DELETE /teams/page-c").ok();

    while (!page.json().path("next").isNull()) {
      page =
          ADMIN.send("GET /teams?search=page&limit=2&cursor=" + page.json().path("next").asText());
      seen.addAll(page.items("name"));
    }

    assertThat(seen).containsExactly("page-b", "page-c", "page-d", "page-e", "page-f");
  }

  @Test
  void aStaleEtagLosesNoUpdate() {
    String etag = ADMIN.send("POST /teams", "{'name': 'shared'}").headers().get("ETag");
    Sender reader = ADMIN.with("if-match", etag);

    ADMIN.send("PATCH /teams/shared", "{'description': 'blind'}").refused(428, "If-Match");
    reader.send("PATCH /teams/shared", "{'description': 'first'}").ok();
    reader.send("PATCH /teams/shared", "{'description': 'second'}").refused(412, "changed");
    reader.send("DELETE /teams/shared").refused(412, "changed");

    assertThat(ADMIN.send("GET /teams/shared").ok().path("description").asText())
        .isEqualTo("first");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          GET /nothing                 | ``                              | 404 | openapi.json
          PUT /users                   | ``                              | 405 | GET, POST
          GET /users?serach=x          | ``                              | 400 | 'serach'
          GET /users?limit=1001        | ``                              | 400 | 'limit'
          GET /users?fields=name,pass  | ``                              | 400 | 'pass'
          GET /users?cursor=AA         | ``                              | 400 | 'cursor'
          GET /tokens?cursor=eA        | ``                              | 400 | 'cursor'
          GET /users/a%00b             | ``                              | 400 | NUL
          GET /users/a%2Fb             | ``                              | 404 | 'a/b'
          GET /audit?since=yesterday   | ``                              | 400 | 'since'
          DELETE /tokens/x             | ``                              | 400 | 'id'
          POST /users                  | {}                              | 400 | 'name' is missing
          POST /users                  | []                              | 400 | object
          POST /users                  | {'name': 5}                     | 400 | 'name' must be
          POST /users                  | {'name': 'a b'}                 | 400 | letters
          POST /users                  | {'name': 'a', 'admin': true}    | 400 | 'admin' is unknown
          POST /users                  | {'name': 'a', 'teams': [1]}     | 400 | 'teams[0]'
          POST /users                  | {'name': 'a', 'password': 'x'}  | 400 | 12
          POST /users                  | {'name': 'ADMIN'}               | 409 | 'admin'
          POST /tokens                 | {'lifetime': '999999999y'}      | 400 | max-token-lifetime
          PUT /users/admin/password    | {'name': 'b', 'password': 'x'}  | 400 | path
          POST /teams/admin/grants     | {'permission': 'x'}             | 400 | nodes:read
          POST /teams/admin/grants     | {'permission': '*', 'rule': 'a = b'} | 400 | limited
          POST /teams/admin/grants     | {'permission': 'nodes:read', 'rule': 'a'} | 400 | comparison
          POST /teams/admin/grants     | {'permission': 'nodes:read', 'rule': 'a ~ x{300}'} | 400 | regex
          """)
  void aRefusalNamesItsCause(String line, String body, int status, String cause) {
    ADMIN.send(line, body).refused(status, cause);
  }

  @Test
  void aBadBodyIsRefusedWithoutBeingQuoted() {
    JsonNode refusal = ADMIN.send("POST /users", "{'password': hunter2hunter2}").json();

    assertThat(refusal.path("detail").asText()).contains("line: 1").doesNotContain("hunter2");
    ADMIN.send("POST /users", "[".repeat(10_000)).refused(400, "nesting");
    ADMIN.send("POST /users", " ".repeat(2 << 20)).refused(413, "max-body-size");
    ADMIN.with("content-type", "text/plain").send("POST /users", "{}").refused(415, "Content-Type");
    ADMIN.send("POST /teams", "\uFEFF{\r\n\"name\": \"bom\"}\r\n".getBytes(UTF_8)).ok();
  }
}
