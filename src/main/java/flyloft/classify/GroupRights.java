package flyloft.classify;

import static flyloft.access.Permission.GROUPS_READ;
import static flyloft.access.Permission.GROUPS_WRITE;

import flyloft.access.Caller;
import flyloft.access.Permission;
import flyloft.http.Problem;
import java.util.Objects;

/**
 * What a caller may do in one tree. A grant on a group covers it and all below it. As a node must
 * be in a group to be in its children, only those who hold its parent may change which nodes it
 * has.
 */
public record GroupRights(Caller caller, GroupTree tree) {
  /** Whoever may write a group may read it. */
  public boolean mayRead(Group group) {
    return holds(GROUPS_READ, group) || holds(GROUPS_WRITE, group);
  }

  /** A group that the caller may not read looks like one that does not exist. */
  public Group readable(String idOrName) {
    Group group = tree.named(idOrName);
    if (!mayRead(group)) {
      throw GroupTree.unknown(idOrName);
    }
    return group;
  }

  public boolean holds(Permission permission, Group group) {
    return tree.lineage(group).stream()
        .anyMatch(above -> caller.hasSome(permission, above.id().toString()));
  }

  /** For a group to be added, changed or moved. Its new parent may be new too. */
  void requireFor(Group wanted, GroupTree next) {
    Group old = tree.find(wanted.id()).orElse(null);
    if (old == null || !old.parent().equals(wanted.parent())) {
      new GroupRights(caller, next).require(next.get(wanted.parent()), "to put a group under it");
    }
    if (old != null) {
      require(old, "to change it");
      if (!old.parent().equals(wanted.parent())
          || !Objects.equals(old.rule(), wanted.rule())
          || !old.pins().equals(wanted.pins())) {
        require(tree.get(old.parent()), "to change the rule, pins or parent of its child");
      }
    }
  }

  public void requireToChange(Group group) {
    require(group, "to change it");
  }

  void requireToRemove(Group group) {
    require(tree.get(group.parent()), "to remove its child");
  }

  void require(Group group, String purpose) {
    if (!holds(GROUPS_WRITE, group)) {
      throw new Problem(
          403,
          "This needs the permission %s for the group '%s', %s"
              .formatted(GROUPS_WRITE, group.name(), purpose));
    }
  }
}
