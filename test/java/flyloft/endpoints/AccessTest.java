package flyloft.endpoints;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Passwords;
import flyloft.endpoints.TestApi.Sender;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AccessTest {
  @AutoClose private final TestApi api = new TestApi();
  private final Sender admin = api.user("admin", "*").with("if-match", "*");

  private static String secret(Sender sender, String body) {
    return sender.send("POST /tokens", body).ok().path("secret").asText();
  }

  @Test
  void aRemovalHoldsOnAnotherServerAtTheNextRequest() {
    api.user("ann", "audit:read");
    JsonNode first = admin.send("POST /tokens", "{'user': 'ann'}").ok();
    try (TestApi other = new TestApi(api.services.settings())) {
      Sender revoked = other.token(first.path("secret").asText());
      Sender ann = other.token(secret(admin, "{'user': 'Ann'}"));
      revoked.send("GET /audit").ok();

      admin.send("DELETE /tokens/" + first.path("id")).ok();
      revoked.send("GET /audit").refused(401, "revoked");
      admin.send("DELETE /teams/ann/members/ann").ok();
      ann.send("GET /audit").refused(403, "audit:read");
      admin.send("PATCH /users/ann", "{'disabled': true}").ok();
      ann.send("GET /me").refused(401, "revoked");
      admin.send("PATCH /users/ann", "{'disabled': false}").ok();
      ann.send("GET /me").ok();
      admin.send("DELETE /users/ann").ok();
      admin.send("POST /users", "{'name': 'ann'}").ok();
      ann.send("GET /me").refused(401, "revoked");
    }
  }

  @Test
  void aTokenCannotMakeAStrongerOrLongerOne() {
    Sender ann = api.user("ann", "audit:read", "access:read");
    Sender scoped = api.token(secret(ann, "{'permissions': ['self:manage'], 'lifetime': '1h'}"));

    scoped.send("POST /tokens", "{'permissions': ['audit:read']}").refused(403, "audit:read");
    scoped.send("POST /tokens", "{'user': 'admin'}").refused(403, "access:write");
    JsonNode child = scoped.send("POST /tokens", "{'lifetime': '30d'}").ok();

    api.token(child.path("secret").asText()).send("GET /audit").refused(403, "audit:read");
    assertThat(Instant.parse(child.path("expires_at").asText()))
        .isBefore(Instant.now().plus(Duration.ofMinutes(61)));
    api.token(secret(ann, "{'permissions': ['audit:read']}"))
        .send("POST /tokens")
        .refused(403, "self:manage");
    api.token(secret(ann, "{'permissions': ['access:write']}"))
        .send("POST /teams")
        .refused(403, "access:write");
  }

  @Test
  void usersSeeAndRevokeOnlyTheirOwnTokens() {
    Sender ann = api.user("ann");

    assertThat(ann.send("GET /tokens").items("user")).containsExactly("ann");
    assertThat(admin.send("GET /tokens").items("user")).containsExactly("admin", "ann");
    ann.send("GET /tokens?user=admin").refused(403, "access:read");
    ann.send("DELETE /tokens/1").refused(404, "no token");
  }

  @Test
  void anExpiredTokenIsRefusedAndLaterDropped() {
    Sender ann = api.user("ann");
    api.column("UPDATE token SET expires_at = now() - id * interval '20 days' RETURNING id");

    ann.send("GET /me").refused(401, "expired");
    api.services.tokens().dropExpired();

    assertThat(api.column("SELECT id FROM token")).containsExactly("1");
  }

  @Test
  void aCertificateActsAsItsUserButNotFromAWebPage() {
    admin
        .send(
            "POST /users", "{'name': 'robot', 'certname': 'ci.example.test', 'teams': ['admins']}")
        .ok();
    Sender robot = api.certificate("ci.example.test");

    assertThat(robot.send("GET /me").ok().path("user").asText()).isEqualTo("robot");
    robot.with("origin", "https://evil.example.test").send("POST /tokens").refused(401, "web page");
    admin
        .send("PATCH /users/admin", "{'certname': 'ci.example.test'}")
        .refused(409, "Another user");
  }

  @Test
  void neitherPasswordsNorTokensRestInTheClear() {
    admin.send("POST /users", "{'name': 'ann', 'password': 'correct horse battery'}").ok();
    String token = secret(admin, "{'user': 'ann'}");

    String hash = api.column("SELECT password_hash FROM account WHERE name = 'ann'").get(0);
    assertThat(Passwords.matches("correct horse battery", hash)).isTrue();
    assertThat(Passwords.matches("correct horse battery ", hash)).isFalse();
    assertThat(
            api.column("SELECT concat(account, token, audit) FROM account, token, audit")
                .toString())
        .doesNotContain("horse", token);
  }

  @Test
  void theReferenceImplementationsHashIsUnderstood() {
    assertThat(
            Passwords.matches(
                "password",
                "$argon2id$v=19$m=256,t=2,p=1$c29tZXNhbHQ$nf65EOgLrQMR/uIPnA4rEsF5h7TKyQwu9U1bMCHGi/4"))
        .isTrue();
  }

  @Test
  void aGrantSaysWhetherItsRuleCanBeTrusted() {
    admin.send("POST /teams", "{'name': 'eng'}").ok();
    String grant = "{'permission': 'nodes:read', 'rule': '%s'}";
    admin.send("POST /teams/eng/grants", grant.formatted("department = engineering")).ok();
    admin.send("POST /teams/eng/grants", grant.formatted("facts.department=engineering")).ok();

    JsonNode grants =
        admin
            .send("POST /teams/eng/grants", grant.formatted("trusted.domain ~ eng"))
            .ok()
            .path("grants");

    assertThat(grants)
        .extracting(each -> each.path("relies_on") + " " + each.path("trusted"))
        .containsExactly("[\"facts.department\"] false", "[\"trusted.domain\"] true");
  }

  @Test
  void aChangeIsAuditedAndAFailedOneLeavesNoTrace() {
    admin.send("POST /users", "{'name': 'bob', 'teams': ['missing']}").refused(404, "team");
    admin.send("POST /users", "{'name': 'bob', 'email': 'b@example.test'}").ok();
    admin.send("DELETE /users/bob").ok();

    JsonNode entries =
        admin
            .send("GET /audit?object=bob&action=user&since=2020-01-01T00:00:00Z")
            .ok()
            .path("items");

    assertThat(entries)
        .extracting(
            each ->
                String.join(
                    " ",
                    each.path("actor").asText(),
                    each.path("via").asText(),
                    each.path("address").asText(),
                    each.path("action").asText(),
                    each.at("/details/email").asText()))
        .containsExactly(
            "admin token 1 192.0.2.7 user.delete b@example.test",
            "admin token 1 192.0.2.7 user.create b@example.test");
  }

  @Test
  void aPasswordIsNotSetOnAUserWhoHasChanged() {
    admin
        .with("if-match", "\"0\"")
        .send("PUT /users/admin/password", "{'password': 'twelve letters'}")
        .refused(412, "");
    assertThat(api.column("SELECT name FROM account WHERE password_hash IS NOT NULL")).isEmpty();
  }
}
