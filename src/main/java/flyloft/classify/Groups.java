package flyloft.classify;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.access.Teams;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.http.Problem;
import flyloft.manifests.Manifests;
import flyloft.rules.RuleSql;
import flyloft.secrets.Redactor;
import flyloft.secrets.Secrets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Changes groups for one caller. Every change is a step from one whole tree to another, and what
 * differs between the two is permitted, checked, written and audited. No difference writes nothing.
 */
public final class Groups {
  private final Database database;
  private final GroupStore store;
  private final GroupTrees trees;
  private final Secrets secrets;
  private final Caller caller;
  private final Optional<Manifests> code;

  Groups(
      Database database,
      GroupStore store,
      GroupTrees trees,
      Secrets secrets,
      Caller caller,
      Optional<Manifests> code) {
    this.database = database;
    this.store = store;
    this.trees = trees;
    this.secrets = secrets;
    this.caller = caller;
    this.code = code;
  }

  /** Adds it, or replaces the group with its id. */
  public Group put(Group group) {
    return apply(
            tree -> {
              tree.find(group.id()).ifPresent(old -> require(tree, old));
              return tree.with(group);
            })
        .get(group.id());
  }

  /** The edit gets the group under the lock, so it may check its serial number. */
  public Group edit(UUID id, UnaryOperator<Group> edit) {
    return apply(
            tree -> {
              require(tree, tree.get(id));
              return tree.with(edit.apply(tree.get(id)));
            })
        .get(id);
  }

  /** Gives the groups that had any of them pinned, as they were. */
  public List<Group> unpinEverywhere(Collection<String> nodes) {
    Set<String> names = Set.copyOf(nodes);
    List<Group> had = new ArrayList<>();
    apply(
        tree -> {
          tree.all().stream()
              .filter(it -> it.pins().stream().anyMatch(names::contains))
              .forEach(had::add);
          return tree.replacedBy(tree.all().stream().map(it -> it.unpinning(names)).toList());
        });
    return had;
  }

  /** All or none. Groups that are not among them are removed, and a missing root is emptied. */
  public GroupTree replaceAll(List<Group> groups) {
    Set<UUID> ids = new HashSet<>();
    for (Group group : groups) {
      if (!ids.add(group.id())) {
        throw new Problem(422, "Two groups have the id " + group.id());
      }
    }
    return apply(
        tree -> {
          require(tree, tree.root());
          return tree.replacedBy(groups);
        });
  }

  // Also where nothing changes, which would otherwise confirm a guess at a secret.
  private void require(GroupTree tree, Group group) {
    new GroupRights(caller, tree).require(group, "to change it");
  }

  /** Any change at all, in one transaction. Gives the tree as it was saved. */
  public GroupTree apply(UnaryOperator<GroupTree> change) {
    return database.transaction(
        tx -> {
          Step step = step(tx, change);
          if (step.changed.isEmpty() && step.removed.isEmpty()) {
            return step.before;
          }
          store.write(tx, step.changed, step.removed);
          step.changed.forEach(
              group -> GroupAudit.record(tx, caller.actor(), step.before.find(group.id()), group));
          step.removed.forEach(group -> forget(tx, group));
          return step.after();
        });
  }

  /** Permits and checks as {@link #apply} does, but only shows the trees before and after. */
  public <T> T preview(UnaryOperator<GroupTree> change, BiFunction<GroupTree, GroupTree, T> shown) {
    Step step = database.transaction(tx -> step(tx, change));
    return shown.apply(step.before, step.after());
  }

  private record Step(
      GroupTree before, GroupTree wanted, List<Group> changed, List<Group> removed) {
    GroupTree after() {
      Stream<Group> kept = wanted.all().stream().flatMap(it -> before.find(it.id()).stream());
      return wanted.replacedBy(Stream.concat(kept, changed.stream()).toList());
    }
  }

  private Step step(Handle tx, UnaryOperator<GroupTree> change) {
    GroupStore.lock(tx);
    GroupTree before = trees.in(tx);
    GroupTree wanted = change.apply(before);
    GroupRights rights = new GroupRights(caller, before);
    List<Group> removed =
        before.all().stream().filter(old -> wanted.find(old.id()).isEmpty()).toList();
    removed.forEach(rights::requireToRemove);
    List<Group> changed = changed(tx, rights, wanted);
    requireOwnNames(wanted);
    return new Step(before, wanted, changed, removed);
  }

  private List<Group> changed(Handle tx, GroupRights rights, GroupTree wanted) {
    GroupTree before = rights.tree();
    Optional<CodeCheck> check = code.map(CodeCheck::new);
    Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    List<Group> changed = new ArrayList<>();
    for (Group sent : wanted.all()) {
      Optional<Group> old = before.find(sent.id());
      if (isAs(old, sent)) {
        continue;
      }
      sent.check();
      Group group = withSecrets(tx, sent, old, wanted, check);
      if (!isAs(old, group)) {
        rights.requireFor(group, wanted);
        wanted.ruleOf(group).ifPresent(rule -> RuleSql.checkedScope(tx, rule));
        check.ifPresent(it -> it.requireNoNewFault(before, wanted, group));
        changed.add(group.saved(old.map(Group::serialNumber).orElse(0L) + 1, now));
      }
    }
    return changed;
  }

  private Group withSecrets(
      Handle tx, Group sent, Optional<Group> old, GroupTree tree, Optional<CodeCheck> check) {
    Map<Place, JsonNode> stored = old.map(Group::content).orElse(Content.EMPTY).places();
    Redactor redactor = secrets.current(tx).redactor();
    Group real =
        sent.withContent(
            sent.content()
                .map(
                    (at, value) ->
                        Documents.unredacted(value, stored.get(at), redactor, "The " + at)));
    return check.map(it -> it.withSensitiveValues(tree, real, stored)).orElse(real);
  }

  // A compile can see the order of a hash's keys, which JSON's equality ignores.
  private static boolean isAs(Optional<Group> old, Group group) {
    return old.filter(it -> it.equals(group.saved(it.serialNumber(), it.lastEdited())))
        .filter(it -> GroupAudit.differing(it.content(), group.content()).isEmpty())
        .isPresent();
  }

  private static void requireOwnNames(GroupTree tree) {
    Map<List<String>, Long> counts =
        tree.all().stream()
            .map(it -> List.of(it.name(), it.environment() == null ? "" : it.environment()))
            .collect(Collectors.groupingBy(key -> key, Collectors.counting()));
    counts.forEach(
        (key, count) -> {
          if (count > 1) {
            throw new Problem(
                    409, "There already is a group '" + key.get(0) + "' with the same environment")
                .ofKind("uniqueness-violation");
          }
        });
  }

  private void forget(Handle tx, Group group) {
    String id = group.id().toString();
    AuditStore.add(tx, caller.actor(), "group.delete", group.name(), Map.of("id", id));
    Teams.forgetObject(tx, caller.actor(), Permission.GROUPS_WRITE.objectKind(), id);
  }
}
