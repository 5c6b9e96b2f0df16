package flyloft.adapters.pe;

import static flyloft.adapters.pe.TestSite.ROOT;
import static flyloft.adapters.pe.TestSite.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Json;
import flyloft.inventory.Facts;
import flyloft.inventory.Inventory;
import flyloft.query.NodeScope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassifierApiTest {
  private static final String OTHER = "11111111-1111-4111-8111-111111111111";
  @AutoClose private static final TestSite SITE = new TestSite();

  @BeforeEach
  void startEmpty() {
    SITE.code
        .write(
            "production/modules/db/manifests/init.pp",
            "class db($url, Integer $port = 1, Optional[Sensitive[String]] $password = undef) {}")
        .write("test/manifests/site.pp", "");
    SITE.removeGroups();
  }

  private static JsonNode nativeGroup(String id) {
    return SITE.admin.send("GET /groups/" + id).ok();
  }

  @Test
  void aGroupIsMadeChangedPinnedAndRemoved() {
    String id =
        SITE.group("db", ROOT, "'classes': {'db': {'port': 5, 'url': 'u'}}, 'description': 'd'");
    String path = "/groups/" + id;
    assertThat(SITE.get(path).path("environment").asText()).isEqualTo("production");
    assertThat(SITE.get(path).has("rule")).isFalse();

    String delta =
        "{'classes': {'db': {'url': null}}, 'rule': ['=', ['fact', 'a'], 'b'], 'description': null}";
    JsonNode changed = SITE.classifier("POST " + path, delta).is(200);
    assertThat(changed.get("classes")).isEqualTo(json("{'db': {'port': 5}}"));
    assertThat(changed.has("description")).isFalse();
    SITE.classifier("POST " + path, "{'serial_number': 1}").refused(409, "serial-number-conflict");

    SITE.classifier("POST " + path + "/pin?nodes=b%2Cc", "").is(204);
    SITE.classifier("POST " + path + "/pin", "{'nodes': ['a', 'b']}").is(204);
    SITE.classifier("POST " + path + "/unpin", "{'nodes': ['c', 'never']}").is(204);
    assertThat(SITE.get(path).get("rule"))
        .isEqualTo(
            json("['or', ['=', ['fact', 'a'], 'b'], ['=', 'name', 'a'], ['=', 'name', 'b']]"));
    assertThat(SITE.classifier("POST /commands/unpin-from-all", "{'nodes': ['a', 'z']}").is(200))
        .isEqualTo(
            json(
                "{'nodes': [{'name': 'a', 'groups': [{'id': '%s', 'name': 'db', 'environment': 'production'}]}]}"
                    .formatted(id)));

    SITE.classifier("POST " + path, "{'rule': ['or', ['=', 'name', 'x']]}").is(200);
    assertThat(nativeGroup(id).get("pins")).isEqualTo(json("['x']"));
    assertThat(nativeGroup(id).get("rule").isNull()).isTrue();
    assertThat(SITE.classifier("POST " + path, "{'rule': null}").is(200).has("rule")).isFalse();
    assertThat(SITE.audited(() -> SITE.classifier("DELETE " + path, "{}").is(204)))
        .containsExactly("admin group.delete db");
    SITE.classifier("GET " + path, "").refused(404, "not-found");
  }

  @Test
  void putMakesOrReplacesAndValidationSavesNothing() {
    String group =
        "{'name': 'a', 'parent': '" + ROOT + "', 'classes': {}, 'environment': 'not_yet'%s}";
    assertThat(
            SITE.classifier("POST /validate/group", group.formatted(""))
                .is(200)
                .path("name")
                .asText())
        .isEqualTo("a");
    assertThat(SITE.get("/groups").findValuesAsText("name")).doesNotContain("a");

    SITE.classifier("PUT /groups/" + OTHER, group.formatted(", 'variables': {'v': 1}")).is(201);
    assertThat(
            SITE.classifier("PUT /groups/" + OTHER, group.formatted("")).is(201).get("variables"))
        .isEmpty();
    SITE.classifier("PUT /groups/" + OTHER, group.formatted("")).is(200);
  }

  @Test
  void whatIsSentBackAsItWasShownChangesNothingAndKeepsSecrets() {
    for (String fields :
        List.of(
            "'name': 'plain', 'pins': ['b', 'a'], 'classes': {'db': {'password': 'hunter2 hunter2'}}",
            "'name': 'env', 'environment': 'test', 'environment_trumps': true, 'rule': 'a = b'",
            "'name': 'child', 'parent': 'env', 'pins': ['z'], 'rule': ['or', ['=', 'name', 'a']]",
            "'name': 'nested', 'pins': ['z'], 'rule': ['or', ['or', ['~', 'name', 'a']]]")) {
      SITE.admin.send("POST /groups", "{" + fields + "}").ok();
    }
    JsonNode all = SITE.get("/groups");
    assertThat(all.toString()).contains("[redacted]").doesNotContain("hunter2");

    assertThat(
            SITE.audited(
                () -> {
                  for (JsonNode group : all) {
                    SITE.classifier("POST /groups/" + group.path("id").asText(), group).is(200);
                    SITE.classifier("PUT /groups/" + group.path("id").asText(), group).is(200);
                  }
                  SITE.classifier("POST /import-hierarchy", all).is(204);
                }))
        .isEmpty();
    assertThat(SITE.get("/groups")).isEqualTo(all);

    SITE.classifier(
            "POST /groups/" + nativeGroup("child").path("id").asText() + "/unpin?nodes=a", "")
        .is(204);
    assertThat(nativeGroup("child").get("rule").isNull()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          POST /groups           | {'name':                                           | 400 | malformed-request
          POST /groups           | []                                                 | 400 | schema-violation
          POST /groups           | {'name': 'x', 'parent': 'ROOT'}                    | 400 | schema-violation
          POST /groups           | {'name': 'x', 'parent': 'OTHER', 'classes': {}}    | 422 | missing-parent
          POST /groups           | {'name': 'a', 'parent': 'ROOT', 'classes': {}}     | 422 | uniqueness-violation
          POST /groups/B         | {'name': 'PE Console'}                             | 422 | uniqueness-violation
          POST /groups/B         | {'classes': {'nope': {}}}                          | 422 | missing-referents
          POST /groups/B         | {'classes': {'db': {'nope': 1}}}                   | 422 | missing-referents
          POST /groups/B         | {'colour': 1}                                      | 400 | schema-violation
          POST /groups/B         | {'rule': 'a = b'}                                  | 400 | schema-violation
          POST /groups/B         | {'rule': ['like', 'name', 'b']}                    | 400 | schema-violation
          POST /groups/B         | {'id': 'OTHER'}                                    | 400 | conflicting-ids
          POST /groups/A         | {'parent': 'B'}                                    | 422 | inheritance-cycle
          POST /groups/ROOT      | {'rule': ['=', 'name', 'b']}                       | 422 | root-rule-edit
          POST /groups/OTHER     | {}                                                 | 404 | not-found
          POST /groups/B/pin     | ``                                                 | 400 | missing-parameters
          POST /groups/B/pin     | {'nodes': 'n'}                                     | 400 | schema-violation
          GET /groups/b          | ``                                                 | 400 | malformed-uuid
          DELETE /groups/A       | ``                                                 | 422 | children-present
          POST /import-hierarchy | []                                                 | 422 | unreachable-groups
          POST /rules/translate  | ['<', 'name', '1']                                 | 422 | untranslatable-rule
          GET /environments/nope | ``                                                 | 404 | not-found
          """)
  void refusalsHaveTheirKindAndChangeNothing(String line, String body, int status, String kind) {
    String a = SITE.group("a", ROOT, "");
    Map<String, String> ids =
        Map.of("ROOT", ROOT, "OTHER", OTHER, "A", a, "B", SITE.group("b", a, ""));
    UnaryOperator<String> fill =
        text ->
            Pattern.compile("\\b(ROOT|OTHER|A|B)\\b")
                .matcher(text)
                .replaceAll(it -> ids.get(it.group()));

    assertThat(
            SITE.audited(
                () -> SITE.classifier(fill.apply(line), fill.apply(body)).refused(status, kind)))
        .isEmpty();
  }

  @Test
  void anyValueOfAnyKeyIsTakenOrRefusedWithItsCause() {
    String id = SITE.group("a", ROOT, "");
    List<String> keys = SentGroups.KEYS.stream().sorted().toList();
    JsonNode values =
        json(
            """
            [null, 1, 1e400, true, '', 'x', '\\u0000', [], [[]], ['or'], ['or', null], {}, {'db': null},
             ['or', ['=', 'name', '']], ['or', ['=', 'name', 1]], {'db': []}, {'db': {'url': null}}]
            """);
    Random random = new Random(9);
    for (int round = 0; round < 150; round++) {
      ObjectNode body = (ObjectNode) json("{'name': 'a', 'parent': '" + ROOT + "', 'classes': {}}");
      body.set(keys.get(random.nextInt(keys.size())), values.get(random.nextInt(values.size())));
      String method = random.nextBoolean() ? "PUT" : "POST";
      assertThat(SITE.classifier(method + " /groups/" + id, body).status())
          .as("%s %s", method, body)
          .isLessThan(500);
    }
  }

  @Test
  void anImportReplacesAllGroupsOrNone() {
    String a = SITE.group("a", ROOT, "");
    SITE.group("b", a, "'variables': {'v': 1}");
    ArrayNode all = (ArrayNode) SITE.get("/groups");
    SITE.removeGroups();
    SITE.group("gone", ROOT, "");

    SITE.classifier(
            "POST /import-hierarchy",
            all.deepCopy().removeIf(it -> it.path("id").asText().equals(a)))
        .refused(422, "unreachable-groups");
    assertThat(SITE.admin.send("GET /groups").items("name")).containsExactly("All Nodes", "gone");
    SITE.classifier("POST /import-hierarchy", all).is(204);
    assertThat(SITE.admin.send("GET /groups").items("name")).containsExactly("All Nodes", "a", "b");
  }

  @Test
  void aNodeIsClassifiedAndAConflictNamesItsSourcesWithoutSecrets() {
    String linux =
        SITE.group(
            "linux",
            ROOT,
            "'rule': ['=', ['fact', 'kernel'], 'Linux'], 'classes': {'db': {'password': 'hunter2 hunter2'}}");
    String web =
        SITE.group("web", linux, "'rule': ['or', ['=', 'name', 'n']], 'variables': {'v': 1}");
    String facts = "{'fact': {'kernel': 'Linux'}}";

    assertThat(SITE.classifier("POST /classified/nodes/n", facts).is(200))
        .isEqualTo(
            json(
                """
                {'name': 'n', 'groups': ['%s', '%s', '%s'], 'environment': 'production',
                 'classes': {'db': {'password': '[redacted]'}}, 'config_data': {}, 'parameters': {'v': 1}}
                """
                    .formatted(ROOT, linux, web)));
    assertThat(SITE.classifier("POST /classified/nodes/n", "").is(200).get("classes")).isEmpty();
    assertThat(SITE.get("/groups/" + web + "?inherited=true").at("/classes/db/password").asText())
        .isEqualTo("[redacted]");
    JsonNode why = SITE.classifier("POST /classified/nodes/n/explanation", facts).is(200);
    assertThat(why.at("/match_explanations/" + linux))
        .isEqualTo(
            json(
                "{'value': true, 'form': ['=', {'path': ['fact', 'kernel'], 'value': 'Linux'}, 'Linux']}"));
    assertThat(why.get("leaf_groups").fieldNames()).toIterable().containsExactly(web);
    assertThat(why.get("final_classification"))
        .isEqualTo(why.at("/inherited_classifications/" + web));

    SITE.group(
        "rival",
        ROOT,
        "'rule': ['~', 'name', 'n'], 'classes': {'db': {'password': 'hunter3 hunter3'}}");
    JsonNode details =
        SITE.classifier("POST /classified/nodes/n", facts).refused(500, "classification-conflict");
    assertThat(details.at("/classes/db/password").valueStream())
        .extracting(it -> it.at("/from/name").asText() + " " + it.at("/defined_by/name").asText())
        .containsExactlyInAnyOrder("web linux", "rival rival");
    why = SITE.classifier("POST /classified/nodes/n/explanation", facts).is(200);
    assertThat(why.get("conflicts")).isEqualTo(details).hasSize(1);
    assertThat(why.toString()).doesNotContain("hunter", "final_classification");
  }

  @Test
  void classesAndEnvironmentsComeFromTheDisk() {
    JsonNode db =
        json(
            "{'name': 'db', 'environment': 'production', 'parameters': {'url': null, 'port': '[redacted]', 'password': '[redacted]'}}");
    assertThat(SITE.get("/classes")).containsExactly(db);
    assertThat(SITE.get("/environments/production/classes/db")).isEqualTo(db);
    assertThat(SITE.get("/environments/test/classes")).isEmpty();

    SITE.classifier("PUT /environments/next", "").is(201);
    assertThat(SITE.get("/environments").findValuesAsText("name"))
        .containsExactly("next", "production", "test");
    SITE.classifier("POST /update-classes", "").is(201);
    assertThat(SITE.get("/environments").findValuesAsText("name"))
        .containsExactly("production", "test");
    assertThat(Instant.parse(SITE.get("/last-class-update").path("last_update").asText()))
        .isAfter(Instant.EPOCH);

    String id = SITE.group("db", ROOT, "'classes': {'db': {'port': 5}}");
    SITE.classifier("POST /groups/" + id + "?unchecked=true", "{'classes': {'soon': {}}}").is(200);
    SITE.code.write("production/modules/db/manifests/init.pp", "class db {}");
    assertThat(SITE.get("/groups/" + id).get("deleted"))
        .isEqualTo(
            json(
                "{'db': {'D': false, 'port': {'D': true, 'value': 5}}, 'soon': {'D': true}}"
                    .replace("D", "puppetlabs.classifier/deleted")));
  }

  private static void givenNode(String name, String facts) {
    Inventory inventory = SITE.api.services.inventory();
    ObjectNode trusted = (ObjectNode) json("{'certname': '" + name + "'}");
    inventory.saveLive(
        new Facts(name, (ObjectNode) json(facts), trusted, inventory.now())
            .toCommand("production", "puppet"));
  }

  private static List<String> found(String entity, JsonNode query) {
    List<String> names = new ArrayList<>();
    SITE.api
        .services
        .queries()
        .forEachRow(
            Json.MAPPER.valueToTree(List.of("from", entity, query)),
            NodeScope.ALL,
            row -> names.add(row.path("certname").asText()));
    return names;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ['=', ['fact', 'os', 'family'], 'Debian']                              | one
          ['not', ['=', ['fact', 'os', 'family'], 'Debian']]                     | two
          ['and', ['=', ['fact', 'cpus'], '4'], ['=', ['fact', 'vm'], 'true']]   | one
          ['>', ['fact', 'disks', 0], '10']                                      | two
          ['or', ['~', ['trusted', 'certname'], '^o.e\\\\b'], ['=', 'name', 'z']] | one
          """)
  void aTranslatedRuleFindsTheGroupsNodes(String rule, String node) {
    givenNode("one", "{'os': {'family': 'Debian'}, 'cpus': 4, 'vm': true, 'disks': [5]}");
    givenNode("two", "{'cpus': '4', 'disks': [50]}");
    String id = SITE.group("g", ROOT, "'rule': " + rule);

    assertThat(SITE.admin.send("GET /groups/g/nodes").items("name")).containsExactly(node);
    assertThat(found("nodes", SITE.classifier("POST /rules/translate", rule).is(200).get("query")))
        .containsExactly(node);
    assertThat(
            found(
                "inventory",
                SITE.get("/groups/" + id + "/rules").at("/translated/inventory_query_format")))
        .containsExactly(node);
    assertThat(
            SITE.get("/nodes/" + node).at("/check_ins/0/explanation/" + id + "/value").asBoolean())
        .isTrue();
  }

  @Test
  void aLimitedCallerHasOnlyItsGroupsAndNodes() {
    givenNode("one", "{}");
    givenNode("two", "{}");
    String own = SITE.group("own", ROOT, "'rule': ['=', 'name', 'one']");
    String other = SITE.group("other", ROOT, "");
    Sender team = SITE.api.user("team", "nodes:read if name = one");
    for (String permission : List.of("groups:read", "groups:write")) {
      SITE.admin
          .send("POST /teams/team/grants", "{'permission': '" + permission + "', 'object': 'own'}")
          .ok();
    }
    String under = "{'name': 'new', 'classes': {}, 'parent': '%s'}";

    assertThat(SITE.classifier(team, "GET /groups", "").is(200).findValuesAsText("name"))
        .containsExactly("own");
    for (String line :
        List.of(
            "GET /groups/%s",
            "POST /groups/%s",
            "DELETE /groups/%s",
            "GET /groups/%s/rules",
            "POST /groups/%s/pin?nodes=a")) {
      SITE.classifier(team, line.formatted(other), "").refused(404, "not-found");
    }
    SITE.classifier(team, "PUT /groups/" + other, under.formatted(own)).refused(404, "not-found");
    SITE.classifier(team, "POST /groups", under.formatted(other)).refused(422, "missing-parent");
    SITE.classifier(team, "POST /groups/" + own + "/pin?nodes=two", "")
        .refused(403, "permission-denied");
    SITE.classifier(team, "POST /groups/" + own, "{'rule': ['~', 'name', '.']}")
        .refused(403, "permission-denied");
    for (String line :
        List.of(
            "POST /import-hierarchy",
            "POST /classified/nodes/two",
            "POST /commands/unpin-from-all")) {
      SITE.classifier(team, line, "").refused(403, "permission-denied");
    }
    assertThat(
            SITE.audited(() -> SITE.classifier(team, "POST /groups", under.formatted(own)).is(303)))
        .containsExactly("team group.create new");
    assertThat(SITE.classifier(team, "GET /nodes", "").is(200).findValuesAsText("name"))
        .containsExactly("one");
    assertThat(SITE.classifier(team, "GET /nodes/one", "").is(200).toString())
        .doesNotContain("explanation");
    SITE.classifier(team, "GET /nodes/two", "").refused(404, "not-found");
  }
}
