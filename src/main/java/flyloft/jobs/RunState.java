package flyloft.jobs;

import java.util.Locale;

/** Where a job stands on one node. */
public enum RunState {
  WAITING,
  RUNNING,
  SUCCEEDED,
  FAILED,
  TIMEOUT,
  /** The node does not allow it. */
  REFUSED,
  /** It was handed out, and nobody knows how it ended. */
  LOST,
  CANCELLED,
  /** Too many others had failed. */
  SKIPPED,
  /** The node did not come by the deadline. */
  OFFLINE;

  static RunState of(String word) {
    return valueOf(word.toUpperCase(Locale.ROOT));
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether it counts towards a job's {@code max_failures}. */
  boolean isFailure() {
    return this == FAILED || this == TIMEOUT || this == REFUSED || this == LOST;
  }
}
