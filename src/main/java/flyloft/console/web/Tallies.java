package flyloft.console.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import flyloft.access.Caller;
import flyloft.access.Grant;
import flyloft.access.Token;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Answers for which the API reads every node. In a large fleet they are kept for a moment, and
 * shared only by callers with the very same grants.
 */
public final class Tallies {
  private static final Duration KEPT = Duration.ofSeconds(15);
  private static final int LARGE_FLEET = 1000;
  private static final long MOST_CHARACTERS = 8 << 20;

  private record Question(List<Grant> grants, Optional<List<String>> tokenScope, Url endpoint) {}

  private final LongSupplier fleetSize;
  private final Cache<Question, JsonNode> kept =
      Caffeine.newBuilder()
          .expireAfterWrite(KEPT)
          .maximumWeight(MOST_CHARACTERS)
          .weigher((Question question, JsonNode answer) -> answer.toString().length())
          .build();

  public Tallies(LongSupplier fleetSize) {
    this.fleetSize = fleetSize;
  }

  /** After a change, so that whoever made it sees it. */
  public void forget() {
    kept.invalidateAll();
  }

  JsonNode get(Caller caller, Url endpoint, Supplier<JsonNode> call) {
    Question question =
        new Question(
            caller.grants(), Optional.ofNullable(caller.token()).map(Token::permissions), endpoint);
    JsonNode answer = kept.getIfPresent(question);
    if (answer == null) {
      answer = call.get();
      if (fleetSize.getAsLong() >= LARGE_FLEET) {
        kept.put(question, answer);
      }
    }
    return answer;
  }
}
