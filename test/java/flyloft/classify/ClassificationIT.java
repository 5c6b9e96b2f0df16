package flyloft.classify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.catalog.Scratch;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ClassificationIT {
  private static Sandbox sandbox;

  private final Site site = new Site(sandbox);

  @BeforeAll
  static void start() {
    sandbox = Sandboxes.flyloft();
  }

  @AfterEach
  void removeGroups() {
    site.close();
  }

  @Test
  void aRealAgentFollowsItsGroupAndFailsOnAConflict() {
    String agent = "moved.example.test";
    String one = site.node(Scratch.NODE).environment;
    String two = site.node(Scratch.NODE).environment;
    site.group(
        "Blue",
        "'environment': '%s', 'classes': {'first': {}}, 'pins': ['%s']".formatted(one, agent));
    site.group("Green", "'environment': '%s', 'classes': {'second': {}}".formatted(two));

    assertThat(sandbox.agent(agent).output())
        .contains("switching agent to '" + one + "'", "the first class")
        .doesNotContain("the second class");

    site.api("POST /groups/Blue/unpin", "{'nodes': ['" + agent + "']}");
    sandbox.cli("flyloft", "group", "pin", "Green", agent).orThrow();
    // The agent now starts in its last environment, without a node request.
    assertThat(sandbox.agent(agent).output())
        .contains("restarting agent run with environment '" + two + "'", "the second class")
        .doesNotContain("the first class");

    site.api("POST /groups/Blue/pin", "{'nodes': ['" + agent + "']}");
    Outcome conflict = sandbox.agent(agent);
    assertThat(conflict.output()).contains("Classification conflict", "'Blue'", "'Green'");
    assertThat(conflict.status()).isEqualTo(1);
  }

  @Test
  void onlyAChangedClassificationCostsACompile() {
    Scratch node = site.node("classified.example.test");
    Scratch other = site.node(Scratch.NODE);
    site.group("Mine", node, "'classes': {'app': {'word': 'a'}}");
    site.group("Theirs", other, "'classes': {'app': {}}");
    site.group("Idle", "'parent': 'Mine', 'rule': 'load > 5', 'variables': {'tier': 'busy'}");
    node.facts.put("load", 1);
    node.assertMissThenHit("new", "a []  {} 0");
    other.assertMissThenHit("new", "default []  {} 0");

    site.api("PATCH /groups/Mine", "{'classes': {'app': {'word': 'b'}}}");
    site.api("PATCH /groups/Theirs", "{'description': 'nothing that a compile sees'}");
    node.assertMissThenHit("classifier", "b []  {} 0");
    other.assertHit("default []  {} 0");

    node.facts.put("load", 2);
    node.assertHit("b []  {} 0");
    node.facts.put("load", 6);
    node.assertMissThenHit("classifier", "b [] busy {} 0");

    long borrows = sandbox.borrows();
    JsonNode answer = site.askForNode(node).orThrow().json();
    assertThat(sandbox.borrows()).isEqualTo(borrows);
    String passedOn = "/puppet/v3/node/" + node.node + "?environment=production&fresh=1";
    assertThat(answer).isEqualTo(sandbox.node(node.node).get(passedOn).orThrow().json());
    assertThat(answer.path("environment").asText()).isEqualTo(node.environment);

    site.api("PUT /external-data/" + node.node, "{'data': {'rack': 7}}");
    assertThat(site.shownByV4(node)).isEqualTo("b [] busy {rack => 7} 0");
    node.assertMissThenHit("classifier", "b [] busy {rack => 7} 0");
    other.assertHit("default []  {} 0");
    assertThat(Scratch.shown(node.askPuppet())).isEqualTo("b [] busy {rack => 7} 0");
    assertThat(
            site.api("POST /rules/preview", "{'rule': 'trusted.external.rack = 7'}").path("nodes"))
        .extracting(JsonNode::asText)
        .containsExactly(node.node);
    site.api("DELETE /external-data/" + node.node, "");
    assertThat(site.shownByV4(node)).isEqualTo("b [] busy {} 0");
  }

  @Test
  void configDataComesBeforeHieraAndSecretsStayOutOfTheInventory() {
    Scratch node = site.node("configured.example.test");
    node.write("hiera.yaml", "version: 5\nhierarchy: [{name: all, path: all.yaml}]");
    node.write(
        "data/all.yaml",
        "{app::word: hiera, app::list: [y], lookup_options: {app::list: {merge: unique}}}");
    site.group(
        "Data",
        node,
        "'config_data': {'app': {'word': '%{facts.kernel}', 'list': ['x'], 'password': 'group-canary-1'}}");
    assertThat(node.ask().orThrow().text()).doesNotContain("shown");

    site.api("PATCH /groups/Data", "{'classes': {'app': {}}}");
    node.assertMissThenHit("classifier", "Linux [x, y]  {} 14");
    site.api(
        "PATCH /groups/Data",
        "{'classes': {'app': {'word': 'own', 'password': 'group-canary-22'}}}");
    node.assertMissThenHit("classifier", "own [x, y]  {} 15");

    assertThat(site.api("GET /nodes/" + node.node + "/catalog", "").toString())
        .doesNotContain("canary");
    assertThat(site.api("GET /secrets?node=" + node.node, "").path("items")).hasSize(2);
    assertThat(site.askForNode(node).orThrow().text()).doesNotContain("canary");
  }

  @Test
  @Tag("full")
  void puppetLookupSeesTheGroupsEnvironmentVariablesAndData() {
    Scratch node = site.node("looked-up.example.test");
    site.group(
        "Sought",
        node,
        "'variables': {'tier': 'gold'}, 'config_data': {'app': {'word': '%{tier} %{environment}'}}");
    node.ask().orThrow();

    Outcome run =
        sandbox.demo(
            "lookup", "--compile", "--node_terminus", "flyloft", "--node", node.node, "app::word");
    assertThat(run.orThrow().output()).contains("gold " + node.environment);
  }

  @Test
  @Tag("full")
  void aClientThatChecksItsEnvironmentIsNeverServedAnothersCatalog() {
    Scratch node = site.node(Scratch.NODE);
    site.group("Elsewhere", node, "'classes': {'app': {}}");
    Call checking = AgentCalls.catalog(node.node, node.facts);
    String form =
        new String(checking.body(), StandardCharsets.UTF_8).replace("&check_environment=true", "");
    Call trusting =
        checking.withBody(
            "application/x-www-form-urlencoded", form.getBytes(StandardCharsets.UTF_8));

    assertThat(Scratch.shown(sandbox.node(node.node).send(trusting))).startsWith("default");
    Reply moved = sandbox.node(node.node).send(checking).orThrow();
    assertThat(moved.json().path("environment").asText()).isEqualTo(node.environment);
    assertThat(moved.json().path("resources")).isEmpty();

    Outcome refused =
        sandbox.cli("flyloft", "group", "change", "Elsewhere", "--classes", "{\"nope\": {}}");
    assertThat(refused.output()).contains("no class nope in the environment " + node.environment);
  }
}
