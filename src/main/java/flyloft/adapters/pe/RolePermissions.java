package flyloft.adapters.pe;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Grant;
import flyloft.access.Permission;
import flyloft.access.Roles.Terms;
import flyloft.access.Team;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns a team's grants into a role's permissions, and back. Those with a rule have no such form.
 */
final class RolePermissions {
  static final String ANY = "*";
  private static final Set<String> KEYS = Set.of("object_type", "action", "instance");

  /** An action on a group, or on {@link #ANY}. */
  record Held(Action action, String instance) {
    Map<String, String> json() {
      return Map.of("object_type", action.type(), "action", action.name(), "instance", instance);
    }

    Stream<Terms> terms(List<Permission> permissions) {
      return permissions.stream().map(it -> new Terms(it, instance.equals(ANY) ? null : instance));
    }

    @Override
    public String toString() {
      return action.type() + ":" + action.name() + ":" + instance;
    }
  }

  /** What to grant and to revoke, so that a team has the wanted permissions and no others. */
  record Change(Set<Terms> granted, Set<Terms> revoked) {}

  private RolePermissions() {}

  static boolean hasEvery(Team team) {
    return team.grants().stream().anyMatch(grant -> grant.permission().equals(Permission.EVERY));
  }

  /** Empty for an action that Flyloft lacks. */
  static Optional<Held> parse(JsonNode json) {
    Sent sent = Sent.of(json).only(KEYS);
    String instance = sent.requiredText("instance").toLowerCase(Locale.ROOT);
    return Action.named(sent.requiredText("object_type"), sent.requiredText("action"))
        .map(action -> new Held(action, instance));
  }

  static List<Held> toGrant(List<JsonNode> permissions) {
    List<Held> all = new ArrayList<>();
    for (JsonNode json : permissions) {
      Held held =
          parse(json)
              .orElseThrow(
                  () ->
                      Problem.invalid(
                          "Flyloft has nothing like %.300s: see GET /rbac-api/v1/types"
                              .formatted(json)));
      if (!held.action.hasInstances() && !held.instance.equals(ANY)) {
        throw Problem.invalid("The instance must be * in %.300s".formatted(held));
      }
      all.add(held);
    }
    return all;
  }

  static List<Held> of(List<Grant> grants) {
    List<Held> all = new ArrayList<>();
    for (Action action : Action.ALL) {
      Stream<String> groups =
          grants.stream()
              .map(Grant::object)
              .filter(Objects::nonNull)
              .filter(it -> action.hasInstances());
      Held everywhere = new Held(action, ANY);
      (covers(grants, everywhere)
              ? Stream.of(everywhere)
              : groups.distinct().map(it -> new Held(action, it)))
          .filter(held -> !action.needs().isEmpty() && covers(grants, held))
          .forEach(all::add);
    }
    return all;
  }

  private static boolean covers(List<Grant> grants, Held held) {
    return held.terms(held.action.needs()).allMatch(terms -> covers(grants, terms));
  }

  private static boolean covers(List<Grant> grants, Terms terms) {
    return grants.stream()
        .filter(grant -> grant.rule() == null && grant.gives(terms.permission()))
        .anyMatch(grant -> grant.object() == null || grant.object().equals(terms.object()));
  }

  /** Permissions that come back as they were shown change nothing. */
  static Change between(List<Grant> grants, List<Held> wanted) {
    List<Held> shown = of(grants);
    Set<Terms> kept = new LinkedHashSet<>();
    for (Held held : wanted) {
      held.terms(shown.contains(held) ? held.action.needs() : held.action.gives())
          .forEach(kept::add);
    }
    for (Held held : wanted) {
      if (held.action.gives().isEmpty() && !givenByOthers(wanted, held)) {
        throw Problem.invalid(
            held + " cannot be had alone: add users:edit, which amounts to every permission");
      }
    }
    Set<Terms> revoked = new LinkedHashSet<>();
    shown.stream().flatMap(held -> held.terms(held.action.needs())).forEach(revoked::add);
    revoked.removeAll(kept);
    if (!revoked.isEmpty()
        && grants.stream().anyMatch(it -> it.permission().equals(Permission.EVERY))) {
      throw Refusals.of(
          403, "default-roles-immutable", "This role has every permission, and keeps them all");
    }
    kept.removeIf(
        terms -> covers(grants, terms) && !revoked.contains(new Terms(terms.permission(), null)));
    return new Change(kept, revoked);
  }

  private static boolean givenByOthers(List<Held> wanted, Held part) {
    return wanted.stream().anyMatch(held -> held.action.gives().containsAll(part.action.needs()));
  }
}
