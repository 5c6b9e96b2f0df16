package flyloft.manifests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import flyloft.config.Settings;
import flyloft.http.Json;
import flyloft.manifests.PuppetClass.Parameter;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestsTest {
  private static final String AWKWARD =
      """
      # class commented {}
      class web (
        Web::Port $port = 80, /* $hidden, */
        Optional[Pattern[/\\A[)"']\\/\\z/]] $odd = "a ${join(['}', "b"], ',')} )",
        $text = @("END"/L),
          class inside_heredoc { ' (
          | END
        $sum = [1].reduce |$a, $b| { $a / 2 + $b / 2 },
        Web::Tree $tree,
      ) inherits web::params {
        class { 'declared': }
        $said = 'class quoted {}'
        class inner($x) {}
      }
      class web::after {}
      """;

  private Settings settings;
  private TestCode code;

  @BeforeEach
  void writeCode(@TempDir Path dir) {
    settings = Settings.parse("data-dir: \"" + dir + "\"");
    code =
        new TestCode(settings)
            .write("production/modules/web/types/port.pp", "type Web::Port = Web::Low")
            .write("production/modules/web/types/low.pp", "type Web::Low = Integer[0x1, 1023]\n")
            .write("production/modules/web/types/tree.pp", "type Web::Tree = Array[Web::Tree]");
  }

  private EnvironmentClasses production() {
    return new Manifests(settings).environment("production").orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({"false", "true"})
  void onlyRealHeadingsCountAndAliasesAreResolved(boolean savedOnWindows) {
    code.write(
        "production/modules/web/manifests/init.pp",
        savedOnWindows ? "\uFEFF" + AWKWARD.replace("\n", "\r\n") : AWKWARD);

    assertThat(production().all())
        .extracting(PuppetClass::name)
        .containsExactly("web", "web::after", "web::inner");
    assertThat(production().find("::Web").orElseThrow().parameters())
        .extracting(each -> each.type() + " " + each.name())
        .containsExactly(
            "Integer[1, 1023] port",
            "Optional[Pattern[/\\A[)\"']\\/\\z/]] odd",
            "Any text",
            "Any sum",
            "Array[Web::Tree] tree");
    assertThat(production().parameterFor("web::port").map(Parameter::defaultSource)).hasValue("80");
    assertThat(production().parameterFor("web::nothing")).isEmpty();
    assertThat(new Manifests(settings).environment("other")).isEmpty();
  }

  @Test
  void aBrokenManifestIsNamedAndHidesNoOtherClass() {
    code.write("production/modules/web/manifests/bad.pp", "class web::bad ($a = 'open) {}")
        .write("production/manifests/more/site.pp", "class main_class {}");

    assertThatThrownBy(() -> production().find("web::bad"))
        .hasMessageContaining("bad.pp: a string is not closed");
    assertThat(production().all()).extracting(PuppetClass::name).containsExactly("main_class");
    assertThat(production().find("web::../../x")).isEmpty();
  }

  @Test
  void anyTextIsReadOrRefused() {
    Random random = new Random(6);
    for (int round = 0; round < 2000; round++) {
      StringBuilder text = new StringBuilder(AWKWARD);
      for (int edit = 0; edit < 3; edit++) {
        int at = random.nextInt(text.length());
        text.replace(at, at + random.nextInt(9), "" + AWKWARD.charAt(random.nextInt(300)));
      }
      Throwable thrown = catchThrowable(() -> new Headings(text.toString()));
      assertThat(thrown == null || thrown instanceof Unreadable).as("%s %s", thrown, text).isTrue();
    }
    assertThatThrownBy(() -> new Headings("\"${".repeat(50_000))).isInstanceOf(Unreadable.class);
    assertThat(PuppetType.parse("Array[".repeat(50_000))).isEqualTo(PuppetType.ANY);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Integer[1, default]                      | 7              | 0
          Float                                    | 1.0            | 1
          Optional[String[1]]                      | null           | ""
          Enum[a, 'b']                             | "b"            | "B"
          Pattern[/^a+$/]                          | "aa"           | "ab"
          Variant[Boolean, Array[Integer, 1]]      | [1]            | []
          Hash[String, Integer]                    | {"a": 1}       | {"a": "1"}
          Tuple[String, Integer]                   | ["a", 1]       | ["a"]
          Struct[{a => Integer, Optional[b] => Any}] | {"a": 1}     | {"a": 1, "c": 2}
          Sensitive[String] | {"__ptype": "Sensitive", "__pvalue": "x"} | "x"
          """)
  void valuesAreTriedOnTypes(String type, String good, String bad) {
    assertThat(PuppetType.parse(type).mayAccept(Json.read(good.getBytes(UTF_8)))).isTrue();
    assertThat(PuppetType.parse(type).mayAccept(Json.read(bad.getBytes(UTF_8)))).isFalse();
  }
}
