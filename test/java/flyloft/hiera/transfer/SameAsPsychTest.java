package flyloft.hiera.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.hiera.TestHiera;
import flyloft.hiera.Values;
import flyloft.hiera.transfer.Location.Backend;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandboxes;
import flyloft.yaml.YamlWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files are read here and by the JRuby of a real Puppet Server, and the two must agree. */
class SameAsPsychTest {
  private static final String SCRIPTS = "test/resources/flyloft/hiera/transfer/";
  private static final int COUNT = Sandboxes.isFullRun() ? 10_000 : 1500;
  private static final String KNOWN_LIMITS =
      "(?s).*(stray _ or comma|the tag|!!float|binary|alias of itself).*";
  private static final List<String> JSON =
      List.of(
          "{\"a\": 1, \"b\": 2, \"a\": [1.0, 1e2, -0, -0.0, 18446744073709551616, null]}",
          "/* c */ {\"a\": \"\\q\\u00e9\\/\\ud83d\\ude00\"} // d\n",
          "{\"a\": {\"__ptype\": \"Hash\", \"__pvalue\": [1, 2]}}",
          "{\"a\": 1,}",
          "{\"a\": 01}",
          "[1]");
  private static final List<String> TREE =
      List.of(
          "b.yaml",
          "B.yaml",
          "a.yaml",
          "a-1.yaml",
          "a/z.yaml",
          "a/b/c.yaml",
          "a-1/x.yaml",
          "c/.d.yaml",
          "c/e.yml",
          ".f/g.yaml");
  private static final List<String> GLOBS =
      List.of(
          "*.yaml",
          "*/*.yaml",
          "{c,a}/*.y*ml",
          "[ab].yaml",
          "[!a].yaml",
          "?.yaml",
          "c/.*.yaml",
          "**/*.yaml");

  @TempDir private Path dir;
  private final List<List<String>> questions = new ArrayList<>();
  private final List<Consumer<JsonNode>> checks = new ArrayList<>();
  private final List<String> differences = new ArrayList<>();
  private int agreed;

  @Test
  void onPuppet7() throws IOException {
    compare("7");
  }

  @Test
  @Tag("full")
  void onPuppet8() throws IOException {
    compare("8");
  }

  private void compare(String puppet) throws IOException {
    YamlSamples samples = new YamlSamples(6);
    samples
        .careful(COUNT)
        .forEach(file -> ask("yaml", file, it -> same(file, Backend.YAML, it, true)));
    samples
        .careless(COUNT)
        .forEach(file -> ask("yaml", file, it -> same(file, Backend.YAML, it, false)));
    JSON.forEach(file -> ask("json", file, it -> same(file, Backend.JSON, it, true)));
    for (int i = 0; i < COUNT / 2; i++) {
      Object value = samples.value(3);
      String file = YamlWriter.write(Map.of("k", value));
      ask("yaml", file, it -> written(value, file, it));
    }
    TREE.forEach(file -> TestHiera.write(dir.resolve("data").resolve(file), ""));
    GLOBS.forEach(glob -> ask("glob", dir + "/data/" + glob, it -> found(glob, it, puppet)));

    Path asked = Files.write(dir.resolve("questions"), Json.write(questions));
    Path answered = dir.resolve("answers");
    Outcome.run(
            SCRIPTS + "jruby.sh",
            puppet,
            SCRIPTS + "read.rb",
            asked.toString(),
            answered.toString())
        .orThrow();
    JsonNode answers = Json.read(Files.readAllBytes(answered));
    IntStream.range(0, checks.size()).forEach(at -> checks.get(at).accept(answers.required(at)));

    assertThat(String.join("", differences)).isEmpty();
    assertThat(agreed).isGreaterThan(2 * COUNT);
  }

  private void ask(String kind, String text, Consumer<JsonNode> check) {
    questions.add(List.of(kind, text));
    checks.add(check);
  }

  private void expect(boolean holds, String file, Object ours, JsonNode rubys) {
    if (holds) {
      agreed++;
    } else {
      differences.add(
          "%n%s gives %s here, and %s in Ruby".formatted(Values.text(file), ours, rubys));
    }
  }

  private void same(String text, Backend backend, JsonNode ruby, boolean wellFormed) {
    DataFile file;
    try {
      file = DataFile.of(text.getBytes(UTF_8), "f", backend);
    } catch (Problem refusal) {
      boolean only8 = refusal.getMessage().contains("escape character /");
      expect(ruby.isNull() || !wellFormed || only8, text, refusal.getMessage(), ruby);
      return;
    }
    if (ruby.isNull()) {
      expect(!wellFormed || !file.refused().isEmpty(), text, file, ruby);
      return;
    }
    expect(file.values().keySet().stream().allMatch(ruby::has), text, file, ruby);
    ruby.forEachEntry(
        (key, value) -> {
          if (file.values().containsKey(key)) {
            expect(equal(file.values().get(key), value), text, file, ruby);
          } else {
            String why = file.refused().get(key);
            expect(why != null && (value.isEmpty() || why.matches(KNOWN_LIMITS)), text, file, ruby);
          }
        });
  }

  private static boolean equal(Object ours, JsonNode listed) {
    return !listed.isEmpty() && Values.text(ours).equals(Values.text(Values.of(listed.get(0))));
  }

  private void written(Object value, String file, JsonNode ruby) {
    Object again = DataFile.of(file.getBytes(UTF_8), file, Backend.YAML).values().get("k");
    expect(
        equal(value, ruby.path("k")) && equal(again, ruby.path("k")),
        file,
        Values.text(value),
        ruby);
  }

  private void found(String glob, JsonNode ruby, String puppet) {
    List<String> ours = Globs.paths(glob, TREE);
    List<String> rubys =
        ruby.valueStream().map(it -> it.asText().replace(dir + "/data/", "")).toList();
    // Puppet Server 7 takes them in the file system's order.
    boolean same =
        puppet.equals("7") ? Set.copyOf(ours).equals(Set.copyOf(rubys)) : ours.equals(rubys);
    expect(same, glob, ours, Values.json(rubys));
  }

  @Test
  void aFileThatWouldFillTheHeapOrTheStackIsRefused() {
    String laughs =
        IntStream.range(0, 60)
            .mapToObj(n -> "a%d: &a%<d [*a%d, *a%<d]\n".formatted(n + 1, n))
            .collect(Collectors.joining("", "a0: &a0 x\n", ""));

    assertThat(DataFile.of(laughs.getBytes(UTF_8), "f", Backend.YAML).refused().get("a60"))
        .contains("too large");
    assertThatThrownBy(() -> DataFile.of("[".repeat(100_000).getBytes(UTF_8), "f", Backend.YAML))
        .hasMessageContaining("nested more than");
  }
}
