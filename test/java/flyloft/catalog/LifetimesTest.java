package flyloft.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.config.Settings;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LifetimesTest {
  private static Lifetimes parse(String block) {
    return Lifetimes.from(Settings.parse("catalog-cache { " + block + " }"));
  }

  @Test
  void jitterSpreadsThemAndNeverPassesTheTtl() {
    Lifetimes lifetimes = parse("ttl: 100s, ttl-jitter: 20");

    LongSummaryStatistics drawn =
        LongStream.range(0, 2000).map(n -> lifetimes.drawMillis("production")).summaryStatistics();

    assertThat(drawn.getMin()).isBetween(80_000L, 82_000L);
    assertThat(drawn.getMax()).isBetween(98_000L, 100_000L);
  }

  @Test
  void anEnvironmentMayHaveItsOwn() {
    Lifetimes lifetimes = parse("ttl: 2s, ttl-jitter: 0, environment-ttl { staging: 1s, 7: 3s }");

    assertThat(lifetimes.drawMillis("staging")).isEqualTo(1000);
    assertThat(lifetimes.drawMillis("7")).isEqualTo(3000);
    assertThat(lifetimes.drawMillis("production")).isEqualTo(2000);
  }

  @ParameterizedTest
  @CsvSource({
    "environment-ttl { staging: 60 }, environment-ttl.staging",
    "environment-ttl { a-b: 1h }, 'a-b'",
    "environment-ttl: 1h, environment-ttl",
    "ttl-jitter: 100, ttl-jitter"
  })
  void aMistakeIsNamed(String block, String named) {
    assertThatThrownBy(() -> parse(block)).hasMessageContaining(named);
  }
}
