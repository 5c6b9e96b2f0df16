package flyloft.catalog;

import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Scratch.shown;
import static flyloft.catalog.Scratch.withoutPerRequestFields;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Small programs with a known right answer, from probes.txt, compiled by a real server. */
abstract class TracerProbes extends DataBackendProbes {
  /** Uncacheable on the first compile, and on a later one, when Puppet has kept what it loaded. */
  @TestFactory
  Stream<DynamicTest> impure() {
    return probes(
        "impure",
        scratch -> {
          for (int compile = 0; compile < 2; compile++) {
            assertThat(scratch.ask().orThrow().cacheVerdict())
                .matches("uncacheable; reason=(ruby|clock|file): .+ at .+:\\d+");
          }
        });
  }

  /** Depends on the facts that it shows, and on no other. */
  @TestFactory
  Stream<DynamicTest> precise() {
    return probes(
        "precise",
        scratch -> {
          ObjectNode original = scratch.facts.deepCopy();
          String before = shown(scratch.ask());
          changeWhatNoProbeShows(scratch, 2);
          scratch.assertHit(before);
          String after = assertSeesAChange(scratch, before);
          changeWhatNoProbeShows(scratch, 3);
          scratch.assertHit(after);
          assertSeesItUndone(scratch, original, before);
        });
  }

  /** May depend on every fact, but is never stale. */
  @TestFactory
  Stream<DynamicTest> sound() {
    return probes(
        "sound",
        scratch -> {
          ObjectNode original = scratch.facts.deepCopy();
          String before = shown(scratch.ask());
          scratch.assertHit(before);
          assertSeesAChange(scratch, before);
          assertSeesItUndone(scratch, original, before);
        });
  }

  /** Follows a file outside the environment as it comes, changes and goes. */
  @TestFactory
  Stream<DynamicTest> file() {
    return probes(
        "file",
        scratch -> {
          String absent = shown(scratch.ask());
          scratch.assertHit(absent);
          for (String content : List.of("[1]", "[22]")) {
            Path file = sandbox().writeCode("..", scratch.environment + ".json", content);
            String fresh = shown(scratch.askPuppet());
            assertThat(fresh).isNotEqualTo(absent);
            scratch.assertMissThenHit("file", fresh);
            assertThat(file.toFile().delete()).isTrue();
            assertThat(shown(scratch.ask())).isEqualTo(absent);
          }
        });
  }

  @Test
  void aVerdictNamesTheLineOfRubyAndTheLineThatCalledIt() {
    Scratch scratch = new Scratch(sandbox(), "\n\ninclude m");
    scratch.write("modules/m/manifests/init.pp", "class m {\n  notice(template('m/t.erb'))\n}");
    scratch.write("modules/m/templates/t.erb", "a\n<% if true -%>\nb\n<%= Time.now %><% end %>");

    assertThat(scratch.ask().cacheVerdict())
        .isEqualTo(
            "uncacheable; reason=ruby: template m/t.erb uses now at modules/m/templates/t.erb:4,"
                + " called at modules/m/manifests/init.pp:2");
  }

  @Test
  void aVerdictDoesNotShowAValueThatWasTestedAsAPath() {
    Scratch scratch = install(sandbox(), "function", "File.exist?('a key or its path')");

    assertThat(scratch.ask().cacheVerdict())
        .startsWith("uncacheable; reason=file:")
        .doesNotContain("a key");
  }

  private static void changeWhatNoProbeShows(Scratch scratch, int value) {
    scratch.facts.put("uptime_seconds", value).withObject("a").put("other", value);
    scratch.facts.withObject("h").put("n", value);
    if (scratch.facts.has("gone")) {
      scratch.facts.withObject("gone").put("n", value);
    }
  }

