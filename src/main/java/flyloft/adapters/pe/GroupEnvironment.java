package flyloft.adapters.pe;

import flyloft.classify.Content;
import flyloft.classify.Group;
import flyloft.classify.GroupChange;
import flyloft.classify.GroupTree;

/** Puppet Enterprise gives every group an environment, where Flyloft's may inherit theirs. */
record GroupEnvironment(String name, boolean trumps) {
  private static final GroupEnvironment NONE = new GroupEnvironment(Group.AGENT_SPECIFIED, false);

  /** Its own, or else the nearest above it. */
  static GroupEnvironment of(GroupTree tree, Group group) {
    String own = group.environment();
    return own == null ? above(tree, group) : new GroupEnvironment(own, group.environmentTrumps());
  }

  private static GroupEnvironment above(GroupTree tree, Group group) {
    return group.isRoot() ? NONE : of(tree, tree.get(group.parent()));
  }

  /**
   * A group that inherited goes on doing so if that gives what was sent, so sending a group back as
   * it was shown changes nothing.
   */
  static Group settled(GroupTree before, GroupTree after, Group sent) {
    GroupEnvironment wanted = of(after, sent);
    boolean mayInherit =
        before.find(sent.id()).map(old -> old.environment() == null).orElse(wanted.equals(NONE));
    return mayInherit && wanted.equals(above(after, sent))
        ? new GroupChange(null, null, null, "", false, null, Content.EMPTY).applyTo(sent)
        : sent;
  }
}
