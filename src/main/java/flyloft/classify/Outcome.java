package flyloft.classify;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * All that a node's groups and the ENC give it, by Puppet Enterprise's rules, conflicts included.
 *
 * @param groups those that the node is in, each after its parent
 * @param leaves those of them that have no child among them
 * @param assignments the ENC's in its order and then the rest by name, so that no catalog's order
 *     hangs on which group says what. Environments that are trumped are left out.
 */
public record Outcome(
    List<Group> groups, List<Group> leaves, Map<Place, List<Assignment>> assignments) {
  private static final int MOST_NAMED = 10;

  static Outcome of(GroupTree tree, List<Group> groups, Map<Place, JsonNode> enc) {
    Set<UUID> parents =
        groups.stream()
            .filter(group -> !group.isRoot())
            .map(Group::parent)
            .collect(Collectors.toSet());
    List<Group> leaves = groups.stream().filter(group -> !parents.contains(group.id())).toList();
    Map<Place, List<Assignment>> ofGroups = new TreeMap<>();
    for (Group leaf : leaves) {
      tree.inherited(leaf).forEach((place, given) -> at(ofGroups, place).add(given));
    }
    Map<Place, List<Assignment>> all = new LinkedHashMap<>();
    enc.forEach((place, value) -> at(all, place).add(new Assignment(value, null, null)));
    ofGroups.forEach((place, given) -> at(all, place).addAll(given));
    List<Assignment> environments = all.get(Place.ENVIRONMENT);
    if (environments != null && environments.stream().anyMatch(Assignment::trumps)) {
      environments.removeIf(given -> !given.trumps());
    }
    return new Outcome(groups, leaves, Collections.unmodifiableMap(all));
  }

  private static List<Assignment> at(Map<Place, List<Assignment>> all, Place place) {
    return all.computeIfAbsent(place, unused -> new ArrayList<>());
  }

  /** The places that are given different values. */
  public Map<Place, List<Assignment>> conflicts() {
    Map<Place, List<Assignment>> conflicts = new LinkedHashMap<>(assignments);
    conflicts
        .values()
        .removeIf(all -> all.stream().allMatch(one -> one.value().equals(all.get(0).value())));
    return conflicts;
  }

  /** Refuses with 500 if there is a conflict. The message holds no value but an environment. */
  public Classification classification() {
    Map<Place, List<Assignment>> conflicts = conflicts();
    if (!conflicts.isEmpty()) {
      throw new Problem(
          500,
          conflicts.entrySet().stream()
              .limit(MOST_NAMED)
              .map(conflict -> describe(conflict.getKey(), conflict.getValue()))
              .collect(Collectors.joining("; ", "Classification conflict: ", "")));
    }
    Map<Place, JsonNode> values = new LinkedHashMap<>();
    assignments.forEach((place, given) -> values.put(place, given.get(0).value()));
    return Classification.of(values);
  }

  /** It names the first source of each value. */
  private static String describe(Place place, List<Assignment> given) {
    Map<JsonNode, String> sources = new LinkedHashMap<>();
    for (Assignment one : given) {
      String value = place.equals(Place.ENVIRONMENT) ? " with " + one.value().asText() : "";
      sources.putIfAbsent(one.value(), one.source() + value);
    }
    return "the %s differs between %s".formatted(place, String.join(" and ", sources.values()));
  }
}
