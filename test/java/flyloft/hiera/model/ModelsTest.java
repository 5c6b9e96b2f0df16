package flyloft.hiera.model;

import static flyloft.hiera.TestHiera.json;
import static flyloft.hiera.TestHiera.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.endpoints.TestApi.Answer;
import flyloft.hiera.TestHiera;
import flyloft.http.Json;
import flyloft.manifests.TestCode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelsTest {
  @AutoClose private static final TestHiera HIERA = new TestHiera("");
  private static final AtomicInteger KEYS = new AtomicInteger();
  private static final String SCHEMA =
      """
      {'type': 'object', 'required': ['host', 'port'], 'additionalProperties': false, 'properties': {
        'host': {'type': 'string', 'pattern': '^[a-z]+$'},
        'port': {'$ref': '#/$defs/port'},
        'tls': {'anyOf': [{'type': 'null'}, {'type': 'object', 'required': ['key']}]}},
       '$defs': {'port': {'type': 'integer', 'maximum': 65535}}}""";
  private static final String TYPE =
      """
      Struct[{host => Pattern[/^[a-z]+$/], port => Integer[default, 65535],
        tls => Optional[Struct[{key => String, Optional[ca] => Any}]]}]""";

  private static Answer schema(String key, String schema) {
    return HIERA.admin.send(
        "PUT /hiera/keys/" + key + "/model/schema", json("{'schema': " + schema + "}"));
  }

  private static Answer type(String key, String type) {
    return HIERA.admin.send(
        "PUT /hiera/keys/" + key + "/model/type", Json.write(Map.of("type", type)));
  }

  private static String newKey() {
    return "k" + KEYS.incrementAndGet();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'first' | {'host': 'a', 'port': 1}                    |
          'first' | {'host': 'a', 'port': 65536}                | /port
          'first' | {'host': 'A', 'port': 1}                    | /host
          'first' | {'host': 'a'}                               | port
          'first' | {'host': 'a', 'port': 1, 'typo': 1}         | /typo
          'first' | null                                        | path /:
          'first' | {'host': '%{facts.x}', 'port': 1}           |
          'first' | {'host': 'a', 'port': '%{lookup(`p`)}'}     | /port
          'first' | {'host': 'a', 'port': '%{alias(`p`)}'}      |
          'first' | {'host': '%{facts.x}', 'port': 65536}       | /port
          'first' | {'%{facts.x}': 1}                           |
          'first' | '%{alias(`other`)}'                         |
          'hash'  | {'port': 1}                                 |
          'hash'  | {'port': 'x'}                               | /port
          'hash'  | {'typo': 1}                                 | /typo
          'hash'  | {'tls': {'ca': 1}}                          | /tls
          'deep'  | {'tls': {'ca': 1}}                          |
          'deep'  | {'tls': 5}                                  | /tls
          'deep'  | {'port': '--'}                              | /port
          {'strategy': 'deep', 'knockout_prefix': '--'} | {'port': '--'} |
          """)
  void aWriteIsRefusedOnlyIfNoLookupCouldMendIt(String merge, String value, String fault) {
    String bySchema = newKey();
    String byType = newKey();
    schema(bySchema, SCHEMA).ok();
    type(byType, TYPE).ok();
    for (String key : List.of(bySchema, byType)) {
      HIERA.declare(key, "{'merge': " + merge + "}").ok();
      Answer answer = HIERA.set("role/web", key, value);
      if (fault == null) {
        answer.ok();
      } else {
        answer.refused(400, "key '" + key + "' at level 'role/web'");
        answer.refused(400, fault);
      }
    }
  }

  @Test
  void aMergedAnswerMustBeWholeAndItsFaultsNameTheirLevel() {
    schema("merged", SCHEMA).ok();
    HIERA.set("common", "lookup_options", "{'^merge': {'merge': 'deep'}}").ok();
    HIERA.set("common", "merged", "{'host': '%{facts.x}'}").ok();
    HIERA.set("role/web", "merged", "{'port': 1}").ok();
    List<String> both = List.of("role/web", "common");

    HIERA.snapshot().check("merged", value("{'host': 'a', 'port': 1}"), both);
    assertThatThrownBy(
            () -> HIERA.snapshot().check("merged", value("{'host': 'a'}"), List.of("common")))
        .hasMessageContaining("key 'merged' at level 'common', path /: required property 'port'");
    assertThatThrownBy(
            () -> HIERA.snapshot().check("merged", value("{'host': 'A', 'port': 1}"), both))
        .hasMessageContaining("at level 'common', path /host");
    HIERA
        .admin
        .send("DELETE /hiera/value?level=common&key=lookup_options")
        .refused(400, "'merged'");
  }

  @Test
  void aUniqueMergeTakesSingleElements() {
    type("names", "Array[String, 2]").ok();
    HIERA.set("common", "names", "'a'").refused(400, "expects Array[String, 2]");
    HIERA.declare("names", "{'merge': 'unique'}").ok();

    HIERA.set("common", "names", "'a'").ok();
    HIERA.set("role/web", "names", "[['b'], 1]").refused(400, "/1: expects String");
  }

  @Test
  void aModelThatDataWouldBreakIsRefusedWithThatData() {
    HIERA.set("common", "old", "1").ok();
    HIERA.set("role/a", "old", "'x'").ok();
    HIERA.set("role/b", "old", "1.5").ok();

    assertThat(schema("old", "{'type': 'integer'}").json().path("detail").asText())
        .contains("'role/a'", "'role/b'")
        .doesNotContain("'common'");
    assertThat(HIERA.snapshot().key("old").model()).isNull();
  }

  @Test
  void aFaultShowsNothingOfASensitiveValue() {
    HIERA.declare("hidden", "{'sensitive': true}").ok();
    HIERA.set("common", "hidden", "{'host': 'CANARY', 'port': 'canary', 'canary': 1}").ok();

    for (Answer refusal : List.of(schema("hidden", SCHEMA), type("hidden", TYPE))) {
      assertThat(refusal.json().toString())
          .contains("/host", "/port", "/*")
          .doesNotContainIgnoringCase("canary");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'$ref': 'http://127.0.0.1:21000/s.json'}            | none is fetched
          {'items': {'$ref': 'file:///nonexistent.json'}}      | none is fetched
          {'$defs': {'a': {'$ref': 'classpath:draft-07/schema'}}} | none is fetched
          {'$schema': 'http://127.0.0.1:21000/s.json'}         | must be one of
          {'$ref': '#/$defs/missing'}                          | leads to no schema
          {'$ref': '#/const', 'const': {'$ref': 'other.json'}} | leads to no schema
          {'$ref': '#'}                                        | loops
          {'maximun': 1}                                       | /maximun
          {'type': 'integr'}                                   | not valid
          5                                                    | not valid
          {'pattern': '(?=a)'}                                 | lookaround
          {'pattern': '((a{999}){999}){999}'}                  | too large
          """)
  void anUnusableSchemaIsRefused(String schema, String cause) {
    schema("unusable", schema).refused(400, cause);
  }

  @Test
  void olderDialectsAndFormatsAreHonoured() {
    for (String draft : List.of("04", "07")) {
      String key = newKey();
      schema(
              key,
              """
              {'$schema': 'http://json-schema.org/draft-%s/schema#', 'x-team': 'a', 'additionalItems': false,
               'items': [{'$ref': '#/definitions/ip'}], 'definitions': {'ip': {'format': 'ipv4'}}}"""
                  .formatted(draft))
          .ok();
      HIERA.set("common", key, "['192.0.2.1']").ok();
      HIERA.set("common", key, "['192.0.2']").refused(400, "ipv4");
    }
  }

  @Test
  void neitherPatternsNorReferencesCanHangACheck() {
    schema("slow", "{'pattern': '^(a+)+\\\\1?$'}").refused(400, "backreferences");
    schema("slow", "{'pattern': '^(a+)+$'}").ok();
    HIERA.set("common", "slow", "'" + "a".repeat(10_000) + "!'").refused(400, "pattern");

    String doubling =
        IntStream.range(0, 60)
            .mapToObj(
                n ->
                    "'d%d': {'allOf': [{'$ref': '#/$defs/d%d'}, {'$ref': '#/$defs/d%<d'}]}"
                        .formatted(n, n + 1))
            .collect(Collectors.joining(", "));
    schema("wide", "{'items': {'$ref': '#/$defs/d0'}, '$defs': {'d60': true, " + doubling + "}}")
        .ok();
    HIERA.set("common", "wide", "[1]").refused(400, "steps");
    type("typed", "Intger").refused(400, "Intger");
    type("typed", "Array[").refused(400, "not a Puppet type");
  }

  @Test
  void aModelIsDerivedFromTheClassParameter() {
    new TestCode(HIERA.settings)
        .write("production/modules/app/types/port.pp", "type App::Port = Integer[1, 65535]")
        .write(
            "production/modules/app/manifests/init.pp",
            "class app(Array[App::Port] $ports = [], Sensitive[String] $token, $loose = 1) {}");
    HIERA.set("common", "app::token", "'t'").ok();

    HIERA.admin.send("PUT /hiera/keys/app::ports/model/derived").ok();
    HIERA.admin.send("PUT /hiera/keys/app::loose/model/derived").refused(404, "typed parameter");
    HIERA.admin.send("POST /hiera/derived-models").ok();

    HIERA.set("common", "app::ports", "[80, 0]").refused(400, "/1: expects Integer[1, 65535]");
    HIERA.set("common", "app::ports", "null").ok();
    HIERA.set("common", "app::token", "5").refused(400, "expects String");
    assertThat(HIERA.snapshot().key("app::token").sensitive()).isTrue();
  }

  @Test
  void theDocumentedPluginBuildsAndLoads(@TempDir Path dir) {
    String example = "docs/examples/port-range";
    String classes = dir.resolve("classes").toString();
    run(
        "javac",
        "-proc:none",
        "-sourcepath",
        "src/main/java",
        "-cp",
        classes,
        "-implicit:none",
        "-d",
        classes,
        example + "/com/example/PortRange.java");
    run("jar", "cf", dir + "/port-range.jar", "-C", classes, "com", "-C", example, "META-INF");

    try (TestHiera own = new TestHiera("hiera.plugin-dir: \"" + dir + "\"")) {
      assertThat(own.cli("hiera", "model", "plugin", "range", "port-rang"))
          .contains("[port-range]");
      assertThat(own.cli("hiera", "model", "plugin", "range", "port-range")).startsWith("0 ");

      own.set("common", "range", "{'from': 9, 'to': 8}")
          .refused(400, "/to: must not be below from");
      own.set("common", "range", "{'from': 9}").refused(400, "/to: must be a port");
      own.set("common", "range", "{'from': 9, 'to': '%{alias(`top`)}'}").ok();
      own.declare("range", "{'merge': 'hash'}").ok();
      own.set("role/web", "range", "{'from': 9}").ok();
    }
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
