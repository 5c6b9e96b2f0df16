package flyloft.catalog;

import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Scratch.shown;
import static flyloft.catalog.Scratch.withoutPerRequestFields;
import static org.assertj.core.api.Assertions.assertThat;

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
import org.junit.jupiter.api.TestFactory;

/** Small programs with a known right answer, from probes.txt, compiled by a real server. */
abstract class TracerProbes {
  abstract Sandbox sandbox();

  /** Uncacheable on the first compile, and on a later one, when Puppet has kept what it loaded. */
  @TestFactory
  Stream<DynamicTest> impure() {
    return probes(
        "impure",
        scratch -> {
          for (int compile = 0; compile < 2; compile++) {
            assertThat(scratch.ask().orThrow().cacheVerdict())
                .matches("uncacheable; reason=(ruby|clock|file): .+");
          }
        });
  }

  /** Depends on the facts that it shows, and on no other. */
  @TestFactory
  Stream<DynamicTest> precise() {
    return probes(
        "precise",
        scratch -> {
          String before = shown(scratch.ask());
          scratch.facts.put("uptime_seconds", 1).withObject("a").put("other", 1);
          scratch.assertHit(before);
          assertSeesAChange(scratch, before);
        });
  }

  /** May depend on every fact, but is never stale. */
  @TestFactory
  Stream<DynamicTest> sound() {
    return probes("sound", scratch -> assertSeesAChange(scratch, shown(scratch.ask())));
  }

  private static void assertSeesAChange(Scratch scratch, String before) {
    scratch.assertHit(before);
    scratch.facts.put("flat", "two").put("added", "two").put("odd-name", "two");
    scratch.facts.withObject("a").put("b", "two");

    Reply changed = scratch.ask();

    assertThat(changed.cacheVerdict()).isEqualTo("miss; reason=facts");
    assertThat(shown(changed)).isNotEqualTo(before);
    assertThat(withoutPerRequestFields(changed))
        .isEqualTo(withoutPerRequestFields(scratch.askPuppet()));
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

  private static Scratch install(Sandbox sandbox, String kind, String code) {
    String manifest =
        switch (kind) {
          case "manifest" -> code;
          case "puppet" -> show(code);
          case "erb" -> show("template('probe/probe.erb')");
          default -> show("probe()");
        };
    Scratch scratch = new Scratch(sandbox, manifest);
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
    return scratch;
  }
}
