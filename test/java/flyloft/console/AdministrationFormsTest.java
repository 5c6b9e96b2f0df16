package flyloft.console;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.console.Visitor.Seen;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AdministrationFormsTest extends FormsFixture {
  private static final String WAITING = "/certificates/-/waiting";

  private static String chosen(String name) {
    return API.send("GET /certificates/" + name).ok().path("fingerprint").asText() + " " + name;
  }

  private static String secretIn(Seen page) {
    return page.ok().replaceFirst(".*The token (\\S+) Copy.*", "$1");
  }

  @Test
  void onlyTheRequestsThatWereShownAreSigned() {
    Stream.of("one", "two", "swapped").forEach(name -> CA.request(name, "web"));
    assertThat(ADMIN.get(WAITING).ok()).contains("pp_role = web");
    String shown = chosen("swapped");
    Filled single = form("/certificates/swapped?request=true");
    form("/certificates/swapped/reject").submit().next();
    CA.request("swapped", "admin");

    assertThat(single.submit().status()).isEqualTo(409);
    assertThat(form(WAITING).submit().text()).contains("Choose the requests");
    assertThat(form(WAITING).add("chosen", chosen("one"), "chosen", shown).submit().text())
        .contains("Signed 1 request, and stopped at swapped");
    assertThat(API.send("GET /certificates?state=signed").items("name")).containsExactly("one");

    form("/certificates/two").type("ttl", "30d").submit().next();
    assertThat(ADMIN.get("/certificates?expiring=true").ok())
        .contains("two expiring")
        .doesNotContain("one signed");
    form("/certificates/two/revoke").submit().next();
    assertThat(read("/certificates/two", "/state")).isEqualTo("'revoked'");
    form("/certificates/two/clean").submit().next();
    assertThat(API.send("GET /certificates/two").status()).isEqualTo(404);
  }

  @Test
  void enrolmentTokensAndNamesAreMadeAndWithdrawn() {
    String secret =
        secretIn(
            form("/enrolment/tokens/new")
                .type(
                    "certname",
                    "new*",
                    "uses",
                    "3",
                    "extension",
                    "pp_role",
                    "extension-value",
                    "web")
                .submit());
    String id = API.send("GET /enrolment-tokens").items("id").get(0);
    assertThat(secret).contains(id);
    assertThat(ADMIN.get("/enrolment").ok())
        .contains("new* 3", "pp_role = web")
        .doesNotContain(secret);
    form("/enrolment/tokens/" + id + "/withdraw").submit().next();
    assertThat(API.send("GET /enrolment-tokens").items("id")).isEmpty();

    form("/enrolment/names/new").type("names", "a.test\nb.test").submit().next();
    form("/enrolment/names/a.test/withdraw").submit().next();
    assertThat(API.send("GET /registrations").items("name")).containsExactly("b.test");
  }

  @Test
  void aUserGetsWhatTheirTeamIsGrantedAndLosesItAgain() {
    form("/teams/-/new").type("name", "new", "groups", "ldap:data base\n").submit().next();
    form("/users/-/new")
        .type("name", "new", "password", " twelve characters ", "email", "new@example.test")
        .submit()
        .next();
    form("/teams/new").type("user", "new").submit().next();
    Filled grant =
        form("/teams/new/grants/new")
            .type("permission", "nodes:read", "rule-field", "role", "rule-value", "db");
    assertThat(grant.to("/teams/new/grants/preview").ok()).contains("Nodes that match 4");
    grant.submit().next();
    assertThat(grant.type("permission", "audit:read").submit().status())
        .as("a limit is never dropped")
        .isEqualTo(400);

    var token =
        CONSOLE.api.token(
            secretIn(
                form("/tokens/new")
                    .type("label", "script", "user", "new", "permissions", "nodes:read")
                    .submit()));
    assertThat(token.send("GET /nodes").items("name")).hasSize(4);
    assertThat(token.send("POST /tokens").status()).isEqualTo(403);
    CONSOLE
        .api
        .anonymous()
        .send("POST /sign-in/password", "{'user': 'new', 'password': ' twelve characters '}")
        .ok();

    form("/users/new/edit").type("email", "", "disabled", "true").submit().next();
    assertThat(read("/users/new", "")).contains("'email':null", "'disabled':true");
    form("/users/new/edit").without("disabled").submit().next();
    form("/users/new/password").type("password", "thirteen characters").submit().next();
    form("/teams/new/edit").type("groups", "").submit().next();
    form("/teams/new/grants/" + read("/teams/new", "/grants/0/id") + "/remove").submit().next();
    assertThat(token.send("GET /nodes").status()).isEqualTo(403);
    form("/teams/new/members/new/remove").submit().next();
    assertThat(read("/teams/new", "")).contains("'members':[],'groups':[],'grants':[]");
    form("/tokens/" + read("/tokens?user=new", "/items/0/id") + "/revoke?user=new").submit().next();
    assertThat(token.send("GET /me").status()).isEqualTo(401);

    form("/teams/new/remove").submit().next();
    form("/users/new/remove").submit().next();
    assertThat(
            ADMIN.get("/audit?object=new&from=" + LocalDate.now(ZoneOffset.UTC).minusDays(1)).ok())
        .contains("team.grant", "user.delete");
    assertThat(ADMIN.get("/audit?to=2001-01-01").ok()).contains("No such entries");
  }

  @Test
  void aUserSeesTheirGrantsAndChangesTheirPassword() {
    Visitor self = CONSOLE.user("self", "nodes:read if role = db");
    API.send("PUT /users/self/password", "{'password': 'the first password'}").ok();
    Filled form =
        new Filled(self, "/account")
            .type("current_password", "a wrong password", "password", "the second password");

    assertThat(form.submit().text()).contains("nodes:read role = db nodes can lie", "wrong");
    assertThat(form.type("current_password", "the first password").submit().next())
        .isEqualTo("/sign-in");
    CONSOLE
        .api
        .anonymous()
        .send("POST /sign-in/password", "{'user': 'self', 'password': 'the second password'}")
        .ok();
  }

  @Test
  void aSecretIsCountedRegisteredAndNeverShown() {
    Filled form = form("/secrets/new").type("label", "odd", "value", "sh0rt");
    assertThat(form.submit().html()).contains("role=\"alert\"").doesNotContain("sh0rt");
    assertThat(form.type("value", "6.1.0-31").to("/secrets/preview").ok())
        .contains("Found in: facts");
    form.type("later", "true").submit().next();
    assertThat(read("/nodes/db01.sample.test/facts?search=kernelrelease", "")).contains("6.1.0-31");
    form("/secrets/scrub").submit().next();
    assertThat(read("/nodes/db01.sample.test/facts?search=kernelrelease", ""))
        .contains("[redacted]");

    var secrets = API.send("GET /secrets");
    form("/secrets/" + secrets.items("id").get(secrets.items("label").indexOf("odd")) + "/remove")
        .submit()
        .next();
    assertThat(API.send("GET /secrets").items("label")).doesNotContain("odd");
  }

  @Test
  void theReferenceHasEachRouteWithItsFields() {
    assertThat(ADMIN.get("/reference?search=rollback").ok())
        .contains("/hiera/rollback")
        .doesNotContain("/nodes");
    assertThat(ADMIN.get("/reference/post_job_schedules").ok())
        .contains(
            "jobs:run",
            "job required object",
            "job.definition string",
            "Answer: 201",
            "next_at date-time");
  }
}
