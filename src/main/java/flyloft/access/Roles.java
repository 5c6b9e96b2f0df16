package flyloft.access;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.db.Database;
import flyloft.http.Problem;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Replaces a whole team, or all of a user's memberships, in one transaction. */
public record Roles(Database database) {
  private static final int LONGEST_NAME = 200;

  /** A grant without a rule. */
  public record Terms(Permission permission, @Nullable String object) {}

  /** Other grants of the team stay as they are. */
  public record Definition(
      String displayName,
      String description,
      Set<String> members,
      Set<Terms> granted,
      Set<Terms> revoked) {
    public Definition {
      if (displayName.isBlank() || displayName.length() > LONGEST_NAME) {
        throw Problem.invalid("A role's name has 1 to " + LONGEST_NAME + " characters");
      }
    }
  }

  /** By id. */
  public List<Role> all() {
    return database.query(TeamStore::roles);
  }

  public Role get(long id) {
    return database.query(db -> get(db, id));
  }

  private static Role get(Handle db, long id) {
    return TeamStore.roles(db).stream()
        .filter(role -> role.id() == id)
        .findFirst()
        .orElseThrow(() -> Problem.notFound("There is no role " + id));
  }

  /** The team's own name is as near to the display name as a name can be. */
  public Role add(Actor actor, Definition wanted) {
    String stem =
        Names.folded(wanted.displayName()).replaceAll("[^a-z0-9_]+", "-").replaceAll("^-|-$", "");
    String base = stem.isEmpty() ? "role" : stem;
    return database.transaction(
        tx -> {
          UserStore.takeTurn(tx);
          requireFree(tx, wanted.displayName());
          String name = base;
          for (int number = 2; !TeamStore.add(tx, name); number++) {
            name = base + "-" + number;
          }
          describe(tx, actor, "team.create", name, wanted);
          return fill(tx, actor, TeamStore.get(tx, name), wanted);
        });
  }

  /** The edit gets the role under the lock. */
  public Role replace(Actor actor, long id, Function<Role, Definition> edit) {
    return database.transaction(
        tx -> {
          UserStore.takeTurn(tx);
          Role old = get(tx, id);
          Definition wanted = edit.apply(old);
          if (!wanted.displayName().equalsIgnoreCase(old.displayName())) {
            requireFree(tx, wanted.displayName());
          }
          if (!wanted.displayName().equals(old.displayName())
              || !wanted.description().equals(old.team().description())) {
            describe(tx, actor, "team.change", old.team().name(), wanted);
          }
          return fill(tx, actor, old.team(), wanted);
        });
  }

  private static void requireFree(Handle tx, String displayName) {
    if (TeamStore.roles(tx).stream()
        .anyMatch(it -> it.displayName().equalsIgnoreCase(displayName))) {
      throw new Problem(409, "There already is a role '" + displayName + "'");
    }
  }

  private static void describe(Handle tx, Actor actor, String action, String team, Definition as) {
    TeamStore.update(tx, team, as.description(), null);
    TeamStore.setDisplayName(tx, team, as.displayName());
    AuditStore.add(
        tx,
        actor,
        action,
        team,
        Map.of("display_name", as.displayName(), "description", as.description()));
  }

  private static Role fill(Handle tx, Actor actor, Team team, Definition wanted) {
    String name = team.name();
    team.members().stream()
        .filter(member -> !wanted.members().contains(member))
        .forEach(member -> Teams.removeMember(tx, actor, name, member));
    wanted.members().forEach(member -> Teams.addMember(tx, actor, name, member));
    team.grants().stream()
        .filter(grant -> wanted.revoked().stream().anyMatch(terms -> isExactly(grant, terms)))
        .forEach(grant -> Teams.revoke(tx, actor, team, grant));
    for (Terms terms : wanted.granted()) {
      Teams.grant(
          tx, actor, team, Grant.of(0, terms.permission().toString(), null, terms.object()));
    }
    return TeamStore.roles(tx).stream()
        .filter(role -> role.team().name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static boolean isExactly(Grant grant, Terms terms) {
    return grant.rule() == null
        && grant.permission().equals(terms.permission().toString())
        && Objects.equals(grant.object(), terms.object());
  }

  /** Changes a user, whom exactly these teams then name. Only what differs is audited. */
  public User assign(Actor actor, String name, Users.Change change, Set<String> teams) {
    return database.transaction(
        tx -> {
          UserStore.takeTurn(tx);
          String user = UserStore.get(tx, name).name();
          if (!change.equals(new Users.Change(null, null, null, null))) {
            Users.change(tx, actor, user, change);
          }
          TeamStore.roles(tx).stream()
              .map(Role::team)
              .filter(team -> team.members().contains(user) && !teams.contains(team.name()))
              .forEach(team -> Teams.removeMember(tx, actor, team.name(), user));
          teams.forEach(team -> Teams.addMember(tx, actor, team, user));
          return UserStore.get(tx, user);
        });
  }
}
