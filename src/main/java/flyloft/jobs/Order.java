package flyloft.jobs;

import static flyloft.jobs.JobParameter.require;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Caller;
import flyloft.query.NodeScope;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What someone asks for: a definition, its values, the nodes and the pace.
 *
 * @param set more values, each as NAME=VALUE
 */
public record Order(
    String definition,
    Map<String, JsonNode> parameters,
    Map<String, JsonNode> variables,
    List<String> set,
    Targets targets,
    Pace pace) {
  static final int MOST_NODES = 100_000;

  /** The nodes that meet all that is given. */
  public record Targets(
      @Nullable List<String> nodes,
      @Nullable String group,
      @Nullable JsonNode rule,
      @Nullable JsonNode query) {}

  /** Times are in seconds. What is null comes from the settings, or sets no limit. */
  public record Pace(
      @Nullable Integer concurrency,
      @Nullable Integer batchSize,
      long batchPause,
      @Nullable Integer maxFailures,
      @Nullable Long deadline) {
    public Pace {
      require(concurrency == null || concurrency > 0, "concurrency", "must be at least 1");
      require(batchSize == null || batchSize > 0, "batch_size", "must be at least 1");
      require(maxFailures == null || maxFailures > 0, "max_failures", "must be at least 1");
      require(batchPause == 0 || batchSize != null, "batch_pause", "needs a batch_size");
      long month = Duration.ofDays(31).toSeconds();
      require(batchPause <= month, "batch_pause", "may be 31d at most");
      require(deadline == null || deadline <= month, "deadline", "may be 31d at most");
    }
  }

  /** Turns targets into nodes, by what the caller may read. */
  public interface Finder {
    NodeScope find(Caller caller, Targets targets);
  }
}
