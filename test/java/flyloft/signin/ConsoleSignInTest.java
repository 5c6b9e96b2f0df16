package flyloft.signin;

import static org.assertj.core.api.Assertions.assertThat;

import com.unboundid.ldap.sdk.LDAPException;
import flyloft.console.TestConsole;
import flyloft.console.Visitor;
import flyloft.console.Visitor.Seen;
import flyloft.db.TestPostgres;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import no.nav.security.mock.oauth2.token.DefaultOAuth2TokenCallback;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Signing in to the console with an identity from outside. */
class ConsoleSignInTest {
  @AutoClose private static final MockGitHub GITHUB = new MockGitHub();
  @AutoClose private static final OpenLdap LDAP = new OpenLdap("localhost");

  @AutoClose("shutdown")
  private static final MockOAuth2Server OIDC = started();

  @AutoClose
  private static final TestConsole CONSOLE =
      new TestConsole(
          TestPostgres.settings(
              """
              access {
                public-url: "%s"
                github { url: "%s", client-id: app, client-secret: right, organizations: [acme] }
                oidc { issuer: "%s", client-id: flyloft, client-secret: right }
                ldap { %s }
              }"""
                  .formatted(
                      Visit.PUBLIC_URL, GITHUB.url, OIDC.issuerUrl("realm"), LDAP.settings())));

  private final Visitor stranger = CONSOLE.visitor("");

  private static MockOAuth2Server started() {
    MockOAuth2Server provider =
        new MockOAuth2Server(OAuth2Config.Companion.fromJson("{\"httpServer\": \"NettyWrapper\"}"));
    provider.start(InetAddress.getLoopbackAddress(), 0);
    return provider;
  }

  private Seen through(String source) throws IOException {
    String start =
        stranger.get(stranger.get("/views").next()).links().stream()
            .filter(link -> link.startsWith("/sign-in/" + source))
            .findFirst()
            .orElseThrow();
    Map<String, String> away = stranger.get(start).headers();
    HttpURLConnection provider =
        (HttpURLConnection) URI.create(away.get("Location")).toURL().openConnection();
    provider.setInstanceFollowRedirects(false);
    String back = provider.getHeaderField("Location");
    provider.disconnect();
    return stranger
        .with("cookie", away.get("Set-Cookie").split(";")[0])
        .get(back.replace(Visit.PUBLIC_URL + "/flyloft", ""));
  }

  private static void assertArrived(Seen signedIn, String user) {
    assertThat(signedIn.next()).isEqualTo("/views");
    String session = signedIn.headers().get("Set-Cookie").split("[=;]")[1];
    assertThat(CONSOLE.visitor(session).get("/views").ok()).contains(user);
  }

  @Test
  void gitHubsMembersArriveAndOthersAreToldWhyNot() throws IOException {
    GITHUB.user = Map.of("id", 1, "login", "octocat");
    assertThat(through("github").text()).containsSubsequence("no group", "Continue with GitHub");

    GITHUB.memberships =
        List.of(
            Map.of("organization", Map.of("login", "acme"), "state", "active", "role", "member"));
    assertArrived(through("github"), "octocat");
  }

  @Test
  void anOidcUserArrives() throws IOException {
    OIDC.enqueueCallback(
        new DefaultOAuth2TokenCallback(
            "realm",
            "7",
            "JWT",
            null,
            Map.of("preferred_username", "olga", "groups", List.of()),
            60));
    assertArrived(through("oidc"), "olga");
  }

  @Test
  void anLdapUserArrives() throws LDAPException {
    LDAP.add(
        "cn=lee," + OpenLdap.PEOPLE, "inetOrgPerson", "sn: x", "uid: lee", "userPassword: secret");
    assertArrived(
        stranger.post(
            stranger.get("/views").next(), "way", "ldap", "user", "lee", "password", "secret"),
        "lee");
  }
}
