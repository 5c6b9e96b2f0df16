package flyloft.access;

import flyloft.audit.Actor;
import flyloft.http.Problem;
import flyloft.query.NodeScope;
import flyloft.rules.Rule;
import flyloft.rules.RuleSql;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who makes one request, and the one place that decides what they may do.
 *
 * @param user null for someone unknown, and for the CLI
 * @param token null unless they showed one
 */
public record Caller(
    Actor actor, @Nullable String user, @Nullable Token token, List<Grant> grants) {
  public static Caller anonymous(String address) {
    return new Caller(new Actor("", "anonymous", address), null, null, List.of());
  }

  /** For someone who holds the database's password and the key, and so everything. */
  public static Caller unlimited(Actor actor) {
    return new Caller(actor, null, null, List.of(Grant.of(0, Permission.EVERY, null, null)));
  }

  /** For someone who is no user, and whom a setting lets do one thing. */
  public static Caller granted(Actor actor, Permission permission) {
    return new Caller(actor, null, null, implied(permission).toList());
  }

  /** Whether it holds for every node and object. */
  public boolean has(Permission permission) {
    return grantsOf(permission).anyMatch(grant -> grant.rule() == null && grant.object() == null);
  }

  /** Whether it holds for some nodes or objects at least. */
  public boolean hasSome(Permission permission) {
    return grantsOf(permission).findAny().isPresent();
  }

  /** Whether it holds on this object, for some nodes at least. */
  public boolean hasSome(Permission permission, String object) {
    return grantsOf(permission)
        .anyMatch(grant -> grant.object() == null || object.equals(grant.object()));
  }

  public void require(Permission permission) {
    if (!has(permission)) {
      throw refusal(permission, hasSome(permission) ? " without a limit" : "");
    }
  }

  public void requireSome(Permission permission) {
    if (!hasSome(permission)) {
      throw refusal(permission, "");
    }
  }

  public void requireSome(Permission permission, String object) {
    if (!hasSome(permission, object)) {
      throw refusal(permission, on(permission, object));
    }
  }

  private static String on(Permission permission, String object) {
    return " for the %s '%.200s'".formatted(permission.objectKind(), object);
  }

  /** The nodes for which it holds, or a 403 if no grant gives it. */
  public NodeScope nodes(Permission permission) {
    return scope(permission, grantsOf(permission).filter(grant -> grant.object() == null), "");
  }

  /** The nodes for which it holds on this object, or a 403 if no grant gives it there. */
  public NodeScope nodes(Permission permission, String object) {
    return scope(
        permission,
        grantsOf(permission)
            .filter(grant -> grant.object() == null || object.equals(grant.object())),
        on(permission, object));
  }

  private static NodeScope scope(Permission permission, Stream<Grant> grants, String where) {
    List<Grant> found = grants.toList();
    if (found.isEmpty()) {
      throw refusal(permission, where);
    }
    if (found.stream().anyMatch(grant -> grant.rule() == null)) {
      return NodeScope.ALL;
    }
    List<NodeScope> scopes =
        found.stream()
            .map(grant -> RuleSql.scope(Rule.parse(Objects.requireNonNull(grant.rule()))))
            .distinct()
            .toList();
    return new NodeScope(
        "(" + String.join(" OR ", scopes.stream().map(NodeScope::predicate).toList()) + ")",
        scopes.stream().flatMap(scope -> scope.values().stream()).toList());
  }

  private Stream<Grant> grantsOf(Permission permission) {
    boolean known = user != null || !grants.isEmpty();
    if (permission == Permission.ANYONE || (permission == Permission.SIGNED_IN && known)) {
      return implied(permission);
    }
    if (token != null && !token.covers(permission)) {
      return Stream.empty();
    }
    return permission == Permission.SELF_MANAGE && known
        ? implied(permission)
        : grants.stream().filter(grant -> grant.gives(permission));
  }

  private static Stream<Grant> implied(Permission permission) {
    return Stream.of(Grant.of(0, permission.toString(), null, null));
  }

  private static Problem refusal(Permission permission, String where) {
    return new Problem(403, "This needs the permission " + permission + where);
  }
}
