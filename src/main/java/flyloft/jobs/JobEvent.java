package flyloft.jobs;

import java.time.Instant;

/**
 * A piece of a node's output, or its run's move to another state.
 *
 * @param kind stdout, stderr, or that state
 */
public record JobEvent(long number, String node, Instant at, String kind, String text) {
  public boolean carriesOutput() {
    return kind.equals("stdout") || kind.equals("stderr");
  }
}
