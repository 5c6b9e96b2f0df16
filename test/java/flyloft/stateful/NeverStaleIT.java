package flyloft.stateful;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.catalog.CachedRows;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random changes on two real servers. FLYLOFT_STEPS and FLYLOFT_SEED give another walk. */
@Tag("full")
@TestMethodOrder(MethodOrderer.MethodName.class)
class NeverStaleIT {
  private static final int USUAL_STEPS = 600;
  private static final int STEPS = Integer.parseInt(setting("FLYLOFT_STEPS", "" + USUAL_STEPS));
  private static final long SEED = Long.parseLong(setting("FLYLOFT_SEED", "1"));
  private static Servers servers;

  private static String setting(String name, String otherwise) {
    return System.getenv().getOrDefault(name, otherwise);
  }

  @BeforeAll
  static void start() {
    servers = new Servers();
  }

  @AfterAll
  static void hangUp() {
    servers.close();
  }

  @Test
  void everyAnswerEqualsAFreshCompile() throws IOException {
    try (Walk walk = new Walk(servers, SEED)) {
      Instant start = Instant.now();
      for (int step = 1; step <= STEPS; step++) {
        walk.step();
        if (step % 200 == 0) {
          long seconds = Duration.between(start, Instant.now()).toSeconds();
          System.out.printf("Seed %d, step %d, %d s: %s%n", SEED, step, seconds, walk.tally);
        }
        if (step == USUAL_STEPS || step == STEPS) {
          assertHealthy(walk.tally);
        }
      }
    }
  }

  private static void assertHealthy(Tally tally) {
    assertThat(tally.shareOf("hit")).isGreaterThan(0.4);
    assertThat(tally.shareOfHitsAfterADeploy()).isGreaterThan(0.2);
    assertThat(tally.hitsOfTheOtherServer()).isPositive();
    assertThat(tally.shareOf("uncacheable failed")).isLessThan(0.15);
  }

  static Stream<Kind> kinds() {
    return Stream.of(Kind.values()).filter(Kind::matters);
  }

  /** The servers have no such switch: the test edits what they stored, with their key. */
  @ParameterizedTest
  @MethodSource("kinds")
  void itFailsWithoutTheDependenciesOn(Kind kind) throws IOException {
    try (CachedRows rows = new CachedRows(servers.sandbox);
        Walk walk = new Walk(servers, SEED)) {
      walk.favour(kind);
      rows.clear();
      walk.afterEachMiss(() -> rows.editInputs(kind::removeFrom));

      assertThatThrownBy(
              () -> {
                while (walk.steps() < USUAL_STEPS) {
                  walk.step();
                }
              })
          .isInstanceOf(Walk.Stale.class);
      System.out.printf("Without %s: stale after %d steps%n", kind, walk.steps());
    }
  }
}
