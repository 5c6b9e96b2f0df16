package flyloft.catalog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a compile read, as people know it. Marks can stand for secrets, so these are only
 * stored sealed.
 *
 * @param type the label of an {@link Input.Type}
 * @param name such as {@code os.family} or a file; empty where the type says it all
 * @param mark differs when what it held does
 * @param parts a mark for each key, of a hash or of a YAML file
 */
record Reading(String type, String name, int mark, @Nullable Map<String, Integer> parts) {
  private static final int PARTS_NAMED = 5;

  /** A reading that differs between two compiles, and the keys within it that do. */
  record Change(String type, String name, List<String> parts) {
    /** Without the type. */
    String cause() {
      int more = parts.size() - PARTS_NAMED;
      String named = String.join(", ", parts.subList(0, Math.min(parts.size(), PARTS_NAMED)));
      return parts.isEmpty() ? name : name + " (" + named + (more > 0 ? ", ...)" : ")");
    }

    String describe() {
      return name.isEmpty() ? type : type + ": " + cause();
    }
  }

  /**
   * Those that both compiles read, and that differ. Two compiles run alike until they read such a
   * thing, so the cause of a miss is among them.
   */
  static List<Change> changes(List<Reading> before, List<Reading> after) {
    Map<List<String>, Reading> old = new HashMap<>();
    before.forEach(reading -> old.put(List.of(reading.type, reading.name), reading));
    return after.stream()
        .flatMap(now -> now.since(old.getOrDefault(List.of(now.type, now.name), now)))
        .distinct()
        .toList();
  }

  private Stream<Change> since(Reading old) {
    Map<String, Integer> were = old.parts;
    Map<String, Integer> are = parts;
    if (old.mark == mark) {
      return Stream.empty();
    } else if (were == null || are == null) {
      return Stream.of(new Change(type, name, List.of()));
    }
    List<String> differing =
        Stream.concat(were.keySet().stream(), are.keySet().stream())
            .filter(key -> !Objects.equals(were.get(key), are.get(key)))
            .distinct()
            .sorted()
            .toList();
    // An edit elsewhere in a YAML file is no cause, but the order of a fact's keys is.
    return differing.isEmpty() && type.equals(Input.Type.CODE.label)
        ? Stream.empty()
        : Stream.of(new Change(type, name, differing));
  }
}
