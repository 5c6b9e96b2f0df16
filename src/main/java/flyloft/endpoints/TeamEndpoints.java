package flyloft.endpoints;

import static flyloft.access.Permission.ACCESS_READ;
import static flyloft.access.Permission.ACCESS_WRITE;
import static flyloft.access.Permission.SIGNED_IN;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Permission;
import flyloft.access.Team;
import flyloft.access.Teams;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /teams and /permissions */
final class TeamEndpoints {
  static final String NAME = "The team's name.";

  private record Named(@Doc(NAME) String name) {}

  private record Filter(@Doc("A part of the name.") @Nullable String search) {}

  private record Described(
      @Doc(NAME) String name,
      @Doc("What the team is for.") @Nullable String description,
      @Doc("All the outside groups whose users are members, such as ldap:ops or github:org/team.")
          @Nullable List<String> groups) {
    Teams.Change change() {
      return new Teams.Change(description, groups);
    }
  }

  private record Member(@Doc(NAME) String name, @Doc("The user's name.") String user) {}

  private record Granted(
      @Doc(NAME) String name,
      @Doc("A permission, or * for all.") String permission,
      @Doc("Limits it to the nodes that match, such as 'trusted.extensions.pp_department = sales'.")
          @Nullable JsonNode rule,
      @Doc("Narrows it to one object, such as a CA space or a node group.")
          @Nullable String object) {}

  private record Revoked(@Doc(NAME) String name, @Doc("The grant's id.") long id) {}

  record Grantable(
      String name,
      @Doc("Whether a rule can limit it to some nodes.") boolean takesRule,
      @Doc("The kind of object that it can be narrowed to.") @Nullable String objectKind,
      String meaning) {}

  private TeamEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /permissions", SIGNED_IN, "Lists all that can be granted.")
            .command("team permissions")
            .lists(
                Nothing.class, Grantable.class, (services, call, in) -> permissions(call.paging())),
        Route.of("GET /teams", ACCESS_READ, "Lists teams.")
            .command("team list")
            .lists(Filter.class, Team.class, TeamEndpoints::list),
        Route.of("POST /teams", ACCESS_WRITE, "Adds a team.")
            .command("team add NAME")
            .creates(
                Described.class,
                Team.class,
                (services, call, in) -> services.teams().add(call.actor(), in.name, in.change())),
        Route.of("GET /teams/{name}", ACCESS_READ, "Shows a team, its members and its grants.")
            .command("team show NAME")
            .answers(
                Named.class, Team.class, (services, call, in) -> services.teams().get(in.name)),
        Route.of("PATCH /teams/{name}", ACCESS_WRITE, "Changes a team.")
            .command("team change NAME")
            .answers(Described.class, Team.class, TeamEndpoints::change),
        Route.of("DELETE /teams/{name}", ACCESS_WRITE, "Removes a team.")
            .command("team remove NAME")
            .does(
                Named.class,
                (services, call, in) ->
                    services.teams().remove(call.actor(), in.name, call.precondition())),
        Route.of("PUT /teams/{name}/members/{user}", ACCESS_WRITE, "Adds a member.")
            .command("team add-member NAME USER")
            .answers(Member.class, Team.class, TeamEndpoints::addMember),
        Route.of("DELETE /teams/{name}/members/{user}", ACCESS_WRITE, "Removes a member.")
            .command("team remove-member NAME USER")
            .answers(Member.class, Team.class, TeamEndpoints::removeMember),
        Route.of("POST /teams/{name}/grants", ACCESS_WRITE, "Gives a team a permission.")
            .command("team grant NAME PERMISSION")
            .answers(Granted.class, Team.class, TeamEndpoints::grant),
        Route.of("DELETE /teams/{name}/grants/{id}", ACCESS_WRITE, "Takes a grant back.")
            .command("team revoke NAME ID")
            .answers(Revoked.class, Team.class, TeamEndpoints::revoke));
  }

  private static Page<Grantable> permissions(Paging paging) {
    String after = paging.after();
    return paging.page(
        Permission.listed().stream()
            .map(TeamEndpoints::grantable)
            .filter(each -> each.name.compareTo(after) > 0)
            .sorted(Comparator.comparing(Grantable::name))
            .toList(),
        Grantable::name);
  }

  private static Grantable grantable(Permission permission) {
    String kind = permission.objectKind();
    return new Grantable(
        permission.toString(),
        permission.takesRule(),
        kind.isEmpty() ? null : kind,
        permission.meaning());
  }

  private static Page<Team> list(Services services, Call call, Filter in) {
    Paging paging = call.paging();
    return paging.page(
        services.teams().list(requireNonNullElse(in.search, ""), paging.after(), paging.rows()),
        Team::name);
  }

  private static Team change(Services services, Call call, Described in) {
    return services.teams().change(call.actor(), in.name, in.change(), call.precondition());
  }

  private static Team addMember(Services services, Call call, Member in) {
    return services.teams().addMember(call.actor(), in.name, in.user, call.precondition());
  }

  private static Team removeMember(Services services, Call call, Member in) {
    return services.teams().removeMember(call.actor(), in.name, in.user, call.precondition());
  }

  private static Team grant(Services services, Call call, Granted in) {
    // A group is granted by its id, which a new name leaves as it is.
    String object =
        in.object != null && in.permission.startsWith("groups:")
            ? services.classifier().tree().named(in.object).id().toString()
            : in.object;
    return services
        .teams()
        .grant(call.actor(), in.name, in.permission, in.rule, object, call.precondition());
  }

  private static Team revoke(Services services, Call call, Revoked in) {
    return services.teams().revoke(call.actor(), in.name, in.id, call.precondition());
  }
}
