package flyloft.classify;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Doc;
import flyloft.rules.Field;
import flyloft.rules.Rule;
import flyloft.rules.Subject;
import flyloft.secrets.Redactor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why a node gets what it gets, without secrets. */
public record Explanation(
    String name,
    @Doc("Null where the agent chooses, or in a conflict.") @Nullable String environment,
    @Doc("The node's groups, each after its parent.") List<Membership> groups,
    @Doc("For the group that was asked about, and each above it.") List<Membership> asked,
    @Doc("Each value that the node is given, and by whom.") List<GivenValue> values,
    @Doc("The values that contradict each other. With any, runs fail.")
        List<GivenValue> conflicts) {

  /** How a node stands to one group. */
  public record Membership(
      String name,
      String id,
      boolean member,
      @Doc("The node is in none of its children, so its values count.") boolean leaf,
      boolean pinned,
      boolean ruleMatches,
      @Nullable JsonNode rule,
      @Doc("What the rule saw. A field that the node lacks is left out.")
          Map<String, String> fields) {}

  /** One value. Both groups are null if the ENC gives it. */
  public record GivenValue(
      @Doc("Such as 'parameter ntp::servers'.") String place,
      JsonNode value,
      @Doc("The node's group through which it comes.") @Nullable String from,
      @Doc("That group, or the one above it that sets it.") @Nullable String definedBy) {}

  /** {@code asked} are groups to report on whether or not the node is in them. */
  public static Explanation of(
      GroupTree tree, Subject node, Outcome outcome, List<Group> asked, Redactor redactor) {
    Map<Place, List<Assignment>> conflicts = outcome.conflicts();
    List<Assignment> environments = outcome.assignments().get(Place.ENVIRONMENT);
    String environment =
        environments == null || conflicts.containsKey(Place.ENVIRONMENT)
            ? Group.AGENT_SPECIFIED
            : environments.get(0).value().asText();
    Judge judge =
        new Judge(tree, node, Set.copyOf(outcome.groups()), Set.copyOf(outcome.leaves()), redactor);
    return new Explanation(
        node.name(),
        environment.equals(Group.AGENT_SPECIFIED) ? null : environment,
        outcome.groups().stream().map(judge::membership).toList(),
        asked.stream().map(judge::membership).toList(),
        values(outcome.assignments(), redactor),
        values(conflicts, redactor));
  }

  private record Judge(
      GroupTree tree, Subject node, Set<Group> groups, Set<Group> leaves, Redactor redactor) {
    Membership membership(Group group) {
      Map<String, String> fields = new LinkedHashMap<>();
      for (Field field : tree.ruleOf(group).stream().flatMap(Rule::fields).toList()) {
        String text = field.textIn(node);
        if (text != null) {
          fields.put(field.toString(), redactor.text(text));
        }
      }
      return new Membership(
          group.name(),
          group.id().toString(),
          groups.contains(group),
          leaves.contains(group),
          group.pins().contains(node.name()),
          tree.ruleOf(group).filter(rule -> rule.matches(node)).isPresent(),
          group.rule(),
          fields);
    }
  }

  /** A value that several leaves inherit from one group is listed once. */
  public static List<GivenValue> values(Map<Place, List<Assignment>> all, Redactor redactor) {
    Map<List<Object>, GivenValue> values = new LinkedHashMap<>();
    all.forEach(
        (place, assignments) -> {
          for (Assignment one : assignments) {
            values.putIfAbsent(
                Stream.<Object>concat(
                        Stream.of(place), Stream.ofNullable(one.definedBy()).map(Group::id))
                    .toList(),
                new GivenValue(
                    place.toString(),
                    redactor.data(one.value()),
                    name(one.from()),
                    name(one.definedBy())));
          }
        });
    return List.copyOf(values.values());
  }

  private static @Nullable String name(@Nullable Group group) {
    return group == null ? null : group.name();
  }
}
