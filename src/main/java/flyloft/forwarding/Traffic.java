package flyloft.forwarding;

import java.util.regex.Pattern;

/**
 * One use of the queue.
 *
 * @param name for threads and scheduled work
 * @param keys matches its destinations' keys, and captures what the metrics call them
 */
public record Traffic(String name, Pattern keys, String label, Metric outcomes, Metric waiting) {
  /** A metric's name and meaning. */
  public record Metric(String name, String help) {}

  boolean owns(String key) {
    return keys.matcher(key).matches();
  }

  String labelOf(String key) {
    return keys.matcher(key).replaceFirst("$1");
  }
}
