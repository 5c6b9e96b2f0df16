package flyloft.adapters.pe;

import static flyloft.access.Permission.ACCESS_READ;
import static flyloft.access.Permission.ACCESS_WRITE;
import static flyloft.access.Permission.CERTIFICATES_READ;
import static flyloft.access.Permission.CERTIFICATES_WRITE;
import static flyloft.access.Permission.GROUPS_READ;
import static flyloft.access.Permission.GROUPS_WRITE;
import static flyloft.access.Permission.NODES_READ;
import static flyloft.access.Permission.NODES_WRITE;

import flyloft.access.Permission;
import java.util.List;
import java.util.Optional;

/**
 * One of Puppet Enterprise's permissions, in Flyloft's coarser ones.
 *
 * @param needs those that a team or a caller must hold to have it
 * @param gives those that granting it adds. If there are none, others must cover what it needs.
 */
record Action(String type, String name, List<Permission> needs, List<Permission> gives) {
  static final String GROUPS = "node_groups";

  static final List<Action> ALL =
      List.of(
          of(GROUPS, "view", GROUPS_READ),
          of(GROUPS, "edit_rules", GROUPS_READ, GROUPS_WRITE),
          of(GROUPS, "edit_child_rules", GROUPS_READ, GROUPS_WRITE),
          of(GROUPS, "modify_children", GROUPS_READ, GROUPS_WRITE),
          of(GROUPS, "edit_classification", GROUPS_READ, GROUPS_WRITE),
          of(GROUPS, "edit_config_data", GROUPS_READ, GROUPS_WRITE),
          of(GROUPS, "edit_params_and_vars", GROUPS_READ, GROUPS_WRITE),
          of(GROUPS, "set_environment", GROUPS_READ, GROUPS_WRITE),
          // Whoever cleans a node's certificate goes on to deactivate the node.
          new Action(
              "cert_requests",
              "accept_reject",
              List.of(CERTIFICATES_READ, CERTIFICATES_WRITE),
              List.of(CERTIFICATES_READ, CERTIFICATES_WRITE, NODES_WRITE)),
          of("nodes", "view_data", NODES_READ),
          of("nodes", "edit_data", NODES_WRITE),
          of("users", "edit", ACCESS_READ, ACCESS_WRITE),
          of("user_roles", "edit", ACCESS_READ, ACCESS_WRITE),
          partOfAccess("users", "create"),
          partOfAccess("users", "disable"),
          partOfAccess("users", "reset_password"),
          partOfAccess("user_roles", "create"),
          partOfAccess("user_roles", "edit_members"),
          of("console_page", "view"));

  private static Action of(String type, String name, Permission... same) {
    return new Action(type, name, List.of(same), List.of(same));
  }

  // Granting access:write for one of these would make an administrator of a help desk.
  private static Action partOfAccess(String type, String name) {
    return new Action(type, name, List.of(ACCESS_READ, ACCESS_WRITE), List.of());
  }

  static Optional<Action> named(String type, String name) {
    return ALL.stream().filter(it -> it.type.equals(type) && it.name.equals(name)).findFirst();
  }

  boolean hasInstances() {
    return type.equals(GROUPS);
  }
}
