package flyloft.endpoints;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Permission;
import flyloft.api.Endpoint;
import flyloft.api.OpenApi;
import flyloft.api.Route;
import flyloft.api.Slot;
import flyloft.endpoints.TestApi.Sender;
import io.swagger.v3.parser.OpenAPIV3Parser;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds for every route, so a new one is tried without a word here. */
class RouteTableTest {
  @AutoClose private static final TestApi API = new TestApi();
  private static final Sender ADMIN = API.user("admin", "*");
  private static final Sender NOBODY = API.user("nobody");
  private static final Sender LIMITED =
      API.user(
          "limited",
          Permission.listed().stream()
              .filter(Permission::takesRule)
              .map(permission -> permission + " if name = none")
              .toArray(String[]::new));

  static Stream<Named<Route>> guarded() {
    return Endpoints.all().stream()
        .map(Endpoint::route)
        .filter(route -> route.permission() != Permission.ANYONE)
        .map(route -> Named.of(route.method() + " " + route.path(), route));
  }

  private static String line(Route route) {
    return route.method() + " " + route.path().replaceAll("\\{\\w+}", "999");
  }

  @ParameterizedTest
  @MethodSource("guarded")
  void strangersAreRefused(Route route) {
    API.anonymous().send(line(route)).refused(401, "token");
    API.certificate("agent.example.test").send(line(route)).refused(401, "no user's");
    API.token("flyloft_guessed").send(line(route)).refused(401, "unknown");
  }

  @ParameterizedTest
  @MethodSource("guarded")
  void onlyThePermissionOpensIt(Route route) {
    Permission needed = route.permission();
    assertThat(ADMIN.send(line(route)).status()).isNotIn(401, 403, 500);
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

    API.token(scoped).send(line(route)).refused(403, needed.toString());
    if (needed != Permission.SELF_MANAGE) {
      NOBODY.send(line(route)).refused(403, needed.toString());
      if (!route.limitable()) {
        LIMITED.send(line(route)).refused(403, needed.toString());
      }
    }
  }

  @Test
  void everyRouteDeclaresAPermissionAndOnlySigningInIsOpen() {
    for (Endpoint<Services> endpoint : Endpoints.all()) {
      Route route = endpoint.route();
      assertThat(route.permission()).as(route.path()).isNotNull();
      if (route.permission() == Permission.ANYONE) {
        assertThat(route.path()).startsWith("/sign-in");
      }
    }
  }

  @Test
  void theDocumentIsValidAndHasExactlyTheRoutes() {
    JsonNode document = NOBODY.send("GET /openapi.json").ok();

    assertThat(new OpenAPIV3Parser().readContents(document.toString()).getMessages()).isEmpty();
    assertThat(document).hasToString(OpenApi.of(Endpoints.all()).toString());
    assertThat(
            document
                .path("paths")
                .propertyStream()
                .flatMap(
                    path ->
                        path.getValue()
                            .propertyStream()
                            .map(
                                method ->
                                    method.getKey().toUpperCase(Locale.ROOT)
                                        + " "
                                        + path.getKey())))
        .containsExactlyInAnyOrderElementsOf(
            Endpoints.all().stream()
                .map(each -> each.route().method() + " " + each.route().path())
                .toList());
  }

  @Test
  void everyInputIsDescribed() {
    assertThat(Endpoints.all().stream().flatMap(each -> Slot.of(each.input()).stream()))
        .allSatisfy(slot -> assertThat(slot.doc()).as(slot.name()).endsWith("."));
  }
}
