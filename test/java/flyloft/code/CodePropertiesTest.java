package flyloft.code;

import static flyloft.code.CodeDir.PRODUCTION;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.puppet.PuppetSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class CodePropertiesTest {
  private static final List<String> PLACES =
      List.of(
          PRODUCTION + "a",
          PRODUCTION + "a/b",
          PRODUCTION + "modules",
          PRODUCTION + "modules/m",
          "code/modules",
          "code/modules/m/x",
          "out",
          "out/b",
          "far/out",
          "code/environments");

  record Change(int kind, String place, String other) {
    void make(CodeDir disk) {
      switch (kind) {
        case 0 -> disk.write(place, other);
        case 1 -> disk.directory(place);
        case 2 -> disk.link(place, disk.path(other).toString());
        case 3 -> disk.move(place, other);
        default -> disk.delete(place);
      }
    }
  }

  @Property(seed = "1", tries = 100)
  void aWatchedEnvironmentEqualsAFreshScan(@ForAll("changes") List<Change> changes)
      throws IOException {
    CodeDir disk = new CodeDir(Files.createTempDirectory("flyloft-code-"));
    disk.directory(PRODUCTION);
    PuppetSettings puppet = disk.settings(CodeDir.PUPPET_7);
    try (Environments watching = new Environments(puppet)) {
      for (Change change : changes) {
        try {
          change.make(disk);
        } catch (UncheckedIOException impossibleHere) {
          Files.deleteIfExists(disk.path("new-link"));
        }
        try (Environments fresh = new Environments(puppet)) {
          assertThat(digest(watching)).isPresent().isEqualTo(digest(fresh));
        }
      }
    } finally {
      disk.delete("");
    }
  }

  @Property(seed = "1", tries = 3000)
  void anyEnvironmentConfIsRefusedOrQuoted(@ForAll("confs") String text) {
    try {
      EnvironmentConf.parse(text.getBytes(UTF_8))
          .settings()
          .forEach((name, value) -> assertThat(text).contains(name, value));
    } catch (NotUnderstood refused) {
      assertThat(refused).hasMessageMatching("line \\d+ of environment.conf .*");
    }
  }

  @Property(seed = "1", tries = 3000)
  void wildcardsAgreeWithJavasGlobs(
      @ForAll("patterns") String pattern, @ForAll("names") String name) {
    boolean java =
        FileSystems.getDefault().getPathMatcher("glob:" + pattern).matches(Path.of(name));
    boolean hidden = name.startsWith(".") && !pattern.startsWith(".");

    assertThat(Wildcard.isPlain(pattern)).isTrue();
    assertThat(new Wildcard(pattern).test(name) != Wildcard.Verdict.NO).isEqualTo(java && !hidden);
  }

  private static Optional<String> digest(Environments environments) {
    return environments.snapshot("production").flatMap(CodeSnapshot::digest);
  }

  @Provide
  Arbitrary<List<Change>> changes() {
    return Combinators.combine(
            Arbitraries.of(0, 1, 2, 3, 4), Arbitraries.of(PLACES), Arbitraries.of(PLACES))
        .as(Change::new)
        .list()
        .ofMinSize(5)
        .ofMaxSize(15);
  }

  @Provide
  Arbitrary<String> confs() {
    return joined(
        10,
        "modulepath = ",
        "manifest=",
        "[main]",
        "[x]",
        "\n",
        "\n",
        "\r",
        " ",
        "#",
        "\"",
        "'",
        "{",
        "$",
        "a:b",
        "é",
        "\0");
  }

  @Provide
  Arbitrary<String> patterns() {
    return joined(5, "a", "b", ".", "*", "*", "?", "[a-b]", "[!a]", "é", "\\*");
  }

  @Provide
  Arbitrary<String> names() {
    return joined(5, "a", "b", ".", "é", "*");
  }

  private static Arbitrary<String> joined(int most, String... pieces) {
    return Arbitraries.of(pieces)
        .list()
        .ofMinSize(1)
        .ofMaxSize(most)
        .map(list -> String.join("", list));
  }
}
