package flyloft.adapters.stagehand;

import static flyloft.compliance.Estate.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Adapter;
import flyloft.audit.Actor;
import flyloft.ca.enrol.Tokens;
import flyloft.compliance.Estate;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.hiera.Values;
import flyloft.http.Json;
import flyloft.http.Response;
import flyloft.yaml.PlainData;
import flyloft.yaml.RubyYaml;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class StagehandTest {
  @AutoClose
  private static final TestApi API =
      new TestApi(
          TestPostgres.settings(
              "stagehand { enc-allow: [\"198.51.100.0/24\"], reveal-to: [Compiler] }"));

  private static final Sender ADMIN = API.user("admin", "*");
  private static final Sender COMPILER = API.user("compiler", "nodedata:read", "hiera:read");
  private static final Sender LISTED = API.anonymous().from("198.51.100.9");
  private static final String WITHHELD = "%{redacted_by_flyloft(";

  private record Reply(int status, String text) {
    JsonNode ok() {
      assertThat(status).as(text).isBetween(200, 201);
      return text.startsWith("---")
          ? json(Values.text(new PlainData().of(RubyYaml.read(text.getBytes(UTF_8), "It"))))
          : Json.read(text.getBytes(UTF_8));
    }

    void refused(int wanted, String cause) {
      assertThat(status).as(text).isEqualTo(wanted);
      assertThat(text).contains(cause);
    }
  }

  private static Reply call(TestApi api, Sender sender, String line, byte[] body) {
    List<Adapter> adapters = new Stagehand(api.services).adapters();
    Response response =
        adapters
            .get(line.contains(" /enc") ? 0 : 1)
            .handle(sender.request(line.replace(" ", " /api/v1"), body));
    return new Reply(response.status(), new String(response.readBody(), UTF_8));
  }

  private static Reply get(Sender sender, String target) {
    return call(API, sender, "GET " + target, new byte[0]);
  }

  private static void group(String fields) {
    ADMIN.send("POST /groups", "{'unchecked': true, " + fields + "}").ok();
  }

  @BeforeAll
  static void describeTheSite() {
    Estate.facts(API, "web1", "{'role': 'web'}");
    Estate.facts(API, "db1", "{'role': 'db'}");
    ADMIN.send("POST /secrets", "{'value': 'known-s3cret'}").ok();
    group("'name': 'Any', 'rule': 'name ~ 1$', 'variables': {'zone': 'yes'}");
    group(
        """
        'name': 'Web servers', 'parent': 'Any', 'rule': 'role = web', 'environment': 'next',
        'classes': {'nginx': {'port': 80, 'mode': '0755'}}, 'config_data': {'ntp': {'pool': 'group'}}""");
    group(
        """
        'name': 'Db', 'rule': 'role = db',
        'classes': {'db': {'password': {'__ptype': 'Sensitive', '__pvalue': 'hidden-value'}}},
        'config_data': {'db': {'key': {'__ptype': 'Sensitive', '__pvalue': 'hidden-key'}}}""");
    ADMIN.send("PUT /external-data/web1", "{'data': {'cmdb': {'tier': 'gold'}}}").ok();
    ADMIN.send("PUT /external-data/db1", "{'data': {'dsn': 'x:known-s3cret'}}").ok();
    ADMIN
        .send(
            "POST /hiera/changes",
            """
            {'changes': {'levels': [{'template': 'nodes/%{trusted.certname}'}],
             'keys': [{'key': 'app::password', 'sensitive': true}, {'key': 'app::users', 'merge': 'unique'}],
             'set': [{'level': 'common', 'key': 'app::password', 'value': 'hunter2'},
               {'level': 'common', 'key': 'app::dsn', 'value': ['x:known-s3cret']},
               {'level': 'common', 'key': 'ntp::pool', 'value': 'common'},
               {'level': 'nodes/web1', 'key': 'ntp::pool', 'value': 'node'},
               {'level': 'nodes/web1', 'key': 'app::users', 'value': ['ann']}]}}""")
        .ok();
  }

  @Test
  void theEncGivesWhatTheGroupsDo() {
    assertThat(get(LISTED, "/enc/web1").ok())
        .isEqualTo(
            json(
                """
                {'classes': {'nginx': {'port': 80, 'mode': '0755'}}, 'parameters': {'zone': 'yes'},
                 'environment': 'next'}"""));
    assertThat(get(LISTED, "/enc/new1").ok())
        .isEqualTo(json("{'classes': {}, 'parameters': {'zone': 'yes'}}"));
    assertThat(get(COMPILER, "/enc/unknown").text()).startsWith("---\nclasses: {}");
  }

  @Test
  void theEncNeverAnswers404() {
    Sender web = API.user("web", "nodedata:read if role = web");

    get(API.anonymous(), "/enc/web1").refused(403, "192.0.2.7 in flyloft.stagehand.enc-allow");
    get(API.certificate("web1"), "/enc/web1").refused(403, "enc-allow");
    get(web, "/enc/web1").ok();
    get(web, "/enc/db1").refused(403, "nodedata:read for the node db1");
    get(web, "/external-data/unknown").refused(403, "nodedata:read for the node unknown");
    for (String odd : List.of("/enc", "/enc/", "/enc/a/b", "/enc//web1")) {
      get(LISTED, odd).refused(403, "no such route");
    }
    get(LISTED, "/external-data/web1").refused(401, "token");
  }

  @Test
  void whatIsSwitchedOffGivesNoEmptyAnswer() {
    for (String part : List.of("stagehand", "classification")) {
      try (TestApi off = new TestApi(TestPostgres.settings(part + ".enabled: false"))) {
        Sender admin = off.user("admin", "*");

        call(off, admin, "GET /enc/web1", new byte[0]).refused(403, part + ".enabled");
        call(off, admin, "GET /external-data/web1", new byte[0]).refused(403, part + ".enabled");
        call(off, off.anonymous(), "GET /enc/web1", new byte[0]).refused(403, "enc-allow");
      }
    }
  }

  @Test
  void externalDataNamesTheGroups() {
    assertThat(get(ADMIN, "/external-data/web1").ok())
        .isEqualTo(
            json(
                """
                {'data': {'cmdb': {'tier': 'gold'}}, 'groups': ['Any', 'Web servers'],
                 'primary_group': 'Web_servers'}"""));
    assertThat(get(ADMIN, "/external-data/unknown").ok())
        .isEqualTo(json("{'data': {}, 'groups': [], 'primary_group': ''}"));
    ADMIN.send("PUT /external-data/own1", "{'data': {'primary_group': 'chosen'}}").ok();
    assertThat(get(ADMIN, "/external-data/own1").ok().path("primary_group").asText())
        .isEqualTo("chosen");
  }

  @Test
  void aLevelHasItsValuesTheGroupsDataAndTheDeclaredOptions() {
    assertThat(get(COMPILER, "/hiera-data?level=nodes%2Fweb1").ok())
        .isEqualTo(
            json(
                """
                [{'level': 'nodes/web1', 'key': 'app::users', 'value': ['ann']},
                 {'level': 'nodes/web1', 'key': 'lookup_options', 'value': {
                   'app::password': {'convert_to': 'Sensitive'}, 'app::users': {'merge': 'unique'}}},
                 {'level': 'nodes/web1', 'key': 'ntp::pool', 'value': 'group'}]"""));
    for (String empty : List.of("group%2F", "nodes%2F", "nodes%2Funknown", "")) {
      assertThat(get(COMPILER, "/hiera-data?level=" + empty).ok()).isEmpty();
    }
    get(COMPILER, "/hiera-data").refused(400, "'level'");
  }

  @Test
  void aGrantOnSomeKeysGetsOnlyThose() {
    Sender ntp = API.user("ntp");
    ADMIN.send("POST /teams/ntp/grants", "{'permission': 'hiera:read', 'object': 'ntp::*'}").ok();

    assertThat(get(ntp, "/hiera-data?level=nodes/web1").ok())
        .isEqualTo(json("[{'level': 'nodes/web1', 'key': 'ntp::pool', 'value': 'node'}]"));
  }

  @Test
  void onlyAListedUserGetsSecretsAndNoOtherCompileCanUseTheirMarkers() {
    for (Sender sender : List.of(ADMIN, LISTED)) {
      assertThat(get(sender, "/enc/db1").ok().path("classes"))
          .isEqualTo(json("{'db': {'password': '[redacted]'}, 'redacted_by_flyloft': {}}"));
    }
    get(ADMIN, "/external-data/db1").refused(403, "reveal-to");
    List<String> common = get(ADMIN, "/hiera-data?level=common").ok().findValuesAsText("value");
    assertThat(common.subList(0, 2)).allMatch(value -> value.startsWith(WITHHELD));
    assertThat(common).endsWith("common");
    assertThat(get(ADMIN, "/hiera-data?level=nodes/db1").text())
        .contains(WITHHELD)
        .doesNotContain("hidden-key");

    assertThat(get(COMPILER, "/enc/db1").ok().path("classes"))
        .isEqualTo(json("{'db': {'password': 'hidden-value'}}"));
    assertThat(get(COMPILER, "/external-data/db1").text()).contains("known-s3cret");
    assertThat(get(COMPILER, "/hiera-data?level=common").text())
        .contains("hunter2", "known-s3cret");
    assertThat(get(COMPILER, "/hiera-data?level=nodes/db1").text())
        .contains("\"value\":\"hidden-key\"", "\"db::key\":{\"convert_to\":\"Sensitive\"}");
  }

  @Test
  void aChallengeSignsOnceAndOnlyItsOwnName() {
    Estate.sql(
        API,
        "INSERT INTO ca_space VALUES ('puppet-ca', '{}', '{}', '', now()), ('other', '{}', '{}', '', now())");
    String good = challenge("puppet-ca", Map.of());
    Sender stranger = API.anonymous();

    get(stranger, good + "db2").refused(403, "no enrolment token for db2");
    get(stranger, good + "web*").refused(400, "wildcard");
    get(stranger, "/autosign/guess?certname=web2").refused(403, "no enrolment token");
    get(stranger, challenge("other", Map.of()) + "web2").refused(403, "no enrolment token");
    get(stranger, challenge("puppet-ca", Map.of("pp_role", "web")) + "web2")
        .refused(403, "no enrolment token");
    assertThat(IntStream.range(0, 8).parallel().map(at -> get(stranger, good + "web2").status()))
        .containsOnly(200, 403)
        .containsOnlyOnce(200);

    assertThat(ADMIN.send("GET /audit?action=enrolment-token.spend").items("address"))
        .containsExactly("192.0.2.7");
    assertThat(Challenges.hidden("GET /api/v1" + good + "web2 failed"))
        .isEqualTo("GET /api/v1/autosign/redacted?certname=web2 failed");
  }

  private static String challenge(String space, Map<String, String> extensions) {
    return "/autosign/%s?certname="
        .formatted(
            new Tokens(API.services.database(), API.services.keyring())
                .create(Actor.SYSTEM, space, "web*", extensions, 1, Duration.ofHours(1))
                .secret());
  }

  @Test
  void anOperatorsOwnTokenPostsResults() {
    String secret = "0123456789abcdef".repeat(4);
    String wanted = "{'user': 'admin', 'permissions': ['compliance:write'], 'secret': '%s'}";
    ADMIN.send("POST /tokens", wanted.formatted("psh_short")).refused(400, "32 to 255");
    ADMIN.send("POST /tokens", wanted.formatted("ab".repeat(32))).refused(400, "random");
    COMPILER.send("POST /tokens", "{'secret': '" + secret + "'}").refused(403, "access:write");
    ADMIN.send("POST /tokens", wanted.formatted(secret)).ok();
    ADMIN.send("POST /tokens", wanted.formatted(secret)).refused(409, "has that secret");
    Sender ingest = API.token(secret);

    JsonNode batch = Estate.batch("trivy", Instant.now(), "web1 CVE-1 fail high known-s3cret");
    call(API, ingest, "POST /compliance/results", Json.write(batch)).ok();
    byte[] patched = Json.write(json("{'node': 'web1', 'status': 'patched', 'manager': 'apt'}"));
    call(API, ingest, "POST /patching/results", patched).ok();

    get(ingest, "/hiera-data?level=common").refused(403, "hiera:read");
    call(API, ingest, "POST /compliance/results", "{".getBytes(UTF_8)).refused(400, "JSON");
    assertThat(ADMIN.send("GET /compliance/results").items("message"))
        .containsExactly("[redacted]");
    assertThat(ADMIN.send("GET /patching/results").items("node")).containsExactly("web1");
    assertThat(ADMIN.send("GET /audit?object=web1&actor=admin").items("action"))
        .contains("compliance.post", "patching.post");
    assertThat(API.column("SELECT details FROM audit")).noneMatch(text -> text.contains(secret));
  }
}
