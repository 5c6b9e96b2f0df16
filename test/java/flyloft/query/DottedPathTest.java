package flyloft.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.http.Problem;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DottedPathTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          facts.os.family                 | KEY os, KEY family
          facts."a.b".c                   | KEY a.b, KEY c
          facts."a.b"[2]                  | KEY a.b, INDEX 2
          facts."a[2]"                    | KEY a[2]
          facts.a[0][10].b                | KEY a, INDEX 0, INDEX 10, KEY b
          facts.[0]                       | KEY [0]
          facts.a[x].b[]                  | KEY a[x], KEY b[]
          facts."a.b                      | KEY "a, KEY b
          facts.a"b                       | KEY a"b
          facts.match("a.*").match("\\d") | MATCH a.*, MATCH \\d
          facts.match(a)                  | KEY match(a)
          """)
  void takesAPathApart(String field, String steps) {
    DottedPath path = DottedPath.parse(field);

    assertThat(path.root()).isEqualTo("facts");
    assertThat(path.steps().stream().map(step -> step.kind() + " " + step.text()))
        .containsExactly(steps.split(", "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"facts.", "facts..a", "facts.\"\"", "facts.a[1234567890]"})
  void refusesAPathByName(String field) {
    assertThatThrownBy(() -> DottedPath.parse(field))
        .isInstanceOf(Problem.class)
        .hasMessageContaining(field);
  }

  @Test
  void anyTextIsParsedOrRefused() {
    List<String> pieces =
        List.of(".", ".", "\"", "\\", "[", "]", "[0]", "7", "a", "match(\"", "\")", "\n", "é");
    Random random = new Random(4);
    int parsed = 0;
    for (int round = 0; round < 50_000; round++) {
      String field =
          "facts."
              + random
                  .ints(1 + random.nextInt(9), 0, pieces.size())
                  .mapToObj(pieces::get)
                  .collect(Collectors.joining());
      try {
        List<DottedPath.Step> steps = DottedPath.parse(field).steps();
        assertThat(steps.get(0).kind()).isNotEqualTo(DottedPath.Kind.INDEX);
        steps.forEach(step -> assertThat(field).contains(step.text()));
        parsed++;
      } catch (Problem refused) {
        assertThat(refused.status()).isEqualTo(400);
      }
    }
    assertThat(parsed).isGreaterThan(25_000);
  }
}
