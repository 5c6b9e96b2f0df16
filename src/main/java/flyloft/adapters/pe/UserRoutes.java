package flyloft.adapters.pe;

import static flyloft.access.Permission.ACCESS_READ;
import static flyloft.access.Permission.ACCESS_WRITE;
import static flyloft.access.Permission.SIGNED_IN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.access.Names;
import flyloft.access.Role;
import flyloft.access.Roles;
import flyloft.access.User;
import flyloft.access.Users;
import flyloft.api.Adapter.Admitted;
import flyloft.api.Adapter.Operation;
import flyloft.api.Route;
import flyloft.db.Database;
import flyloft.http.Json;
import flyloft.http.Precondition;
import flyloft.http.Problem;
import flyloft.http.Response;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** /rbac-api/v1/users. A user's id follows from their name, which never changes. */
record UserRoutes(Database database, Bodies bodies) {
  private static final String USERS = "/rbac-api/v1/users";
  private static final Set<String> NEW_KEYS =
      Set.of("login", "email", "display_name", "role_ids", "password");
  private static final Set<String> SHOWN_KEYS =
      Set.of(
          "id",
          "login",
          "email",
          "display_name",
          "role_ids",
          "inherited_role_ids",
          "group_ids",
          "is_group",
          "is_remote",
          "is_superuser",
          "is_revoked",
          "last_login");

  List<Operation> all() {
    String one = USERS + "/{id}";
    return List.of(
        Route.of("GET " + USERS, ACCESS_READ, "Lists users.").adapts(this::list),
        Route.of("POST " + USERS, ACCESS_WRITE, "Adds a user.").adapts(this::add),
        Route.of("GET " + USERS + "/current", SIGNED_IN, "Shows the caller.")
            .adapts(call -> answer(200, users().get(Objects.requireNonNull(call.caller().user())))),
        Route.of("GET " + one, ACCESS_READ, "Shows a user.")
            .adapts(call -> answer(200, named(call))),
        Route.of("PUT " + one, ACCESS_WRITE, "Replaces a user.").adapts(this::replace),
        Route.of("DELETE " + one, ACCESS_WRITE, "Removes a user.").adapts(this::remove));
  }

  static UUID idOf(String name) {
    return UUID.nameUUIDFromBytes(("user " + name).getBytes(UTF_8));
  }

  static Map<UUID, User> byId(Database database) {
    Map<UUID, User> all = new LinkedHashMap<>();
    new Users(database)
        .list("", null, "", Integer.MAX_VALUE)
        .forEach(user -> all.put(idOf(user.name()), user));
    return all;
  }

  static UUID uuid(String text) {
    return Sent.asUuid(text)
        .orElseThrow(
            () -> Refusals.of(400, "invalid-uuid", "'%.100s' is not a UUID".formatted(text)));
  }

  private Users users() {
    return new Users(database);
  }

  private User named(Admitted call) {
    UUID id = uuid(call.name("id"));
    return Optional.ofNullable(byId(database).get(id))
        .orElseThrow(() -> Problem.notFound("There is no user " + id));
  }

  private Response list(Admitted call) {
    Map<UUID, User> users = byId(database);
    call.request()
        .params()
        .text("id")
        .ifPresent(
            ids ->
                users.keySet().retainAll(Stream.of(ids.split(",")).map(UserRoutes::uuid).toList()));
    List<Role> roles = new Roles(database).all();
    return Response.json(200, users.values().stream().map(user -> shown(user, roles)).toList());
  }

  private Response add(Admitted call) {
    Sent sent = bodies.object(call, NEW_KEYS);
    Users.Change details =
        new Users.Change(
            sent.text("display_name").orElse(null), sent.text("email").orElse(null), null, null);
    User user =
        users()
            .add(
                call.caller().actor(),
                sent.requiredText("login"),
                details,
                sent.text("password").orElse(null),
                List.copyOf(teams(sent)));
    return answer(201, user).withHeader("Location", USERS + "/" + idOf(user.name()));
  }

  private Response replace(Admitted call) {
    User old = named(call);
    Sent sent = bodies.object(call, SHOWN_KEYS).requiring("role_ids");
    if (sent.uuid("id").filter(id -> !id.equals(idOf(old.name()))).isPresent()) {
      throw Refusals.of(400, "inconsistent-id", "The id in the body is not that in the URL");
    }
    if (sent.text("login").filter(login -> !Names.folded(login).equals(old.name())).isPresent()) {
      throw Problem.invalid("A user's login cannot change: add another user");
    }
    Users.Change change =
        new Users.Change(
            ifOther(sent, "display_name", displayName(old)),
            ifOther(sent, "email", Objects.requireNonNullElse(old.email(), "")),
            null,
            sent.flag("is_revoked").filter(revoked -> revoked != isRevoked(old)).orElse(null));
    return answer(
        200, new Roles(database).assign(call.caller().actor(), old.name(), change, teams(sent)));
  }

  private static @Nullable String ifOther(Sent sent, String key, String shown) {
    return sent.text(key).filter(text -> !text.equals(shown)).orElse(null);
  }

  private Set<String> teams(Sent sent) {
    List<Role> roles = new Roles(database).all();
    Set<String> teams = new TreeSet<>();
    for (JsonNode id : sent.list("role_ids", JsonNode::isInt, "whole numbers")) {
      teams.add(
          roles.stream()
              .filter(role -> role.id() == id.asLong())
              .findFirst()
              .orElseThrow(
                  () -> Refusals.of(422, "invalid-associated-id", "There is no role " + id))
              .team()
              .name());
    }
    return teams;
  }

  private Response remove(Admitted call) {
    users().remove(call.caller().actor(), named(call).name(), Precondition.NONE);
    return Response.empty(204);
  }

  private Response answer(int status, User user) {
    return Response.json(status, shown(user, new Roles(database).all()));
  }

  private static String displayName(User user) {
    return Objects.requireNonNullElse(user.displayName(), user.name());
  }

  private static boolean isRevoked(User user) {
    return user.disabled() || user.missing();
  }

  private static ObjectNode shown(User user, List<Role> roles) {
    List<Role> own = roles.stream().filter(it -> user.teams().contains(it.team().name())).toList();
    Map<Boolean, List<Long>> byName =
        own.stream()
            .collect(
                Collectors.partitioningBy(
                    role -> role.team().members().contains(user.name()),
                    Collectors.mapping(Role::id, Collectors.toList())));
    boolean remote = !user.source().equals("local");
    Instant signedIn = user.signedInAt();
    ObjectNode json =
        Json.MAPPER
            .createObjectNode()
            .put("id", idOf(user.name()).toString())
            .put("login", user.name())
            .put("email", Objects.requireNonNullElse(user.email(), ""))
            .put("display_name", displayName(user))
            .putPOJO("role_ids", byName.get(true))
            .put("is_group", false)
            .put("is_remote", remote)
            .put(
                "is_superuser",
                own.stream().anyMatch(role -> RolePermissions.hasEvery(role.team())))
            .put("is_revoked", isRevoked(user))
            .putPOJO(
                "last_login", signedIn == null ? null : signedIn.truncatedTo(ChronoUnit.SECONDS));
    return remote
        ? json.putPOJO("inherited_role_ids", byName.get(false)).putPOJO("group_ids", List.of())
        : json;
  }
}
