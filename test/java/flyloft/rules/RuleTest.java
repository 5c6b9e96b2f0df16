package flyloft.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.endpoints.TestApi;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.inventory.Facts;
import flyloft.query.NodeScope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleTest {
  private static final List<String> VALUES =
      List.of(
          "'web'",
          "'Web 1'",
          "'é'",
          "'a\\nweb'",
          "'8'",
          "8",
          "8.0",
          "-0.5",
          "1e10",
          "'1e3'",
          "true",
          "null",
          "''",
          "['web', 8]",
          "{'0': 'web', 'k.?': 8}",
          "{'k.?': ['8']}",
          "'8\\n'");
  private static final List<String> FIELDS =
      List.of(
          "'name'",
          "['fact', 'a']",
          "['fact', 'uptime']",
          "['fact', 'a', 0]",
          "['fact', 'a', '0']",
          "['fact', 'a', 'k.?']",
          "['fact', 'uptime', 'k.?', 0]",
          "['trusted', 'a']",
          "['fact', 'trusted', 'a', 1]",
          "['fact', 'missing']");
  private static final List<String> TEXTS =
      List.of("web", "8", "8.0", "true", "", "10000000000", "n3");
  private static final List<String> REGEX_PARTS =
      List.of(
          "web",
          "^",
          "$",
          ".",
          "*",
          "+",
          "?",
          "|",
          "(",
          ")",
          "(?:",
          "[",
          "]",
          "[^a-z]",
          "\\d",
          "\\w",
          "\\W",
          "\\s",
          "\\b",
          "\\B",
          "\\A",
          "\\z",
          "\\.",
          "{1,2}",
          "{",
          "8",
          "é",
          "-",
          "(?i)",
          "[[:alpha:]]",
          "\\pL",
          "\\n",
          "[\\D]");

  private final Random random = new Random(5);

  private static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"').getBytes(UTF_8));
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private JsonNode rule(int depth) {
    ArrayNode rule = Json.MAPPER.createArrayNode();
    return switch (random.nextInt(depth == 0 ? 4 : 6)) {
      case 0 -> rule.add("=").add(json(any(FIELDS))).add(any(TEXTS));
      case 1 ->
          rule.add(any(List.of("<", "<=", ">", ">=")))
              .add(json(any(FIELDS)))
              .add(any(List.of("8", "0", "-0.50")));
      case 2, 3 -> {
        StringBuilder regex = new StringBuilder();
        IntStream.range(0, 1 + random.nextInt(4)).forEach(unused -> regex.append(any(REGEX_PARTS)));
        yield rule.add("~").add(json(any(FIELDS))).add(regex.toString());
      }
      case 4 -> rule.add("not").add(rule(depth - 1));
      default -> rule.add(any(List.of("and", "or"))).add(rule(depth - 1)).add(rule(depth - 1));
    };
  }

  @Test
  void postgresAndJavaSelectTheSameNodes() {
    try (TestApi api = new TestApi()) {
      List<Subject> nodes = new ArrayList<>();
      for (String value : VALUES) {
        ObjectNode facts =
            (ObjectNode) json("{'a': %s, 'uptime': %s}".formatted(value, any(VALUES)));
        ObjectNode trusted = (ObjectNode) json("{'a': %s}".formatted(any(VALUES)));
        String name = "n" + nodes.size();
        nodes.add(new Subject(name, facts, trusted));
        api.services
            .inventory()
            .apply(new Facts(name, facts, trusted, Instant.now()).toCommand("e", "p"));
      }
      int telling = 0;
      for (int round = 0; round < 3000; round++) {
        JsonNode json = rule(2);
        Rule rule;
        NodeScope scope;
        try {
          rule = Rule.parse(json);
          scope = api.services.database().query(db -> RuleSql.checkedScope(db, Rule.parse(json)));
        } catch (Problem refused) {
          assertThat(refused).hasMessageContaining("regex");
          continue;
        }
        String sql =
            "SELECT certname FROM node WHERE " + scope.predicate().replace("{node}", "node.id");
        List<String> selected =
            api.services
                .database()
                .query(db -> db.select(sql, scope.values().toArray()).mapTo(String.class).list());

        assertThat(selected)
            .as("%s", json)
            .containsExactlyInAnyOrderElementsOf(
                nodes.stream().filter(rule::matches).map(Subject::name).toList());
        telling += selected.isEmpty() || selected.size() == nodes.size() ? 0 : 1;
      }
      assertThat(telling).isGreaterThan(400);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          department = engineering     | ['=', ['fact', 'department'], 'engineering']
          trusted.extensions.pp_role~^w | ['~', ['trusted', 'extensions', 'pp_role'], '^w']
          facts.disks.0.size >= 10     | ['>=', ['fact', 'disks', 0, 'size'], '10']
          name != "a b"                | ['not', ['=', 'name', 'a b']]
          """)
  void aComparisonMayBeText(String text, String array) {
    assertThat(Rule.normalised(TextNode.valueOf(text))).isEqualTo(json(array));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'a = b and c = d'                   | one comparison
          'a == b'                            | one comparison
          ['and']                             | at least one
          ['xor', 1]                          | starts with
          ['=', 'name', 1]                    | a string
          ['=', ['facts', 'a'], 'x']          | a field is
          ['=', ['fact', 'a', -1], 'x']       | an index
          ['<', 'name', 'x']                  | numbers
          ['~', 'name', '((a{999}){999}){999}'] | too large
          ['~', 'name', '(((a{999}){9}){9}){9}'] | too large
          ['~', 'name', '(a{1,999}){999,}']   | too large
          """)
  void aBadRuleIsRefusedByCause(String rule, String cause) {
    assertThatThrownBy(() -> Rule.parse(json(rule)))
        .isInstanceOf(Problem.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aDeepRuleIsRefused() {
    JsonNode deep = json("['not',".repeat(40) + "['=', 'name', 'a']" + "]".repeat(40));

    assertThatThrownBy(() -> Rule.parse(deep)).hasMessageContaining("32 deep");
  }

  @Test
  void aNodesOwnFactNamedTrustedNeverCounts() {
    Subject liar =
        new Subject("a", json("{'trusted': {'certname': 'b'}}"), json("{'certname': 'a'}"));

    assertThat(Rule.parse(json("['=', ['fact', 'trusted', 'certname'], 'b']")).matches(liar))
        .isFalse();
  }

  @Test
  void theRegexesOfARuleShareOneLimitOnTheirSize() {
    ArrayNode rule = Json.MAPPER.createArrayNode().add("or");
    for (int term = 0; term < 500; term++) {
      rule.addArray().add("~").add("name").add("^(\\d{1,3}\\.){3}\\d{1,3}$");
    }
    assertThat(Rule.parse(rule).fields()).hasSize(500);

    for (String regex : List.of("a{999}".repeat(99), "a{999}\\Q\\E{999}", "\\pL".repeat(333))) {
      ArrayNode larger = rule.deepCopy();
      larger.addArray().add("~").add("name").add(regex);
      assertThatThrownBy(() -> Rule.parse(larger)).hasMessageContaining("too large");
    }
  }
}
