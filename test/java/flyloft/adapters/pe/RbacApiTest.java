package flyloft.adapters.pe;

import static flyloft.adapters.pe.TestSite.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.adapters.pe.TestSite.Reply;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RbacApiTest {
  private static final String PASSWORD = "a long password";
  @AutoClose private static final TestSite SITE = new TestSite();

  private static Reply send(Sender sender, String line, Object body) {
    return SITE.send(sender, "/rbac-api", line, body);
  }

  private static Reply send(String line, Object body) {
    return send(SITE.admin, line, body);
  }

  /** Each is like {@code nodes:view_data:*}. */
  private static JsonNode permissions(String... all) {
    return Json.MAPPER.valueToTree(
        Stream.of(all)
            .map(one -> one.split(":"))
            .map(one -> Map.of("object_type", one[0], "action", one[1], "instance", one[2]))
            .toList());
  }

  private static Reply addRole(String name, String... permissions) {
    return send(
        "POST /roles", Map.of("display_name", name, "permissions", permissions(permissions)));
  }

  private static List<String> grants(String team) {
    return SITE.admin
        .send("GET /teams/" + team)
        .ok()
        .get("grants")
        .valueStream()
        .map(it -> (it.get("permission").asText() + " " + it.get("object").asText("")).strip())
        .toList();
  }

  private static Reply signIn(String login, String password, String more) {
    return send(
        SITE.api.anonymous(),
        "POST /auth/token",
        "{'login': '%s', 'password': '%s'%s}".formatted(login, password, more));
  }

  @Test
  void aUserSignsInUntilTheyAreRevoked() {
    String role = addRole("Viewers", "node_groups:view:*").id();
    String user = "{'login': 'Ann', 'email': 'a@example.test', 'role_ids': [%s], 'password': '%s'}";
    send("POST /users", user.formatted(999, PASSWORD)).refused(422, "invalid-associated-id");
    String path = "/users/" + send("POST /users", user.formatted(role, PASSWORD)).id();
    send("POST /users", user.formatted(role, PASSWORD)).refused(409, "conflict");

    assertThat(
            SITE.audited(
                () ->
                    signIn("ann", "wrong", "")
                        .refused(401, "puppetlabs.rbac/user-unauthenticated")))
        .containsExactly("ann sign-in.refuse ann");
    String token = signIn("ann", PASSWORD, "").is(200).path("token").asText();
    Sender ann = SITE.api.anonymous().with("x-authentication", token);
    SITE.classifier(ann, "GET /groups", "").is(200);
    SITE.classifier(SITE.api.anonymous(), "GET /groups?token=" + token, "").is(401);
    ObjectNode shown = (ObjectNode) send(ann, "GET /users/current", "").is(200);
    assertThat(send("GET /users?id=" + shown.path("id").asText(), "").is(200))
        .containsExactly(shown);
    assertThat(shown.get("role_ids")).isEqualTo(json("[" + role + "]"));
    assertThat(shown.path("last_login").asText()).endsWith("Z");

    signIn("ann", PASSWORD, ", 'lifetime': 'soon'").is(400);
    signIn("ann", PASSWORD, ", 'lifetime': '40y'").is(400);
    signIn("ann", PASSWORD, ", 'lifetime': '3d', 'label': 'laptop', 'client': 'curl'").is(200);
    assertThat(
            SITE.api.column(
                "SELECT concat_ws(' ', label, expires_at - token.created_at) FROM token JOIN account ON account.id = account_id WHERE name = 'ann'"))
        .containsExactlyInAnyOrder("password 12:00:00", "laptop 3 days");

    assertThat(SITE.audited(() -> send("PUT " + path, shown).is(200))).isEmpty();
    send("PUT " + path, shown.deepCopy().put("login", "bob")).refused(400, "schema-violation");
    shown.put("is_revoked", true).putArray("role_ids");
    assertThat(SITE.audited(() -> send("PUT " + path, shown).is(200)))
        .containsExactly("admin user.change ann", "admin team.remove-member viewers");
    send(ann, "GET /users/current", "").is(401);
    send("DELETE " + path, "").is(204);
    send("GET " + path, "").refused(404, "not-found");
  }

  @Test
  void aRoleIsATeamAndKeepsWhatItCannotShow() {
    String group = SITE.group("web", TestSite.ROOT, "");
    String child = SITE.group("shop", group, "");
    Sender bob = SITE.api.user("bob");
    String bobsId = send(bob, "GET /users/current", "").is(200).path("id").asText();
    String path =
        "/roles/"
            + addRole(
                    "Web Team",
                    "node_groups:edit_rules:" + group,
                    "nodes:view_data:*",
                    "console_page:view:*")
                .id();
    assertThat(grants("web-team"))
        .containsExactly("groups:read " + group, "groups:write " + group, "nodes:read");
    addRole("web team").refused(409, "conflict");
    SITE.admin
        .send("POST /teams/web-team/grants", "{'permission': 'nodes:write', 'rule': 'a = b'}")
        .ok();
    SITE.admin.send("POST /teams/web-team/grants", "{'permission': 'certificates:read'}").ok();

    ObjectNode role = (ObjectNode) send("GET " + path, "").is(200);
    assertThat(role.path("display_name").asText()).isEqualTo("Web Team");
    assertThat(SITE.audited(() -> send("PUT " + path, role).is(200))).isEmpty();
    role.putArray("user_ids").add(bobsId);
    role.put("display_name", "Shop").set("permissions", permissions("node_groups:view:" + group));
    assertThat(send("PUT " + path, role).is(200)).isEqualTo(role);
    assertThat(grants("web-team"))
        .containsExactly("groups:read " + group, "nodes:write", "certificates:read");

    JsonNode asked =
        permissions(
            "node_groups:view:" + child, "node_groups:view:*", "nodes:edit_data:*", "a:b:*");
    assertThat(send(bob, "POST /permitted", Map.of("token", bobsId, "permissions", asked)).is(200))
        .isEqualTo(json("[true, false, false, false]"));
    send(bob, "POST /permitted", Map.of("token", UserRoutes.idOf("admin"), "permissions", asked))
        .refused(403, "permission-denied");
    assertThat(send(bob, "GET /types", "").is(200).findValuesAsText("object_type"))
        .contains("node_groups", "cert_requests");
    send("DELETE " + path, "").is(200);
    SITE.classifier(bob, "GET /groups", "").is(403);
  }

  @Test
  void aRefusedRoleLeavesNothingAndNoSmallPermissionMakesAnAdministrator() {
    ObjectNode admins = (ObjectNode) send("GET /roles/1", "").is(200);
    assertThat(
            SITE.audited(
                () -> {
                  addRole("x", "users:reset_password:*").refused(400, "schema-violation");
                  addRole("x", "users:edit:" + UserRoutes.idOf("admin"))
                      .refused(400, "schema-violation");
                  addRole("x", "tasks:run:*").refused(400, "schema-violation");
                  addRole("x", "nodes:view_data:*", "node_groups:view:nope")
                      .refused(400, "schema-violation");
                  send("PUT /roles/1", admins).is(200);
                  admins.putArray("permissions");
                  send("PUT /roles/1", admins).refused(403, "default-roles-immutable");
                }))
        .isEmpty();
    assertThat(send("GET /roles", "").is(200).findValuesAsText("display_name")).doesNotContain("x");
  }
}
