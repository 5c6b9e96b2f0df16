package flyloft.console;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.config.Settings;
import flyloft.console.Visitor.Seen;
import flyloft.db.TestPostgres;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionTest {
  private static final String PASSWORD = " correct horse battery ";
  private static final Settings SETTINGS =
      TestPostgres.settings("console.trusted-proxies: [\"127.0.0.1\", \"::1\"]");

  @AutoClose private static final TestConsole ONE = new TestConsole(SETTINGS);
  @AutoClose private static final TestConsole OTHER = new TestConsole(SETTINGS);

  private final Visitor stranger = ONE.visitor("");

  @BeforeAll
  static void addAnn() {
    ONE.api
        .user("root", "*")
        .send("POST /users", "{'name': 'ann', 'teams': ['admins'], 'password': '" + PASSWORD + "'}")
        .ok();
  }

  private static Seen signIn(Visitor visitor, String address) {
    return visitor.post(address, "user", "Ann", "password", PASSWORD);
  }

  @Test
  void aSessionAndItsFormsHoldOnEveryServerUntilSignOut() {
    Seen signedIn = signIn(stranger, stranger.get("/nodes?status=failed").next());
    String cookie = signedIn.headers().get("Set-Cookie");
    String session = cookie.split("[=;]")[1];

    assertThat(signedIn.next()).isEqualTo("/nodes?status=failed");
    assertThat(cookie).startsWith("__Host-").contains("Secure", "HttpOnly", "SameSite=Lax");
    String form = "csrf-token=" + ONE.visitor(session).csrf();
    assertThat(OTHER.visitor(session).send("POST", "/sign-out", form).next()).isEqualTo("/sign-in");
    assertThat(ONE.visitor(session).get("/").next()).isEqualTo("/sign-in");
  }

  @Test
  void aWrongPasswordIsRefusedInPlaceAndNotSentBack() {
    Seen refused = stranger.post("/sign-in", "user", "ann", "password", "not my password");

    assertThat(refused.status()).isEqualTo(401);
    assertThat(refused.html())
        .contains("value=\"ann\"", "role=\"alert\"")
        .doesNotContain("not my password");
    assertThat(refused.headers()).doesNotContainKey("Set-Cookie");
  }

  @Test
  void anotherSiteCannotSignABrowserIn() {
    assertThat(signIn(stranger.with("sec-fetch-site", "same-site"), "/sign-in").status())
        .isEqualTo(403);
  }

  @Test
  void anotherHostCannotPlantASessionInsideItsOwnCookie() {
    String session = "__Host-flyloft-session=" + ONE.user("eve").session();

    assertThat(stranger.with("cookie", "a=1; " + session).get("/views").status()).isEqualTo(200);
    assertThat(stranger.with("cookie", "a=1," + session).get("/").next()).isEqualTo("/sign-in");
  }

  @ParameterizedTest
  @CsvSource({"https://example.test/flyloft/", "//example.test/flyloft/", "/flyloft/%0D%0AX:1"})
  void aSignInLeadsOnlyToTheConsole(String next) {
    assertThat(signIn(stranger, "/sign-in?next=" + next).next()).isEqualTo("/");
  }

  @Test
  void behindTrustedProxiesTheTrailHasTheFirstAddressThatIsNotTheirs() {
    Visitor bob = ONE.user("bob");
    bob.with("x-forwarded-for", "192.0.2.1, 192.0.2.2, ::1")
        .post("/views", "name", "a", "address", "/nodes")
        .next();
    bob.with("x-forwarded-for", "unknown").post("/views", "name", "b", "address", "/nodes").next();

    assertThat(ONE.api.column("SELECT address FROM audit WHERE action = 'view.save' ORDER BY id"))
        .containsExactly("192.0.2.2", "127.0.0.1");
    assertThat(
            new Proxies(Set.of())
                .addressOf(
                    ONE.api
                        .anonymous()
                        .with("x-forwarded-for", "192.0.2.1")
                        .request("GET /", new byte[0])))
        .isEqualTo("192.0.2.7");
  }

  @Test
  void onlyTheConsolesOwnFilesAreServed() {
    assertThat(stranger.get("/sign-in").links())
        .filteredOn(link -> link.startsWith("/assets/"))
        .isNotEmpty()
        .allSatisfy(
            link ->
                assertThat(stranger.get(link).headers().get("Cache-Control"))
                    .contains("immutable"));
    assertThat(stranger.get("/assets/../defaults.conf").status()).isEqualTo(404);
  }
}
