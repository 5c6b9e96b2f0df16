package flyloft.classify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import flyloft.http.Problem;
import flyloft.query.NodeScope;
import flyloft.rules.Rule;
import flyloft.rules.RuleSql;
import flyloft.rules.Subject;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All groups at one moment. It never changes, and others can be derived from it unsaved. */
public final class GroupTree {
  public static final GroupTree EMPTY = new GroupTree(List.of(), Map.of());

  private static final int MAX_DEPTH = 32;
  private static final int MAX_GROUPS = 20_000;
  private static final long REMEMBERED_BYTES = 32 << 20;

  private final Map<UUID, Group> byId = new HashMap<>();
  private final Map<UUID, List<Group>> children;
  private final List<Group> parentsFirst = new ArrayList<>();
  private final Map<JsonNode, Rule> rules = new HashMap<>();
  private final boolean givesNothing;
  private volatile @Nullable RuleIndex index;

  // Nodes in the same groups get the same.
  private final Cache<BitSet, Classification> merged =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(REMEMBERED_BYTES)
          .weigher((BitSet groups, Classification its) -> groups.size() / 8 + its.json().length())
          .build();

  private GroupTree(Collection<Group> groups, Map<JsonNode, Rule> parsed) {
    byId.put(Group.ROOT_ID, Group.ROOT);
    groups.forEach(group -> byId.put(group.id(), group));
    children =
        byId.values().stream()
            .filter(group -> !group.isRoot())
            .sorted(Comparator.comparing(Group::id))
            .collect(Collectors.groupingBy(Group::parent));
    descend(root(), 1);
    if (parentsFirst.size() < byId.size()) {
      throw unreachable();
    }
    if (byId.size() > MAX_GROUPS) {
      throw new Problem(422, "There can be at most " + MAX_GROUPS + " groups");
    }
    for (Group group : parentsFirst) {
      if (group.rule() != null) {
        rules.computeIfAbsent(
            group.rule(),
            rule -> Objects.requireNonNullElseGet(parsed.get(rule), () -> Rule.parse(rule)));
      }
    }
    givesNothing =
        parentsFirst.stream()
            .allMatch(
                group -> group.environment() == null && group.content().equals(Content.EMPTY));
  }

  private void descend(Group group, int depth) {
    if (depth > MAX_DEPTH) {
      throw new Problem(422, "Groups can be nested " + MAX_DEPTH + " deep");
    }
    parentsFirst.add(group);
    childrenOf(group).forEach(child -> descend(child, depth + 1));
  }

  private Problem unreachable() {
    Map<UUID, Group> lost = new TreeMap<>(byId);
    parentsFirst.forEach(group -> lost.remove(group.id()));
    for (Group group : lost.values()) {
      if (!byId.containsKey(group.parent())) {
        return new Problem(422, "The parent of the group '" + group.name() + "' does not exist")
            .ofKind("missing-parent");
      }
    }
    return new Problem(
            422,
            "Parents would form a circle, which cuts off the groups "
                + lost.values().stream().map(Group::name).limit(10).toList())
        .ofKind("inheritance-cycle");
  }

  /** Exactly these, with a blank root if they lack one. Refuses them unless they form a tree. */
  public GroupTree replacedBy(Collection<Group> groups) {
    return new GroupTree(groups, rules);
  }

  /** With this group added, or in the place of the one with its id. */
  public GroupTree with(Group group) {
    List<Group> all = new ArrayList<>(parentsFirst);
    all.add(group);
    return replacedBy(all);
  }

  public GroupTree without(Group group) {
    if (group.isRoot()) {
      throw new Problem(422, "The root cannot be removed");
    }
    if (!childrenOf(group).isEmpty()) {
      throw new Problem(
              422, "The group '" + group.name() + "' has children: move or remove them first")
          .ofKind("children-present");
    }
    return replacedBy(parentsFirst.stream().filter(it -> !it.id().equals(group.id())).toList());
  }

  /** Each after its parent. */
  public List<Group> all() {
    return List.copyOf(parentsFirst);
  }

  public Group root() {
    return get(Group.ROOT_ID);
  }

  public Optional<Group> find(UUID id) {
    return Optional.ofNullable(byId.get(id));
  }

  public Group get(UUID id) {
    return find(id).orElseThrow(() -> unknown(id.toString()));
  }

  /** By its id, or by its name if no other has that. */
  public Group named(String idOrName) {
    if (idOrName.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
      return get(UUID.fromString(idOrName.toLowerCase(Locale.ROOT)));
    }
    List<Group> found = parentsFirst.stream().filter(it -> it.name().equals(idOrName)).toList();
    if (found.size() > 1) {
      throw new Problem(
          409,
          "Several groups are called '%s'. Give one of their ids: %s"
              .formatted(idOrName, found.stream().map(Group::id).toList()));
    }
    return found.stream().findFirst().orElseThrow(() -> unknown(idOrName));
  }

  static Problem unknown(String idOrName) {
    return Problem.notFound("There is no group '%.255s'".formatted(idOrName));
  }

  public List<Group> childrenOf(Group group) {
    return List.copyOf(children.getOrDefault(group.id(), List.of()));
  }

  /** From the root down to the group itself. */
  public List<Group> lineage(Group group) {
    List<Group> lineage = group.isRoot() ? new ArrayList<>() : lineage(get(group.parent()));
    lineage.add(group);
    return lineage;
  }

  /** What the group and its ancestors set. The nearest wins. */
  public Map<Place, Assignment> inherited(Group group) {
    Map<Place, Assignment> all = new TreeMap<>();
    for (Group above : lineage(group)) {
      if (above.environment() != null) {
        all.put(
            Place.ENVIRONMENT, new Assignment(TextNode.valueOf(above.environment()), group, above));
      }
      above
          .content()
          .places()
          .forEach((at, value) -> all.put(at, new Assignment(value, group, above)));
    }
    return all;
  }

  /** The group's own rule, without its pins. */
  public Optional<Rule> ruleOf(Group group) {
    return Optional.ofNullable(group.rule()).map(rules::get);
  }

  /** The group's nodes by their stored facts, as a part of any statement on nodes. */
  public NodeScope nodesOf(Group group) {
    if (group.isRoot()) {
      return NodeScope.ALL;
    }
    NodeScope own = NodeScope.named(group.pins());
    return nodesOf(get(group.parent()))
        .and(ruleOf(group).map(RuleSql::scope).map(own::or).orElse(own));
  }

  /** Whether no node gets anything, whatever its facts. */
  boolean givesNothing() {
    return givesNothing;
  }

  public Outcome outcome(Subject node) {
    return outcome(node, Map.of());
  }

  Outcome outcome(Subject node, Map<Place, JsonNode> enc) {
    return Outcome.of(this, groups(index().matching(node)), enc);
  }

  /** As the {@link #outcome}'s, but quick enough for every request. */
  public Classification classify(Subject node) {
    return merged.get(
        index().matching(node), its -> Outcome.of(this, groups(its), Map.of()).classification());
  }

  private List<Group> groups(BitSet numbers) {
    return numbers.stream().mapToObj(parentsFirst::get).toList();
  }

  // Two threads may each build one, which costs less than a lock on every request.
  private RuleIndex index() {
    RuleIndex built = index;
    if (built == null) {
      built = new RuleIndex(parentsFirst, this::ruleOf);
      index = built;
    }
    return built;
  }
}
