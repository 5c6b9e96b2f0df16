package flyloft.console.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import flyloft.access.Caller;
import flyloft.access.Token;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Answers for which the API reads every node. In a large fleet they are kept for a moment, and
 * shared only by callers with the very same grants.
 */
public final class Tallies {
  private static final Duration KEPT = Duration.ofSeconds(15);

  private static final int LARGE_FLEET = 1000;
  private static final long MOST_CHARACTERS = 8 << 20;
  private static final Url COUNTS = Url.of("/node-counts");

  private record Question(List<?> grants, Optional<?> tokenScope, Url endpoint) {}

  private final Cache<Question, JsonNode> kept =
      Caffeine.newBuilder()
          .expireAfterWrite(KEPT)
          .maximumWeight(MOST_CHARACTERS)
          .weigher((Question question, JsonNode answer) -> answer.toString().length())
          .build();

  JsonNode get(Visit visit, Url endpoint) {
    JsonNode counts = counts(visit);
    if (endpoint.equals(COUNTS)) {
      return counts;
    }
    return isLarge(counts) ? keep(visit, endpoint, answer -> true) : visit.api().get(endpoint);
  }

  private JsonNode counts(Visit visit) {
    return keep(visit, COUNTS, Tallies::isLarge);
  }

  private static boolean isLarge(JsonNode counts) {
    return counts.path("total").asLong() >= LARGE_FLEET;
  }

  private JsonNode keep(Visit visit, Url endpoint, Predicate<JsonNode> worthKeeping) {
    Caller caller = visit.caller();
    Question question =
        new Question(
            caller.grants(), Optional.ofNullable(caller.token()).map(Token::permissions), endpoint);
    JsonNode answer = kept.getIfPresent(question);
    if (answer == null) {
      answer = visit.api().get(endpoint);
      if (worthKeeping.test(answer)) {
        kept.put(question, answer);
      }
    }
    return answer;
  }
}
