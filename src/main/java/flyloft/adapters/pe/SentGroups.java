package flyloft.adapters.pe;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.classify.Content;
import flyloft.classify.Group;
import flyloft.classify.GroupChange;
import flyloft.classify.GroupTree;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.rules.Rule;
import flyloft.rules.RuleSql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads groups in Puppet Enterprise's form. Each comes out with an environment of its own. */
final class SentGroups {
  /** The last three are read-only, and come back with a group that was read. */
  static final Set<String> KEYS =
      Set.of(
          "id",
          "name",
          "description",
          "parent",
          "environment",
          "environment_trumps",
          "rule",
          "classes",
          "config_data",
          "variables",
          "serial_number",
          "last_edited",
          "deleted");

  private static final JsonNode EVERY_NODE = Json.MAPPER.valueToTree(List.of("~", "name", ".*"));

  private SentGroups() {}

  static Group whole(UUID id, Sent sent) {
    sent.requiring("name", "parent", "classes");
    Group blank = Group.blank(id, "", id);
    return changed(blank, new GroupEnvironment("production", false), sent)
        .withContent(content(sent));
  }

  static Group changed(Group old, GroupEnvironment shown, Sent delta) {
    Group group =
        new GroupChange(
                delta.text("name").orElse(null),
                delta.has("description") ? delta.text("description").orElse("") : null,
                delta.uuid("parent").orElse(null),
                delta
                    .value("environment", it -> !it.asText().isEmpty() && it.isTextual(), "a name")
                    .map(JsonNode::asText)
                    .orElse(shown.name()),
                delta.flag("environment_trumps").orElse(shown.trumps()),
                null,
                content(delta))
            .applyTo(old);
    JsonNode rule = delta.value("rule", JsonNode::isArray, "an array").orElse(null);
    if (group.isRoot()) {
      return root(group, rule);
    }
    return delta.has("rule") ? PinnedRule.parse(rule).applyTo(group) : group;
  }

  private static Group root(Group group, @Nullable JsonNode rule) {
    // Later releases wrap it in an "and".
    if (rule != null
        && !rule.equals(EVERY_NODE)
        && !rule.equals(PinnedRule.joined("and", List.of(EVERY_NODE)))) {
      throw Refusals.of(422, "root-rule-edit", "The root holds every node: its rule cannot change");
    }
    return new PinnedRule(EVERY_NODE, List.of()).applyTo(group);
  }

  /** A rule that comes back as it was shown stays as it is stored. */
  private static Group keepingRule(Group old, Group sent) {
    Group shown = PinnedRule.parse(PinnedRule.of(old).written()).applyTo(old);
    return PinnedRule.of(shown).equals(PinnedRule.of(sent))
        ? PinnedRule.of(old).applyTo(sent)
        : sent;
  }

  private static Content content(Sent sent) {
    return new Content(
        sent.object("classes"), sent.object("config_data"), sent.object("variables"));
  }

  /** What {@code GET /groups} gave. A refusal names the group. */
  static List<Group> all(JsonNode groups) {
    if (!groups.isArray()) {
      throw Problem.invalid("Give a JSON array of groups, as GET /classifier-api/v1/groups does");
    }
    Map<UUID, Group> all = new LinkedHashMap<>();
    for (JsonNode one : groups) {
      Group group =
          named(
              one.path("name").asText(),
              () -> {
                Sent sent = Sent.of(one).requiring("id");
                return checked(whole(sent.uuid("id").orElseThrow(), sent));
              });
      if (all.put(group.id(), group) != null) {
        throw Refusals.of(422, "uniqueness-violation", "Two groups have the id " + group.id());
      }
    }
    if (!all.containsKey(Group.ROOT_ID)) {
      throw Refusals.of(422, "unreachable-groups", "The groups lack the root, " + Group.ROOT_ID);
    }
    return List.copyOf(all.values());
  }

  static Group checked(Group group) {
    group.check();
    if (group.rule() != null) {
      var unused = RuleSql.scope(Rule.parse(group.rule()));
    }
    return group;
  }

  static Group named(String name, Supplier<Group> work) {
    try {
      return work.get();
    } catch (Problem fault) {
      throw new Problem(
          fault.status(), "In the group '%.255s': %s".formatted(name, fault.getMessage()));
    }
  }

  /** The tree of exactly these groups, in which those that are as they were shown are unchanged. */
  static GroupTree replacing(GroupTree before, List<Group> groups) {
    GroupTree after;
    try {
      after = before.replacedBy(groups);
    } catch (Problem fault) {
      throw fault.kind().equals(Optional.of("missing-parent"))
          ? fault.ofKind("unreachable-groups")
          : fault;
    }
    return after.replacedBy(groups.stream().map(it -> settled(before, after, it)).toList());
  }

  static GroupTree with(GroupTree before, Group group) {
    return before.with(settled(before, before.with(group), group));
  }

  private static Group settled(GroupTree before, GroupTree after, Group sent) {
    Group group = before.find(sent.id()).map(old -> keepingRule(old, sent)).orElse(sent);
    return GroupEnvironment.settled(before, after, group);
  }
}
