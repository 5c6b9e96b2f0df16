package flyloft.endpoints;

import static flyloft.access.Permission.ACCESS_READ;
import static flyloft.access.Permission.ACCESS_WRITE;
import static java.util.Objects.requireNonNullElse;

import flyloft.access.User;
import flyloft.access.Users;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /users */
final class UserEndpoints {
  static final String CERTNAME = "A client certificate with this name acts as the user.";

  private record Named(@Doc("The user's name.") String name) {}

  private record Filter(
      @Doc("A part of the name.") @Nullable String search,
      @Doc("Only this team's members.") @Nullable String team) {}

  private record Added(
      @Doc("The user's name.") String name,
      @Doc("The teams to join, such as admins.") @Nullable List<String> teams,
      @Doc(value = "12 characters or more.", secret = true) @Nullable String password,
      @Doc("The full name.") @Nullable String displayName,
      @Doc("A mail address.") @Nullable String email,
      @Doc(CERTNAME) @Nullable String certname) {}

  private record Changed(
      @Doc("The user's name.") String name,
      @Doc("The full name. Empty text removes it.") @Nullable String displayName,
      @Doc("A mail address. Empty text removes it.") @Nullable String email,
      @Doc(CERTNAME + " Empty text removes it.") @Nullable String certname,
      @Doc("Shuts the user out, tokens and all.") @Nullable Boolean disabled) {}

  private record Password(
      @Doc("The user's name.") String name,
      @Doc(value = "12 characters or more.", secret = true) String password) {}

  private UserEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /users", ACCESS_READ, "Lists users.")
            .command("user list")
            .lists(Filter.class, User.class, UserEndpoints::list),
        Route.of("POST /users", ACCESS_WRITE, "Adds a local user.")
            .command("user add NAME")
            .creates(Added.class, User.class, UserEndpoints::add),
        Route.of("GET /users/{name}", ACCESS_READ, "Shows a user.")
            .command("user show NAME")
            .answers(
                Named.class, User.class, (services, call, in) -> services.users().get(in.name)),
        Route.of("PATCH /users/{name}", ACCESS_WRITE, "Changes a user.")
            .command("user change NAME")
            .answers(Changed.class, User.class, UserEndpoints::change),
        Route.of("PUT /users/{name}/password", ACCESS_WRITE, "Sets a password, and ends sessions.")
            .command("user set-password NAME")
            .does(
                Password.class,
                (services, call, in) ->
                    services
                        .users()
                        .setPassword(call.actor(), in.name, in.password, call.precondition())),
        Route.of("DELETE /users/{name}", ACCESS_WRITE, "Removes a user and their tokens.")
            .command("user remove NAME")
            .does(
                Named.class,
                (services, call, in) ->
                    services.users().remove(call.actor(), in.name, call.precondition())));
  }

  private static Page<User> list(Services services, Call call, Filter in) {
    Paging paging = call.paging();
    return paging.page(
        services
            .users()
            .list(requireNonNullElse(in.search, ""), in.team, paging.after(), paging.rows()),
        User::name);
  }

  private static User add(Services services, Call call, Added in) {
    Users.Change details = new Users.Change(in.displayName, in.email, in.certname, null);
    return services
        .users()
        .add(call.actor(), in.name, details, in.password, requireNonNullElse(in.teams, List.of()));
  }

  private static User change(Services services, Call call, Changed in) {
    Users.Change change = new Users.Change(in.displayName, in.email, in.certname, in.disabled);
    return services.users().change(call.actor(), in.name, change, call.precondition());
  }
}
