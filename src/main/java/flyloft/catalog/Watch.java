package flyloft.catalog;

import flyloft.classify.Classifier;
import flyloft.hiera.Snapshots;
import flyloft.inventory.Exports;
import java.util.List;

/**
 * How pre-warming notices that an input may have changed, and what it needs to make sure.
 *
 * @param topics {@link #CODE} or those of the versions; none if only a request shows a change
 */
record Watch(List<String> topics, Needs needs) {
  /** The environment's files. It also stands for what can only change with a restart. */
  static final String CODE = "code";

  enum Needs {
    /** The input says all, so any world will do. */
    NOTHING,
    /** The node's own facts and certificate. */
    THE_NODE
  }

  private static final Watch NONE = new Watch(List.of(), Needs.NOTHING);

  static boolean isWatched(String topic) {
    return List.of(CODE, Snapshots.TOPIC).contains(topic)
        || Classifier.TOPICS.contains(topic)
        || topic.startsWith(Exports.topic(""));
  }

  static Watch of(Input input) {
    for (Input.Type type : Input.Type.values()) {
      if (type.label.equals(input.type())) {
        return of(type, input);
      }
    }
    return NONE;
  }

  private static Watch of(Input.Type type, Input input) {
    return switch (type) {
      case RUNTIME, CODE, CODE_METADATA -> new Watch(List.of(CODE), Needs.NOTHING);
      case EXPORTS ->
          new Watch(
              input.keys().stream().map(key -> Exports.topic(key.get(0))).distinct().toList(),
              Needs.NOTHING);
      case HIERA -> new Watch(List.of(Snapshots.TOPIC), Needs.NOTHING);
      case CLASSIFIER -> new Watch(Classifier.TOPICS, Needs.THE_NODE);
      default -> NONE;
    };
  }
}