  private static String assertSeesAChange(Scratch scratch, String before) {
    scratch.facts.put("flat", "two").put("added", "two").put("odd-name", "two").remove("gone");
    scratch.facts.put("more", "two").withObject("a").put("b", "two");
    scratch.facts.withObject("h").put("added", "two");

    Reply changed = scratch.ask();

    assertThat(changed.cacheVerdict()).isEqualTo("miss; reason=facts");
    assertThat(shown(changed)).isNotEqualTo(before);
    assertThat(withoutPerRequestFields(changed))
        .isEqualTo(withoutPerRequestFields(scratch.askPuppet()));
    return shown(changed);
  }

  // This tries the second trace, which was taken when Puppet had everything loaded.
  private static void assertSeesItUndone(Scratch scratch, ObjectNode original, String before) {
    scratch.facts.removeAll().setAll(original);
    assertThat(shown(scratch.ask())).isEqualTo(before);
  }

  private Stream<DynamicTest> probes(String verdict, Consumer<Scratch> check) {
    List<String> lines;
    try {
      lines = Files.readAllLines(Path.of("test/resources/flyloft/catalog/probes.txt"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Sandbox sandbox = sandbox();
    return lines.stream()
        .map(line -> line.split(" +", 3))
        .filter(probe -> probe[0].equals(verdict))
        .map(
            probe ->
                DynamicTest.dynamicTest(
                    probe[1] + " " + probe[2],
                    () -> {
                      try {
                        check.accept(install(sandbox, probe[1], probe[2]));
                      } catch (AssertionError | RuntimeException e) {
                        throw new AssertionError(probe[2] + ": " + e.getMessage(), e);
                      }
                    }));
  }

  private static Scratch install(Sandbox sandbox, String kind, String source) {
    Scratch scratch = new Scratch(sandbox, "");
    Path outside = sandbox.production().getParent().resolveSibling(scratch.environment + ".json");
    String code = source.replace("FILE", outside.toString());
    String manifest =
        switch (kind) {
          case "manifest" -> code.replaceAll("SHOW\\((.*)\\)", show("$1"));
          case "puppet" -> show(code);
          case "erb" -> show("template('probe/probe.erb')");
          default -> show("probe()");
        };
    scratch.write("manifests/site.pp", manifest);
    scratch.write("environment.conf", "environment_timeout = 5s");
    // Ruby before " ;; " stands at the top of the file, or for a library is the library.
    String[] parts = (code.contains(" ;; ") ? code : " ;; " + code).split(" ;; ", 2);
    String top =
        kind.equals("library") ? "require_relative '../../" + scratch.environment + "'" : parts[0];
    String lib = "modules/probe/lib/";
    if (kind.equals("library")) {
      scratch.write(lib + scratch.environment + ".rb", parts[0]);
    }
    if (kind.equals("legacy")) {
      scratch.write(
          lib + "puppet/parser/functions/probe.rb",
          "%s\nPuppet::Parser::Functions.newfunction(:probe, type: :rvalue) { |_| (%s).to_s }\n"
              .formatted(top, parts[1]));
    } else if (kind.matches("function|library")) {
      scratch.write(
          lib + "puppet/functions/probe.rb",
          "%s\nPuppet::Functions.create_function(:probe) do\n def probe\n (%s).to_s\n end\nend\n"
              .formatted(top, parts[1]));
    }
    scratch.write("modules/probe/templates/probe.erb", "<%= " + code + " %>");
    scratch.write(
        "hiera.yaml", "{version: 5, hierarchy: [{name: a, paths: ['%{facts.a.b}.yaml', c.yaml]}]}");
    scratch.write("data/c.yaml", "{flat: '%{facts.flat}', legacy: '%{a.b}', level: common}");
    scratch.write("data/one.yaml", "level: one");
    scratch.facts.put("flat", "one").put("odd-name", "one").putObject("a").put("b", "one");
    scratch.facts.putObject("h").put("n", 1);
    scratch.facts.putObject("gone").put("n", 1);
    return scratch;
  }
}
