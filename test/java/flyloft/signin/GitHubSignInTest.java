package flyloft.signin;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.endpoints.TestApi.Answer;
import flyloft.endpoints.TestApi.Sender;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GitHubSignInTest {
  @AutoClose private final MockGitHub github = new MockGitHub();
  @AutoClose private final Site site = new Site(access("right"));

  private String access(String secret) {
    return "public-url: \"%s\", github { url: \"%s\", client-id: app, client-secret: %s, organizations: [ACME, labs] }"
        .formatted(Visit.PUBLIC_URL, github.url, secret);
  }

  private static Map<String, Object> membership(String organization, String state, String role) {
    return Map.of("organization", Map.of("login", organization), "state", state, "role", role);
  }

  private static Map<String, Object> team(String organization, String slug) {
    return Map.of("organization", Map.of("login", organization), "slug", slug, "name", "Any Name");
  }

  private Answer signIn() throws IOException {
    return Visit.begin(site.api, "github").finish(site.api);
  }

  @BeforeEach
  void octocatIsAMember() {
    github.user = Map.of("id", 583231, "login", "Octocat", "name", "Mona Ø");
    github.memberships =
        List.of(membership("Acme", "active", "member"), membership("other", "active", "admin"));
  }

  @Test
  void theTeamsOfConfiguredOrganizationsAreReadFromEveryPage() throws IOException {
    github.teams =
        IntStream.range(0, 250)
            .mapToObj(n -> team(n == 249 ? "Acme" : "other", "team-" + n))
            .toList();
    site.auditors("auditors", "GitHub:ACME/team-249");

    site.holder(signIn()).send("GET /audit").ok();

    assertThat(site.groups("octocat")).containsExactly("github:acme", "github:acme/team-249");
    assertThat(site.admin.send("GET /users/octocat").ok().path("display_name").asText())
        .isEqualTo("Mona Ø");
    assertThat(site.api.anonymous().send("GET /sign-in").ok().findValuesAsText("name"))
        .containsExactly("password", "github");
  }

  @Test
  void aFormerMemberIsRefusedAndLosesTheirTokens() throws IOException {
    Sender token = site.holder(site.holder(signIn()).send("POST /tokens"));
    github.memberships =
        List.of(
            membership("acme", "pending", "member"),
            membership("labs", "active", "billing_manager"),
            membership("other", "active", "admin"));

    signIn().refused(403, "no group");

    token.send("GET /me").refused(401, "token");
    github.user = Map.of("id", 2, "login", "stranger");
    signIn().refused(403, "no group");
    site.admin.send("GET /users/stranger").refused(404, "no user");
  }

  @Test
  void aLoginThatChangesHandsDoesNotTakeTheUserAlong() throws IOException {
    signIn().ok();
    github.user = Map.of("id", 2, "login", "octocat");
    signIn().refused(409, "another user");
  }

  @Test
  void aBadCodeIsARefusalAndAFaultIsAnOutage() throws IOException {
    Sender session = site.holder(signIn());
    Visit.begin(site.api, "github")
        .withCallback("code=", "code=x")
        .finish(site.api)
        .refused(401, "bad_verification_code");
    Visit.begin(site.api, "github").finish(site.server(access("wrong"))).refused(503, "provider");
    github.apiStatus = 403;
    signIn().refused(503, "provider");
    session.send("GET /me").ok();
  }

  @Test
  void oneAddressCannotMakeTheServerCallOutWithoutEnd() {
    site.api.anonymous().send("GET /sign-in/github");
    site.sql("UPDATE tally SET count = 600");
    site.api.anonymous().send("GET /sign-in/github").refused(429, "Too many");
  }
}
