package flyloft.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static flyloft.console.Routines.link;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Page;
import flyloft.api.Api;
import flyloft.console.web.Url;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Daily work on the fleet, in Chromium, against a real server. */
class ConsoleIT {
  private static final String NODE = "console-broken.example.test";
  private static final String OTHER = "console-other.example.test";
  private static final String PASSWORD = "correct horse battery";
  private static final Sandbox SANDBOX = Sandboxes.flyloft();

  @AutoClose private static final Chromium CHROMIUM = new Chromium();

  @BeforeAll
  static void aNodeFails() {
    SANDBOX.writeCode(
        "console",
        "manifests/site.pp",
        "exec { 'migrate <b>': command => '/bin/sh -c \"exit 3\"' }");
    Assertions.assertThat(SANDBOX.agent(NODE, "--environment", "console").status()).isEqualTo(4);
    SANDBOX
        .node(OTHER)
        .send(AgentCalls.catalog(OTHER, AgentCalls.facts(OTHER), "console", UUID.randomUUID()))
        .orThrow();
  }

  @AfterAll
  static void noScriptFailedOrWasBlocked() {
    Assertions.assertThat(CHROMIUM.complaints()).isEmpty();
  }

  private static void post(String path, String body) {
    SANDBOX
        .admin()
        .send(Call.post(Api.ROOT + path, "application/json", body.replace('\'', '"')))
        .orThrow();
  }

  @Test
  void anOperatorSignsInAndFindsWhyTheirNodeFailedAndSeesNoOther() {
    post("/teams", "{'name': 'console-team'}");
    for (String permission : List.of("nodes:read", "cache:read", "certificates:read")) {
      post(
          "/teams/console-team/grants",
          "{'permission': '" + permission + "', 'rule': 'name = " + NODE + "'}");
    }
    post(
        "/users",
        "{'name': 'console-user', 'teams': ['console-team'], 'password': '" + PASSWORD + "'}");
    Page page = CHROMIUM.open(SANDBOX.env("SERVER_URL"), "");

    page.navigate("/flyloft");
    Routines.signIn(page, "console-user", PASSWORD);
    assertThat(page.locator("main")).containsText("1 active node");
    assertThat(page.locator(".entries")).containsText("Exec[migrate <b>]");
    link(page, NODE).click();
    assertThat(page.locator(".alert.bad").first()).containsText("returned 3 instead of one of [0]");
    assertThat(page.locator("main")).containsText("manifests/site.pp:1");
    link(page, NODE).click();
    assertThat(page.locator("main")).containsText("Fingerprint");
    link(page, "Cache").click();
    assertThat(page.locator("main")).containsText("Why it missed");

    Set<String> rows = new HashSet<>();
    Deque<String> ahead = new ArrayDeque<>(List.of("/"));
    while (!ahead.isEmpty()) {
      String address = ahead.remove();
      if (rows.add(Visitor.pageAt(address).orElseThrow().route().path())) {
        var answer = page.request().get(Url.ROOT + address);
        Visitor.Seen seen = new Visitor.Seen(answer.status(), Map.of(), answer.text());
        Assertions.assertThat(seen.ok()).as(address).doesNotContain(OTHER);
        seen.links().stream().filter(next -> !next.startsWith(Assets.PATH)).forEach(ahead::add);
      }
    }
    Assertions.assertThat(rows).contains("/nodes.csv", "/facts/values", "/nodes/{name}/catalog");
    page.navigate("/flyloft/nodes/" + OTHER);
    assertThat(page.locator("h1")).hasText("Not found");
  }

  @Test
  void itsOwnPortsServeItAndNotTheApi() {
    for (String port : List.of("CONSOLE_URL", "CONSOLE_PLAIN_URL")) {
      Page page = CHROMIUM.open(SANDBOX.env(port), "");
      page.navigate("/");
      assertThat(page.locator("h1")).hasText("Sign in");
      page.navigate(Api.ROOT + "/sign-in");
      assertThat(page.locator("h1")).hasText("Sign in");
    }
  }

  @Test
  void theConsolesRuleOpensNoOtherRouteAndHitsAreCounted() {
    for (String path :
        List.of(
            "/flyloft/metrics",
            "/flyloft//metrics",
            "/flyloft/%6detrics",
            "/flyloft/nodes/../metrics",
            "/flyloft/agent/v1/runs")) {
      Assertions.assertThat(SANDBOX.anonymous().get(path).status()).as(path).isIn(400, 403);
    }
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                SANDBOX
                        .admin()
                        .get(Api.ROOT + "/cache/summary")
                        .orThrow()
                        .json()
                        .path("compiles")
                        .asInt()
                    > 0);
  }
}
