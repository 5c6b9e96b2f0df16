package flyloft.console.editors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import flyloft.http.Json;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NotationTest {
  private static final List<String> TEXTS =
      List.of(
          "", " ", "a", "yes", "0755", "8", "1.0", "a\nb\n", "\na", "a\r\nb", " a ", "~", "---",
          "é\u2028", "\t", "- a", "a: b", "%{x}", "\\n", "<<", "__ptype");

  private static JsonNode json(String text) {
    return Json.read(text.getBytes(UTF_8));
  }

  private static JsonNode any(Random random, int depth) {
    ObjectNode object = Json.MAPPER.createObjectNode();
    ArrayNode array = object.arrayNode();
    for (int left = depth == 0 ? 0 : random.nextInt(3); left > 0; left--) {
      object.set(TEXTS.get(random.nextInt(TEXTS.size())), any(random, depth - 1));
      array.add(any(random, depth - 1));
    }
    return switch (random.nextInt(6)) {
      case 0 -> object;
      case 1 -> array;
      case 2 ->
          json(
              List.of("null", "true", "-1", "1.0", "1e30", "12345678901234567890")
                  .get(random.nextInt(6)));
      default -> TextNode.valueOf(TEXTS.get(random.nextInt(TEXTS.size())));
    };
  }

  @Test
  void aValueThatIsLeftAloneComesBackTheSame() {
    Random random = new Random(7);
    for (int round = 0; round < 2000; round++) {
      JsonNode value = any(random, 3);
      Notation notation = Notation.of(value);
      String posted = notation.write(value).replaceAll("\r\n?", "\n");

      assertThat(posted).isNotBlank();
      assertThat(notation.read(posted, "It")).as(posted).hasToString(value.toString());
    }
  }

  @Test
  void thePlainestNotationIsChosen() {
    assertThat(
            Stream.of("\"8\"", "8", "false", "[\"a\"]", "[1]", "{\"a\": 1}", "\"\"")
                .map(text -> Notation.of(json(text)).name()))
        .containsExactly("TEXT", "NUMBER", "BOOLEAN", "LIST", "YAML", "YAML", "YAML");
  }

  @Test
  void aRefusalNamesTheFieldAndNeverTheText() {
    for (Notation notation :
        List.of(Notation.NUMBER, Notation.BOOLEAN, Notation.YAML, Notation.JSON)) {
      assertThatThrownBy(() -> notation.read("[hunter2: {", "The port"))
          .hasMessageStartingWith("The port")
          .hasMessageNotContaining("hunter2");
    }
  }

  @Test
  void onlyAComparisonThatARowCanSpellBecomesOne() {
    assertThat(
            Condition.of(json("[\"not\", [\"~\", [\"fact\", \"disks\", 0, \"name\"], \"a b\"]]")))
        .contains(new Condition("disks.0.name", "!~", "a b"));
    for (String rule :
        List.of(
            "[\"=\", [\"fact\", \"a.b\"], \"x\"]",
            "[\"=\", [\"fact\", \"name\"], \"x\"]",
            "[\"=\", [\"fact\", \"a\", \"0\"], \"x\"]",
            "[\"=\", \"name\", \" x\"]",
            "[\"not\", [\"<\", \"name\", \"1\"]]",
            "[\"and\", [\"=\", \"name\", \"x\"]]",
            "null")) {
      assertThat(Condition.of(json(rule))).as(rule).isEmpty();
    }
  }
}
