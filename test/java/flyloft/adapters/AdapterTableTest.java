package flyloft.adapters;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.access.Permission;
import flyloft.api.Adapter;
import flyloft.api.Route;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Response;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What RouteTableTest holds of the API's routes, for those of every adapter. */
class AdapterTableTest {
  /** Switches every adapter on. */
  private static final String SETTINGS =
      """
      deploy { enabled: true, remote: unused, webhook-secret: a-secret-of-some-length }
      cloudbolt.legacy.enabled: true
      """;

  /** Those that ask for no permission. Each has a guard, and a test, of its own. */
  private static final String OPEN =
      """
      POST /flyloft/deploy/v1/webhook
      POST /rbac-api/v1/auth/token
      GET /packages/current/install.bash
      GET /packages/current/install.ps1
      GET /api/v1/autosign/{challenge}
      """;

  @AutoClose private static final TestApi API = new TestApi(TestPostgres.settings(SETTINGS));
  private static final List<Adapter> ADAPTERS = Adapters.all(API.services);
  private static final Sender ADMIN = API.user("admin", "*");
  private static final Sender NOBODY = API.user("nobody");
  private static final Sender LIMITED =
      API.user(
          "limited",
          Permission.listed().stream()
              .filter(Permission::takesRule)
              .map(permission -> permission + " if name = none")
              .toArray(String[]::new));

  private static Stream<Route> routes(Adapter adapter) {
    return adapter.operations().stream().map(Adapter.Operation::route);
  }

  private static String title(Route route) {
    return route.method() + " " + route.path();
  }

  @Test
  void onlyTheListedRoutesAreOpen() {
    assertThat(
            ADAPTERS.stream()
                .flatMap(AdapterTableTest::routes)
                .filter(route -> route.permission() == Permission.ANYONE)
                .map(AdapterTableTest::title))
        .containsExactlyInAnyOrderElementsOf(OPEN.lines().toList());
  }

  @TestFactory
  Stream<DynamicTest> onlyThePermissionOpensARoute() {
    return ADAPTERS.stream()
        .flatMap(
            adapter ->
                routes(adapter)
                    .filter(route -> route.permission() != Permission.ANYONE)
                    .map(
                        route ->
                            DynamicTest.dynamicTest(title(route), () -> check(adapter, route))));
  }

  private static void check(Adapter adapter, Route route) {
    assertThat(status(API.anonymous(), adapter, route)).isIn(401, 403);
    assertThat(status(API.certificate("agent.example.test"), adapter, route)).isIn(401, 403);
    assertThat(status(API.token("flyloft_guessed"), adapter, route)).isIn(401, 403);
    assertThat(status(ADMIN, adapter, route)).isNotIn(401, 403, 500);
    Permission needed = route.permission();
    if (needed == Permission.SIGNED_IN) {
      return;
    }
    List<String> others =
        Permission.listed().stream()
            .filter(other -> other != needed)
            .map(other -> "'" + other + "'")
            .toList();
    String scoped =
        ADMIN.send("POST /tokens", "{'permissions': " + others + "}").ok().path("secret").asText();
    assertThat(status(API.token(scoped), adapter, route)).isEqualTo(403);
    if (needed != Permission.SELF_MANAGE) {
      assertThat(status(NOBODY, adapter, route)).isEqualTo(403);
      if (!route.limitable()) {
        assertThat(status(LIMITED, adapter, route)).isEqualTo(403);
      }
    }
  }

  private static int status(Sender sender, Adapter adapter, Route route) {
    String line = title(route).replaceAll("\\{\\w+}", "999");
    Response response = adapter.handle(sender.request(line, new byte[0]));
    response.readBody();
    return response.status();
  }
}
