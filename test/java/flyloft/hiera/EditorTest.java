package flyloft.hiera;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.endpoints.TestApi.Answer;
import flyloft.endpoints.TestApi.Sender;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EditorTest {
  @AutoClose private static final TestHiera HIERA = new TestHiera("");
  private static final Sender ADMIN = HIERA.admin;

  private static long version(Answer answer) {
    return answer.ok().path("version").asLong();
  }

  private static String everythingAtRest() {
    return String.valueOf(
        HIERA.api.column(
            """
            SELECT concat(body, encode(sealed, 'escape')) FROM hiera_revision
            UNION ALL SELECT CAST(audit AS text) FROM audit
            UNION ALL SELECT label FROM secret
            """));
  }

  @Test
  void commandsSetAndShowValuesWithTheirTypes(@TempDir Path dir) {
    assertThat(HIERA.cli("hiera", "set", "role/web", "cli::a", "{\"z\": 1.0, \"a\": [null]}"))
        .startsWith("0 ");
    HIERA.cli("hiera", "set", "common", "cli::a", "0755");
    HIERA.cli("hiera", "set", "common", "cli::b", "-5");
    Path changes =
        TestHiera.write(
            dir.resolve("c.yaml"),
            "\uFEFFset:\r\n- {level: common, key: 'cli::c', value: {80: yes}}\r\n");
    Path schema = TestHiera.write(dir.resolve("s.json"), "\uFEFF{\"type\": \"integer\"}\r\n");

    assertThat(HIERA.cli("hiera", "apply", changes.toString())).startsWith("0 ");
    assertThat(HIERA.cli("hiera", "model", "set", "cli::b", schema.toString())).startsWith("0 ");
    assertThat(HIERA.cli("hiera", "set", "common", "cli::b", "x"))
        .startsWith("1 ")
        .contains("integer");
    assertThat(HIERA.cli("hiera", "set", "common", "cli::b", "1", "--if-version", "0"))
        .contains("has changed since version 0");
    assertThat(HIERA.cli("hiera", "get", "role/web", "cli::a", "--fields", "value"))
        .isEqualTo("0 {\"z\":1.0,\"a\":[null]}\n");
    assertThat(HIERA.cli("hiera", "level", "set", "--help")).contains("{facts.role}");
    assertThat(HIERA.stored("common", "cli::a")).isEqualTo("'0755'");
    assertThat(HIERA.stored("common", "cli::b")).isEqualTo("-5");
    assertThat(HIERA.stored("common", "cli::c"))
        .isEqualTo("{'__ptype':'Hash','__pvalue':[80,true]}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          PUT /hiera/value | {'level': 'rolle/web', 'key': 'k', 'value': 1}      | No level would lead
          PUT /hiera/value | {'level': 'role/../x', 'key': 'k', 'value': 1}      | relative path
          PUT /hiera/value | {'level': 'role/%{facts.role}', 'key': 'k', 'value': 1} | as a node expands
          PUT /hiera/value | {'level': 'common', 'key': '', 'value': 1}          | 1 to 400
          PUT /hiera/value | {'level': 'common', 'key': 'k', 'value': 1e999}     | not finite
          PUT /hiera/value | {'level': 'common', 'key': 'k', 'value': '\\ud800'} | Unicode
          PUT /hiera/value | {'level': 'common', 'key': 'lookup_options', 'value': []} | hash of options
          PUT /hiera/value | {'level': 'common', 'key': 'lookup_options', 'value': {'k': {'merge': 'Deep'}}} | merge of 'k'
          PUT /hiera/level | {'template': 'a/%{b'}                               | not closed
          PUT /hiera/level | {'template': '%{lookup(`a`)}'}                      | only variables
          POST /hiera/changes | {'changes': {'keys': [{'key': 'k', 'merge': 'deeper'}]}} | strategy
          POST /hiera/changes | {'changes': {'keys': [{'key': 'k'}, {'key': 'k'}]}} | twice
          """)
  void aRefusalNamesItsCause(String line, String body, String cause) {
    ADMIN.send(line, TestHiera.json(body)).refused(400, cause);
  }

  @Test
  void severalChangesAreSavedTogetherOrNotAtAll() {
    String changes =
        """
        {'changes': {'levels': [{'template': 'dc/%%{facts.dc}'}],
          'keys': [{'key': 'all::b', 'type': 'Integer', 'deprecated': 'Use all::a'}],
          'set': [{'level': 'dc/x', 'key': 'all::a', 'value': null},
            {'level': 'common', 'key': 'all::b', 'value': %s}]}, 'preview': %s}""";
    long before = HIERA.snapshot().version();

    ADMIN.send("POST /hiera/changes", changes.formatted("'x'", false)).refused(400, "all::b");
    assertThat(ADMIN.send("POST /hiera/changes", changes.formatted(1, true)).ok().path("changes"))
        .hasSize(4);
    assertThat(HIERA.snapshot().version()).isEqualTo(before);

    for (int twice = 0; twice < 2; twice++) {
      assertThat(version(ADMIN.send("POST /hiera/changes", changes.formatted(1, false))))
          .isEqualTo(before + 1);
    }
    assertThat(HIERA.stored("dc/x", "all::a")).isEqualTo("null");
    assertThat(ADMIN.send("GET /hiera/keys?deprecated=true").items("key"))
        .containsExactly("all::b");
    assertThat(ADMIN.send("GET /hiera/levels").items("template"))
        .startsWith("dc/%{facts.dc}")
        .endsWith("common");
    String removal = "DELETE /hiera/level?template=dc/%25%7Bfacts.dc%7D";
    ADMIN.send(removal).refused(400, "key 'all::a' at level 'dc/x'");
    ADMIN.send(removal + "&with_values=true").ok();
    assertThat(HIERA.stored("dc/x", "all::a")).isEqualTo("unset");
  }

  @Test
  void ofWritersWhoReadTheSameVersionOnlyOneWins() {
    HIERA.set("common", "race", "0").ok();
    String etag = ADMIN.send("GET /hiera/value?level=common&key=race").headers().get("ETag");
    HIERA.set("common", "unrelated", "1").ok();
    Sender reader = ADMIN.with("if-match", etag);

    assertThat(
            IntStream.rangeClosed(1, 4)
                .parallel()
                .mapToObj(n -> HIERA.set(reader, "common", "race", "" + n).status()))
        .containsExactlyInAnyOrder(200, 412, 412, 412);
  }

  @Test
  void historyNamesAuthorsAndLeadsBack() {
    long first = version(HIERA.set("common", "past", "{'b': 1, 'a': 2}"));
    long second = version(HIERA.set("common", "past", "{'a': 2, 'b': 1}"));
    long third = version(HIERA.set("role/db", "past", "3"));
    HIERA.set("common", "bystander", "1").ok();

    ADMIN.send("POST /hiera/revert", "{'version': " + first + "}").refused(409, "later change");
    ADMIN.send("POST /hiera/rollback", "{'version': 99999}").refused(404, "no version");
    long back =
        version(ADMIN.send("POST /hiera/rollback", "{'key': 'past', 'version': " + first + "}"));

    assertThat(HIERA.stored("common", "past")).isEqualTo("{'b':1,'a':2}");
    assertThat(HIERA.stored("role/db", "past")).isEqualTo("unset");
    assertThat(HIERA.stored("common", "bystander")).isEqualTo("1");
    List<String> seen = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      Answer page = ADMIN.send("GET /hiera/history?key=past&limit=1" + cursor);
      seen.add(page.items("version").get(0) + page.items("deed").get(0) + page.items("author"));
      cursor =
          page.json().path("next").isNull() ? null : "&cursor=" + page.json().get("next").asText();
    }
    assertThat(seen)
        .containsExactly(
            back + "set[ann]",
            back + "removed[ann]",
            third + "set[ann]",
            second + "set[ann]",
            first + "set[ann]");
    assertThat(ADMIN.send("GET /audit?object=past").items("action"))
        .containsExactly("hiera.rollback", "hiera.set", "hiera.set", "hiera.set");
    ADMIN.send("POST /hiera/revert", "{'version': " + back + "}").ok();
    assertThat(HIERA.stored("role/db", "past")).isEqualTo("3");
  }

  @Test
  void aSensitiveValueNeitherRestsInTheClearNorComesBack() {
    long plain = version(HIERA.set("common", "pw", "'canary-0ld-value'"));
    ADMIN
        .send("PUT /hiera/secret", "{'level': 'common', 'key': 'pw', 'value': 'canary-n3w-value'}")
        .ok();

    assertThat(everythingAtRest()).doesNotContain("canary");
    assertThat(HIERA.stored("common", "pw")).isEqualTo("'canary-n3w-value'");
    assertThat(
            HIERA
                .api
                .services
                .inventory()
                .secrets()
                .current()
                .registered()
                .text("canary-0ld-value canary-n3w-value"))
        .doesNotContain("canary");
    HIERA.declare("pw", "{'sensitive': false}").refused(400, "they would be shown");
    ADMIN.send("DELETE /hiera/keys/pw").refused(400, "they would be shown");
    ADMIN.send("DELETE /hiera/keys/pw?with_values=true").ok();
    ADMIN.send("POST /hiera/rollback", "{'key': 'pw', 'version': " + plain + "}").ok();

    assertThat(HIERA.stored("common", "pw")).isEqualTo("'canary-0ld-value'");
    assertThat(everythingAtRest()).doesNotContain("canary");
    for (String path : List.of("value?level=common&key=pw", "values", "history", "keys/pw")) {
      assertThat(ADMIN.send("GET /hiera/" + path).ok().toString())
          .contains("pw")
          .doesNotContain("canary");
    }
  }

  @Test
  void retiringAKeyEncryptsPastAndPresentValuesAnew() {
    try (TestHiera own = new TestHiera("")) {
      own.declare("pw", "{'sensitive': true}").ok();
      own.set("common", "pw", "'first'").ok();
      own.set("common", "pw", "'second'").ok();
      String keyIds =
          "SELECT DISTINCT encode(substr(sealed, 1, 5), 'hex') FROM hiera_revision WHERE sealed IS NOT NULL";
      List<String> before = own.api.column(keyIds);

      assertThat(own.cli("key", "rotate")).startsWith("0 ");
      assertThat(own.cli("key", "retire")).startsWith("0 ");

      assertThat(own.api.column(keyIds)).hasSize(1).doesNotContainAnyElementsOf(before);
      assertThat(own.cli("hiera", "revert", "4")).startsWith("0 ");
      assertThat(own.stored("common", "pw")).isEqualTo("'first'");
    }
  }

  @Test
  void aGrantReachesOnlyItsKeyOrNamespace() {
    Sender web = HIERA.api.user("web");
    for (String grant : List.of("read', 'object': 'web::*", "write', 'object': 'web::port")) {
      ADMIN.send("POST /teams/web/grants", "{'permission': 'hiera:" + grant + "'}").ok();
    }
    HIERA.set("common", "web::a::name", "1").ok();
    long others = version(HIERA.set("common", "webmail::name", "1"));

    HIERA.set(web, "common", "web::port", "80").ok();
    HIERA.set(web, "common", "web::a::name", "1").refused(403, "'web::a::name'");
    assertThat(web.send("GET /hiera/values").items("key"))
        .containsExactly("web::a::name", "web::port");
    assertThat(web.send("GET /hiera/keys").items("key"))
        .containsExactly("web::a::name", "web::port");
    web.send("GET /hiera/value?level=common&key=webmail::name").refused(403, "hiera:read");
    web.send("GET /hiera/history").refused(403, "without a limit");
    web.send("POST /hiera/revert", "{'version': " + others + "}").refused(403, "hiera:write");
    web.send("POST /hiera/changes", "{'changes': {'keys': [{'key': 'web::port'}]}}")
        .refused(403, "hiera:manage");
    web.send("POST /hiera/changes", "{'changes': {'levels': [{'template': 'x'}]}}")
        .refused(403, "hiera:manage");
  }
}
