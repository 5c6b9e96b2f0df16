package flyloft.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import flyloft.secrets.Redactor;
import java.util.List;
import org.junit.jupiter.api.Test;

class CatalogDiffTest {
  private static final Redactor REDACTOR =
      Redactor.of(List.of("registered-1")).andLearned(List.of("learned-22"));

  private static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"').getBytes(UTF_8));
  }

  private static String file(String title, String more) {
    return "{'type': 'File', 'title': '%s', %s}".formatted(title, more);
  }

  private static Resources catalog(String... resources) {
    return Resources.of(json("{'resources': [" + String.join(",", resources) + "]}"), json("[]"));
  }

  private static List<String> diff(Resources before, Resources after) {
    return CatalogDiff.between(before, after, REDACTOR).resources().stream()
        .map(
            each ->
                "%s %s%s %s"
                    .formatted(
                        each.change(),
                        each.exported() ? "@@" : "",
                        each.title(),
                        each.parameters().stream()
                            .map(p -> p.name() + ": " + p.before() + " > " + p.after())
                            .toList())
                    .replace('"', '\''))
        .toList();
  }

  @Test
  void resourcesComeGoAndChangeButTheirLinesDoNotCount() {
    assertThat(
            diff(
                catalog(
                    file("/gone", "'line': 1"),
                    file("/moved", "'line': 2, 'tags': ['a', 'b']"),
                    file("/b", "'parameters': {'mode': '1', 'owner': 'x', 'h': {'a': 1, 'b': 2}}")),
                catalog(
                    file("/moved", "'line': 9, 'tags': ['b', 'a']"),
                    file("/b", "'parameters': {'owner': 'x', 'h': {'b': 2, 'a': 1}, 'mode': 1}"),
                    file("/a", "'tags': ['t']"))))
        .containsExactly(
            "added /a [(tags): null > ['t']]",
            "changed /b [h: {'a':1,'b':2} > {'b':2,'a':1}, mode: '1' > 1]",
            "removed /gone []");
  }

  @Test
  void theOrderOfApplyingCounts() {
    String a = file("/a", "'line': 1");
    String b = file("/b", "'line': 2");

    assertThat(CatalogDiff.between(catalog(a, b), catalog(b, a), REDACTOR))
        .isEqualTo(new CatalogDiff(List.of(), true));
    assertThat(CatalogDiff.between(catalog(a, b), catalog(b), REDACTOR).reordered()).isFalse();
  }

  @Test
  void aSecretThatChangesIsReportedAndNeverShown() {
    String nested = "'h': {'pw': {'__ptype': 'Sensitive', '__pvalue': '%s'}}";
    assertThat(
            diff(
                catalog(
                    file(
                        "/registered-1",
                        "'parameters': {'was': 'x1', 'text': 'a registered-1', %s}"
                            .formatted(nested.formatted("x2")))),
                catalog(
                    file(
                        "/registered-1",
                        "'parameters': {'was': 'x1', 'text': 'b learned-22', %s},"
                                .formatted(nested.formatted("x3"))
                            + "'sensitive_parameters': ['was']"))))
        .containsExactly(
            "changed /[redacted] [h: {'pw':'[redacted]'} > {'pw':'[redacted]'},"
                + " text: 'a [redacted]' > 'b [redacted]', was: '[redacted]' > '[redacted]']");
  }

  @Test
  void exportsCountWithTheirRealValues() {
    String export =
        "[" + file("/e", "'rich': {'content': {'__ptype': 'Sensitive', '__pvalue': '%s'}}") + "]";

    assertThat(
            diff(
                Resources.of(json("{}"), json(export.formatted("x1"))),
                Resources.of(json("{}"), json(export.formatted("x2")))))
        .containsExactly("changed @@/e [content: '[redacted]' > '[redacted]']");
  }
}
