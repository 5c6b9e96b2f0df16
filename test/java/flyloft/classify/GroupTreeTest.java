package flyloft.classify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import flyloft.rules.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class GroupTreeTest {
  private static final Subject WEB = new Subject("web1", json("{'role': 'web'}"), json("{}"));

  private GroupTree tree = GroupTree.EMPTY;

  static ObjectNode json(String withApostrophes) {
    return Json.read(withApostrophes.replace('\'', '"').getBytes(UTF_8), ObjectNode.class);
  }

  private Group add(String name, Group parent, String fields) {
    ObjectNode given = json(fields);
    Group group =
        new GroupChange(
                null,
                null,
                null,
                given.path("environment").textValue(),
                given.path("trumps").asBoolean(),
                given.has("rule") ? given.get("rule") : Group.EVERY_NODE,
                new Content(
                    given.withObjectProperty("classes"),
                    given.withObjectProperty("config_data"),
                    given.withObjectProperty("variables")))
            .applyTo(Group.blank(new UUID(1, tree.all().size()), name, parent.id()));
    tree = tree.with(group);
    return group;
  }

  @Test
  void theNearerGroupWinsAndOnlyLeavesAreMerged() {
    Group linux =
        add(
            "Linux",
            Group.ROOT,
            "{'classes': {'ntp': {'a': 1, 'b': {'x': 1}}}, 'variables': {'v': 1}}");
    add("Web", linux, "{'rule': 'role = web', 'classes': {'ntp': {'b': {'y': 2}}, 'apache': {}}}");
    add("Db", linux, "{'rule': 'role = db', 'variables': {'v': 2}}");
    add("Same", Group.ROOT, "{'variables': {'v': 1}, 'config_data': {'ssh': {'port': 22}}}");

    assertThat(tree.outcome(WEB).leaves()).extracting(Group::name).containsExactly("Web", "Same");
    assertThat(tree.classify(WEB).content())
        .isEqualTo(
            new Content(
                json("{'apache': {}, 'ntp': {'a': 1, 'b': {'y': 2}}}"),
                json("{'ssh': {'port': 22}}"),
                json("{'v': 1}")));
  }

  @Test
  void aConflictNamesBothGroupsAndNoValue() {
    Group base = add("Base", Group.ROOT, "{'classes': {'db': {'password': 'first-secret'}}}");
    add("Web", base, "{}");
    add("Other", base, "{'classes': {'db': {'password': 'second-secret'}}}");

    assertThatThrownBy(() -> tree.classify(WEB))
        .hasMessage(
            "Classification conflict: the parameter db::password differs between"
                + " the group 'Web' (from 'Base') and the group 'Other'");
  }

  @Test
  void trumpsOverrideOtherEnvironmentsAndCanConflictThemselves() {
    add("A", Group.ROOT, "{'environment': 'production'}");
    add("No opinion", Group.ROOT, "{}");
    assertThat(tree.classify(WEB).environment()).isEqualTo("production");

    add("B", Group.ROOT, "{'environment': 'test'}");
    assertThatThrownBy(() -> tree.classify(WEB)).hasMessageContaining("'B' with test");

    Group canary = add("Canary", Group.ROOT, "{'environment': 'canary', 'trumps': true}");
    Group below = add("Below", canary, "{}");
    assertThat(tree.classify(WEB).environment()).isEqualTo("canary");

    add("Once", below, "{'environment': 'agent-specified', 'trumps': true}");
    assertThat(tree.classify(WEB)).isEqualTo(Classification.NOTHING);

    add("Rival", Group.ROOT, "{'environment': 'rival', 'trumps': true}");
    assertThatThrownBy(() -> tree.classify(WEB))
        .hasMessageContainingAll("'Once'", "'Rival'")
        .hasMessageNotContaining("'A'");
  }

  @Test
  void theResultDoesNotShowWhichGroupsGaveIt() {
    add("One", Group.ROOT, "{'classes': {'b': {'y': 1, 'x': 2}, 'a': {}}}");
    Classification whole = tree.classify(WEB);
    tree = GroupTree.EMPTY;
    add("Two", Group.ROOT, "{'classes': {'a': {}, 'b': {'x': 2}}}");
    add("Three", Group.ROOT, "{'classes': {'b': {'y': 1}}}");

    assertThat(tree.classify(WEB)).isEqualTo(whole);
  }

  @Test
  void theIndexFindsWhatTryingEveryRuleFinds() {
    Random random = new Random(6);
    int memberships = 0;
    for (int round = 0; round < 40; round++) {
      List<Group> groups = new ArrayList<>(List.of(Group.ROOT));
      for (int number = 0; number < 60; number++) {
        UUID parent = groups.get(random.nextInt(1 + groups.size() / 3)).id();
        JsonNode rule = random.nextInt(10) == 0 ? null : rule(random, 3);
        groups.add(
            new GroupChange(null, null, null, null, null, rule, Content.EMPTY)
                .applyTo(Group.blank(new UUID(2, random.nextLong()), "g" + number, parent))
                .pinning(List.of("" + random.nextInt(30))));
      }
      tree = GroupTree.EMPTY.replacedBy(groups);
      for (int number = 0; number < 30; number++) {
        Subject node = new Subject("" + number, values(random), values(random));
        List<Group> wanted = tree.all().stream().filter(group -> isIn(node, group)).toList();
        assertThat(tree.outcome(node).groups()).isEqualTo(wanted);
        memberships += wanted.size() - 1;
      }
    }
    assertThat(memberships).isGreaterThan(5000);
  }

  private boolean isIn(Subject node, Group group) {
    return tree.lineage(group).stream()
        .allMatch(
            above ->
                above.pins().contains(node.name())
                    || tree.ruleOf(above).filter(rule -> rule.matches(node)).isPresent());
  }

  private static JsonNode rule(Random random, int depth) {
    List<String> operators = List.of("=", "=", "~", "<", ">=", "not", "and", "or");
    String operator = operators.get(random.nextInt(depth == 0 ? 5 : operators.size()));
    ArrayNode rule = Json.MAPPER.createArrayNode().add(operator);
    if (operator.matches("[a-z]+")) {
      for (int left = operator.equals("not") ? 1 : 1 + random.nextInt(3); left > 0; left--) {
        rule.add(rule(random, depth - 1));
      }
      return rule;
    }
    if (random.nextInt(5) == 0) {
      rule.add("name");
    } else {
      rule.addArray().add(random.nextBoolean() ? "fact" : "trusted").add("f" + random.nextInt(4));
    }
    return rule.add("" + random.nextInt(4));
  }

  private static ObjectNode values(Random random) {
    List<String> some = List.of("0", "'1'", "2", "'12'", "3.0", "true", "null", "[1]", "'x3'");
    Object[] picked = random.ints(3, 0, some.size()).mapToObj(some::get).toArray();
    return json("{'f0': %s, 'f1': %s, 'f2': %s}".formatted(picked));
  }
}
