package flyloft.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeclarationsTest {
  private static final List<List<String>> RAN =
      List.of(List.of("function", "a"), List.of("template", "m/b.erb"));

  @Test
  void theShortestTimeBoundsACatalogsLife() {
    Findings findings =
        new Findings(
            of(
                "{function: \"::a\", pure: true}, {template: \"m/b.erb\", good-for: 1h},"
                    + "{encryptor: gpg, good-for: 5m}, {function: unused, good-for: 1s}"));

    assertThat(findings.runs("function", "other")).isFalse();
    assertThat(findings.runs("function", "a")).isTrue();
    assertThat(lifeOf(findings)).isGreaterThan(Duration.ofDays(36_500));
    assertThat(findings.runs("encryptor", "GPG")).isTrue();
    assertThat(findings.runs("template", "m/b.erb")).isTrue();
    assertThat(lifeOf(findings)).isBetween(Duration.ofMinutes(4), Duration.ofMinutes(5));
  }

  @Test
  void onlyTheDeclarationsOfWhatRanCount() {
    assertThat(of("{function: unused, pure: true}").digest(RAN)).isEqualTo(of("").digest(RAN));
    assertThat(
            List.of(
                of("").digest(RAN),
                of("{function: a, pure: true}").digest(RAN),
                of("{function: a, good-for: 1h}").digest(RAN),
                of("{function: a, good-for: 2h}").digest(RAN),
                of("{template: \"m/b.erb\", good-for: 1h}").digest(RAN)))
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a                                                    | a list of entries
          {pure: true}                                         | one of function, template
          {function: a, template: "m/b", pure: true}           | one of function, template
          {function: "a()", pure: true}                        | is not the name of a function
          {template: "b.erb", pure: true}                      | is not the name of a template
          {function: a}                                        | either pure: true or good-for
          {function: a, pure: false}                           | either pure: true or good-for
          {function: a, pure: true, good-for: 1h}              | either pure: true or good-for
          {function: a, good_for: 1h}                          | either pure: true or good-for
          {function: a, good-for: 60}                          | with a unit
          {function: a, good-for: 0s}                          | positive
          {function: a, pure: true}, {function: a, pure: true} | a is declared twice
          """)
  void aMistakeStopsTheStartAndIsNamed(String entries, String complaint) {
    assertThatThrownBy(() -> of(entries))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll("catalog-cache.declarations", complaint);
  }

  private static Duration lifeOf(Findings findings) {
    return Duration.ofMillis(findings.goodUntil() - System.currentTimeMillis());
  }

  private static Declarations of(String entries) {
    return Declarations.from(Settings.parse("catalog-cache.declarations: [" + entries + "]"));
  }
}
