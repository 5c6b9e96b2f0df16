package flyloft.classify;

import static flyloft.classify.GroupTreeTest.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Caller;
import flyloft.audit.Actor;
import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.inventory.Facts;
import flyloft.manifests.TestCode;
import flyloft.rules.Subject;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupEndpointsTest {
  private static final Settings SETTINGS = TestPostgres.settings("");
  private static final TestCode CODE = new TestCode(SETTINGS);
  @AutoClose private static final TestApi API = new TestApi(SETTINGS);
  @AutoClose private static final TestApi SECOND = new TestApi(SETTINGS);
  private static final Sender ADMIN = API.user("admin", "*").with("if-match", "*");

  @BeforeEach
  void startEmpty() {
    CODE.write(
            "production/modules/db/manifests/init.pp",
            "class db(Integer[1] $port = 1, Optional[Sensitive[String]] $password = undef, $url = '') {}")
        .write("test/manifests/site.pp", "");
    groups().replaceAll(List.of());
  }

  private static Groups groups() {
    return API.services.classifier().groups(Caller.unlimited(Actor.SYSTEM), Optional.empty());
  }

  private static JsonNode add(String fields) {
    return ADMIN.send("POST /groups", "{" + fields + "}").ok();
  }

  private static void givenNode(String name, String facts) {
    ObjectNode trusted = json("{'certname': '" + name + "', 'external': {}}");
    API.services
        .inventory()
        .saveLive(
            new Facts(name, json(facts), trusted, API.services.inventory().now())
                .toCommand("production", "puppet"));
  }

  private static Content onTheOtherServer(String name) {
    return SECOND
        .services
        .classifier()
        .forRequest()
        .of(new Subject(name, json("{}"), json("{}")))
        .orElse(Classification.NOTHING)
        .content();
  }

  @Test
  void aDeltaMergesAndHoldsOnEveryServerAndNoChangeWritesNothing() {
    add("'name': 'db', 'pins': ['n'], 'classes': {'db': {'port': 5, 'url': 'u'}}");
    assertThat(onTheOtherServer("n").classes()).isEqualTo(json("{'db': {'port': 5, 'url': 'u'}}"));

    String delta = "{'classes': {'db': {'url': null}}, 'variables': {'v': {'b': 1, 'a': 2}}}";
    assertThat(ADMIN.send("PATCH /groups/db", delta).ok().path("version").asInt()).isEqualTo(2);
    assertThat(ADMIN.send("PATCH /groups/db", delta).ok().path("version").asInt()).isEqualTo(2);
    assertThat(onTheOtherServer("n").classes()).isEqualTo(json("{'db': {'port': 5}}"));
    ADMIN.with("if-match", "\"1\"").send("PATCH /groups/db", delta).refused(412, "version 2");

    ADMIN.send("PATCH /groups/db", "{'variables': {'v': {'a': 2, 'b': 1}}}").ok();
    assertThat(onTheOtherServer("n").variables()).hasToString("{\"v\":{\"a\":2,\"b\":1}}");
    assertThat(ADMIN.send("POST /unpin", "{'nodes': ['n']}").ok().at("/groups/0").asText())
        .isEqualTo("db");
    assertThat(onTheOtherServer("n")).isEqualTo(Content.EMPTY);
    assertThat(ADMIN.send("GET /audit?object=db&limit=3").ok().findValues("details"))
        .extracting(details -> ((ObjectNode) details).<ObjectNode>without("id"))
        .containsExactly(
            json("{'unpinned': ['n']}"),
            json("{'set': ['variable v']}"),
            json("{'set': ['variable v'], 'removed': ['parameter db::url']}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'classes': {'nope': {}}                        | 422 | no class nope in the environment production
          'classes': {'db': {'prot': 1}}                 | 422 | no parameter prot
          'config_data': {'db': {'port': '1'}}           | 422 | db::port must be Integer[1]
          'environment': 'test', 'classes': {'db': {}}   | 422 | no class db in the environment test
          'environment': 'gone'                          | 422 | no environment gone
          'environment': '../x'                          | 400 | letters
          'environment_trumps': true                     | 400 | needs an environment
          'classes': ['db']                              | 400 | JSON object
          'classes': {'db': 1}                           | 400 | an object of its parameters
          'classes': {'Db': {}}                          | 400 | not a class's name
          'variables': {'trusted': 1}                    | 400 | name of a variable
          'variables': {'v': 1e999}                      | 400 | too large
          'variables': {'v': {'__ptype': 'Deferred'}}    | 400 | __ptype
          'variables': {'v': '[redacted]'}               | 400 | real value
          'rule': ['=', 'name']                          | 400 | comparison
          'rule': 'name ~ a{300}'                        | 400 | regex
          'pins': ['a/b']                                | 400 | certname
          'parent': 'nobody'                             | 404 | no group 'nobody'
          """)
  void aRefusalNamesItsCauseAndSavesNothing(String fields, int status, String cause) {
    ADMIN.send("POST /groups", "{'name': 'bad', " + fields + "}").refused(status, cause);

    assertThat(ADMIN.send("GET /groups").items("name")).containsExactly("All Nodes");
  }

  @Test
  void theGroupsStayATree() {
    add("'name': 'a'");
    add("'name': 'b', 'parent': 'a'");

    ADMIN.send("PATCH /groups/a", "{'parent': 'b'}").refused(422, "circle");
    ADMIN.send("DELETE /groups/a").refused(422, "children");
    ADMIN.send("POST /groups", "{'name': 'b'}").refused(409, "already");
    ADMIN.send("PATCH /groups/All%20Nodes", "{'rule': 'a = b'}").refused(400, "every node");
    ADMIN.send("DELETE /groups/" + Group.ROOT_ID).refused(422, "root");
    Group orphan = Group.blank(UUID.randomUUID(), "orphan", UUID.randomUUID());
    assertThatThrownBy(() -> groups().replaceAll(List.of(orphan))).hasMessageContaining("'orphan'");
    add("'name': 'b', 'environment': 'test'");
    ADMIN.send("GET /groups/b").refused(409, "ids");
    assertThat(ADMIN.send("GET /groups?parent=a").items("name")).containsExactly("b");
  }

  @Test
  void codeThatHasGoneIsReportedAndBlocksNoOtherEdit() {
    add("'name': 'early', 'classes': {'later': {}}, 'unchecked': true");

    ADMIN.send("PATCH /groups/early", "{'classes': {'db': {'stage': 'main'}}}").ok();
    assertThat(ADMIN.send("GET /group-faults").ok().path("faults"))
        .extracting(JsonNode::asText)
        .containsExactly("early: there is no class later in the environment production");
    assertThat(ADMIN.send("GET /environments/production/classes").items("name"))
        .containsExactly("db");
  }

  @Test
  void secretsReachOnlyTheCompileAndSurviveBeingSentBack() {
    ADMIN.send("POST /secrets", "{'value': 'registered-canary'}").ok();
    JsonNode shown =
        add(
            "'name': 'db', 'pins': ['n'],"
                + " 'classes': {'db': {'password': 'typed-canary', 'url': 'x:registered-canary'}}");
    assertThat(shown.path("classes"))
        .isEqualTo(json("{'db': {'password': '[redacted]', 'url': 'x:[redacted]'}}"));

    JsonNode again =
        ADMIN.send("PATCH /groups/db", "{'classes': " + shown.path("classes") + "}").ok();
    assertThat(again).isEqualTo(shown);
    assertThat(onTheOtherServer("n").classes().path("db"))
        .isEqualTo(
            json("{'url': 'x:registered-canary'}")
                .set("password", Content.sensitive("typed-canary")));

    ADMIN.send("PUT /groups/db/secrets/db::password", "{'value': 'second-canary'}").ok();
    assertThat(onTheOtherServer("n").classes().toString()).contains("second-canary");
    for (String line :
        List.of("GET /groups", "GET /groups/db/values", "POST /nodes/n/explain", "GET /audit")) {
      assertThat(ADMIN.send(line).ok().toString()).contains("password").doesNotContain("canary");
    }
    assertThat(API.column("SELECT encode(sealed, 'escape') FROM node_group"))
        .isNotEmpty()
        .noneMatch(row -> row.contains("canary"));
  }

  @Test
  void aGrantOnAGroupCannotReachNodesOutsideIt() {
    add("'name': 'web', 'rule': 'role = web'");
    add("'name': 'other'");
    Sender team = API.user("webteam").with("if-match", "*");
    for (String permission : List.of("groups:read", "groups:write")) {
      ADMIN
          .send(
              "POST /teams/webteam/grants", "{'permission': '" + permission + "', 'object': 'web'}")
          .ok();
    }

    team.send("PATCH /groups/web", "{'variables': {'a': 1}}").ok();
    team.send("POST /groups", "{'name': 'mine', 'parent': 'web', 'variables': {'b': 1}}").ok();
    team.send("POST /groups/mine/pin", "{'nodes': ['outsider']}").ok();
    assertThat(onTheOtherServer("outsider")).isEqualTo(Content.EMPTY);
    assertThat(team.send("GET /groups").items("name")).containsExactly("mine", "web");

    team.send("PATCH /groups/web", "{'rule': 'name ~ .'}").refused(403, "All Nodes");
    team.send("POST /groups/web/pin", "{'nodes': ['outsider']}").refused(403, "All Nodes");
    team.send("PATCH /groups/mine", "{'parent': 'other'}").refused(403, "'other'");
    team.send("POST /groups", "{'name': 'top'}").refused(403, "All Nodes");
    team.send("PATCH /groups/other", "{'parent': 'web'}").refused(404, "no group");
    team.send("POST /unpin", "{'nodes': ['n']}").refused(403, "without a limit");
    team.send("POST /nodes/n/explain").refused(403, "without a limit");
    team.send("DELETE /groups/mine").ok();
    team.send("DELETE /groups/web").refused(403, "All Nodes");

    ADMIN.send("DELETE /groups/web").ok();
    assertThat(ADMIN.send("GET /teams/webteam").ok().path("grants")).isEmpty();
  }

  @Test
  void previewAndExplainAgreeOnWhoIsInAGroup() {
    givenNode("web1", "{'os': 'linux', 'role': 'web'}");
    givenNode("db1", "{'os': 'linux', 'role': 'db'}");
    givenNode("win1", "{'os': 'windows', 'role': 'web'}");
    add("'name': 'linux', 'rule': 'os = linux', 'variables': {'v': 1}");
    add("'name': 'web', 'parent': 'linux', 'rule': 'role = web', 'pins': ['win1']");
    add("'name': 'rival', 'pins': ['web1'], 'variables': {'v': 2}");

    assertThat(ADMIN.send("GET /groups/web/nodes").items("name")).containsExactly("web1");
    assertThat(ADMIN.send("GET /groups/rival/nodes").items("name")).containsExactly("web1");
    assertThat(ADMIN.send("GET /groups/web/nodes?rule=role+%3D+db").items("name"))
        .containsExactly("db1");
    Sender limited = API.user("limited", "groups:read", "nodes:read if role = db");
    assertThat(limited.send("GET /groups/linux/nodes").items("name")).containsExactly("db1");
    limited.send("POST /nodes/web1/explain").refused(404, "web1");

    JsonNode why = ADMIN.send("POST /nodes/win1/explain", "{'group': 'web'}").ok();
    assertThat(why.at("/asked/1/fields")).isEqualTo(json("{'facts.os': 'windows'}"));
    assertThat(why.at("/asked/2/pinned").asBoolean()).isTrue();
    assertThat(why.at("/asked/2/member").asBoolean()).isFalse();
    assertThat(ADMIN.send("POST /nodes/web1/explain").ok().path("conflicts"))
        .containsExactlyInAnyOrder(
            json("{'place': 'variable v', 'value': 1, 'from': 'web', 'defined_by': 'linux'}"),
            json("{'place': 'variable v', 'value': 2, 'from': 'rival', 'defined_by': 'rival'}"));
  }

  @Test
  void externalDataHoldsOnEveryServerAndRulesSeeIt() {
    givenNode("ext1", "{}");
    add("'name': 'gold', 'rule': 'trusted.external.cmdb.tier = gold'");
    ExternalData other = SECOND.services.classifier().externalData();
    assertThat(other.of("ext1")).isEmpty();

    ADMIN.send("PUT /external-data/ext1", "{'data': {'cmdb': {'tier': 'gold'}, 'old': 1}}").ok();
    assertThat(other.of("ext1").path("old").asInt()).isEqualTo(1);
    ADMIN.send("PATCH /external-data/ext1", "{'data': {'old': null, 'new': 2}}").ok();
    assertThat(other.of("ext1")).isEqualTo(json("{'cmdb': {'tier': 'gold'}, 'new': 2}"));
    assertThat(ADMIN.send("POST /nodes/ext1/explain").ok().at("/groups/1/name").asText())
        .isEqualTo("gold");
    assertThat(
            SECOND
                .services
                .classifier()
                .trustedToStore(json("{'certname': 'ext1', 'external': {'cmd': 0, 'new': 0}}"))
                .path("external"))
        .isEqualTo(json("{'cmd': 0, 'cmdb': {'tier': 'gold'}, 'new': 2}"));
    assertThat(ADMIN.send("GET /external-data").items("name")).containsExactly("ext1");

    ADMIN.send("PUT /external-data/ext1", "{'data': [1]}").refused(400, "object");
    ADMIN
        .send("PUT /external-data/ext1", "{'data': {'a': '" + "x".repeat(300_000) + "'}}")
        .refused(400, "256 KiB");
    ADMIN.send("DELETE /external-data/ext1").ok();
    assertThat(other.of("ext1")).isEmpty();
    assertThat(ADMIN.send("GET /external-data").items("name")).isEmpty();
  }
}
