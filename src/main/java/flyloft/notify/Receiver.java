package flyloft.notify;

import flyloft.config.Settings;
import flyloft.forwarding.QueueStore;
import java.time.Duration;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * One receiver's settings.
 *
 * @param topics either reports or events
 */
record Receiver(
    String name, Set<Topic> topics, Format format, RunFilter filter, Target target, Limits limits) {
  enum Format {
    YAML,
    JSON
  }

  /** How much may wait for it. */
  record Limits(int count, long bytes, Duration age) {
    static Limits from(Settings settings, UnaryOperator<String> path) {
      return new Limits(
          settings.number(path.apply("max-waiting"), 1, Integer.MAX_VALUE),
          settings.bytes(path.apply("max-size"), Long.MAX_VALUE),
          settings.duration(path.apply("max-age")));
    }
  }

  static String key(String name) {
    return QueueStore.RECEIVER + name;
  }

  String key() {
    return key(name);
  }
}
