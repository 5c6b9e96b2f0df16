package flyloft.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A job, as far as its reader may see its nodes.
 *
 * @param values its parameters and variables, redacted
 * @param runs how many are in each state
 */
public record Job(
    long id,
    String definition,
    State state,
    Map<String, Long> runs,
    JsonNode values,
    String startedBy,
    @Nullable String schedule,
    Instant startedAt,
    @Nullable Instant endedAt) {

  Job showing(JsonNode otherValues, String by) {
    return new Job(id, definition, state, runs, otherValues, by, schedule, startedAt, endedAt);
  }

  /** It has succeeded if every run has. */
  public enum State {
    RUNNING,
    SUCCEEDED,
    FAILED,
    CANCELLED;

    static State of(Set<String> runs) {
      if (runs.contains(RunState.WAITING.word()) || runs.contains(RunState.RUNNING.word())) {
        return RUNNING;
      }
      if (runs.contains(RunState.CANCELLED.word())) {
        return CANCELLED;
      }
      return runs.equals(Set.of(RunState.SUCCEEDED.word())) ? SUCCEEDED : FAILED;
    }
  }
}
