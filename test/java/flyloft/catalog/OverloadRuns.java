package flyloft.catalog;

import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Upkeep.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A herd of misses on a real server. */
abstract class OverloadRuns {
  private static final int MAX_WAITING = 64;
  private static final int TOO_MANY = 10;

  abstract Sandbox sandbox();

  /** What an agent prints after it has slept. */
  abstract String afterSleeping();

  private static <T> CompletableFuture<T> inThread(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }

  @Test
  void whileTheJRubyIsBusyHitsAreServedAndAHerdIsToldToWait() {
    Sandbox sandbox = sandbox();
    Upkeep upkeep = new Upkeep(sandbox);
    Scratch node = new Scratch(sandbox, "herd.example.test", show("$facts['colour']"));
    node.facts.put("colour", "red");
    node.assertMissThenHit("new", "red");
    var hit = node.call();
    node.facts.put("colour", "blue");
    var miss = node.call();
    var caller = sandbox.node(node.node);
    long refused = upkeep.count("catalog_refused");
    List<CompletableFuture<Reply>> herd;
    CompletableFuture<Outcome> agent;

    try (BusyJRuby busy = new BusyJRuby(sandbox)) {
      herd =
          Stream.generate(() -> inThread(() -> caller.send(miss)))
              .limit(MAX_WAITING + TOO_MANY)
              .toList();
      patiently().until(() -> herd.stream().filter(CompletableFuture::isDone).count() == TOO_MANY);
      assertThat(herd.stream().filter(CompletableFuture::isDone).map(CompletableFuture::join))
          .allSatisfy(reply -> assertThat(reply.status()).isEqualTo(503))
          .allSatisfy(reply -> assertThat(reply.header("Retry-After")).isIn("1", "2"));

      assertThat(caller.send(hit).cacheVerdict()).isEqualTo("hit");

      agent =
          inThread(() -> sandbox.agent("patient.example.test", "--environment", node.environment));
      patiently().until(() -> upkeep.count("catalog_refused") > refused + TOO_MANY);
    }

    assertThat(herd.stream().map(CompletableFuture::join).map(Reply::cacheVerdict))
        .containsOnlyOnce("miss; reason=facts")
        .filteredOn("hit"::equals)
        .hasSize(MAX_WAITING - 1);
    assertThat(agent.join().output())
        .containsSubsequence("seconds before retrying", afterSleeping());
  }
}
