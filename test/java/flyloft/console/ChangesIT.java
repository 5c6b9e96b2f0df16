package flyloft.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.LocatorAssertions.ContainsTextOptions;
import com.microsoft.playwright.options.AriaRole;
import flyloft.api.Api;
import flyloft.ca.CaCalls;
import flyloft.ca.SampleCa;
import flyloft.http.Json;
import flyloft.jobs.JobNode;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Changes that an operator makes in Chromium, against a real server and a real job agent. */
class ChangesIT {
  private static final String OWN = "changes-own.example.test";
  private static final String OTHER = "changes-other.example.test";
  private static final String KEY = "changes::workers";
  private static final String ENVIRONMENT = "console_changes";
  private static final ContainsTextOptions PATIENTLY = new ContainsTextOptions().setTimeout(90_000);
  private static final Sandbox SANDBOX = Sandboxes.flyloft();

  @AutoClose private static final Chromium CHROMIUM = new Chromium();
  @AutoClose private static JobNode node;
  private static String limited;

  @BeforeAll
  static void aTeamHasOneOfTwoNodes() throws IOException {
    node = new JobNode(SANDBOX, OWN);
    SANDBOX.writeCode(
        ENVIRONMENT,
        "hiera.yaml",
        "version: 5\nhierarchy:\n- {name: f, lookup_key: flyloft_lookup}\n");
    SANDBOX.writeCode(
        ENVIRONMENT,
        "manifests/site.pp",
        "notify { 'pool': message => \"${lookup('" + KEY + "')} workers\" }");
    node.api("PUT /hiera/keys/" + KEY + "/model/type", Map.of("type", "Integer[1, 64]"));
    node.api("PUT /hiera/value", Map.of("level", "common", "key", KEY, "value", 4));
    List.of(OWN, OTHER).forEach(ChangesIT::catalog);
    node.api("POST /teams", Map.of("name", "changes"));
    for (String permission :
        List.of("nodes:read", "impact:run", "jobs:read", "jobs:run", "certificates:read")) {
      node.api(
          "POST /teams/changes/grants", Map.of("permission", permission, "rule", "name = " + OWN));
    }
    for (String permission : List.of("hiera:read", "hiera:write")) {
      node.api("POST /teams/changes/grants", Map.of("permission", permission, "object", KEY));
    }
    node.api("POST /teams/changes/grants", Map.of("permission", "groups:read"));
    node.api("POST /users", Map.of("name", "changes", "teams", List.of("changes")));
    limited = node.api("POST /tokens", Map.of("user", "changes")).path("secret").asText();
  }

  @AfterAll
  static void noScriptFailedOrWasBlocked() {
    Assertions.assertThat(CHROMIUM.complaints()).isEmpty();
  }

  private static String catalog(String name) {
    return SANDBOX
        .node(name)
        .send(AgentCalls.catalog(name, AgentCalls.facts(name), ENVIRONMENT, UUID.randomUUID()))
        .orThrow()
        .text();
  }

  private static Page open(String session, String address) {
    Page page = CHROMIUM.open(SANDBOX.env("SERVER_URL"), session);
    page.navigate("/flyloft" + address);
    return page;
  }

  private static void follow(Page page, String link) {
    page.locator("main")
        .getByRole(AriaRole.LINK, new Locator.GetByRoleOptions().setName(link).setExact(true))
        .first()
        .click();
    page.waitForLoadState();
  }

  private static void press(Page page, String button) {
    page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(button).setExact(true))
        .click();
  }

  @Test
  void aWaitingRequestIsReviewedAndSigned() {
    String name = "changes-new.sample.test";
    SANDBOX.anonymous().send(CaCalls.submit(name, SampleCa.pem(name, "<b>web</b>"))).orThrow();
    Page page = open(SANDBOX.env("ADMIN_TOKEN"), "/certificates");

    follow(page, "Review them");
    follow(page, name);
    assertThat(page.locator(".properties")).containsText("<b>web</b>");
    Assertions.assertThat(SANDBOX.anonymous().send(CaCalls.certificate(name)).status())
        .isEqualTo(404);
    press(page, "Sign");

    assertThat(page.locator("#notices")).containsText("Signed");
    Assertions.assertThat(SANDBOX.anonymous().send(CaCalls.certificate(name)).text())
        .contains("BEGIN CERTIFICATE");
  }

  @Test
  void aHieraValueIsRefusedThenAnalysedSavedAndRolledBack() {
    Page page = open(limited, "/hiera");
    follow(page, KEY);
    follow(page, "Edit");

    page.locator("#field-value").fill("100");
    assertThat(page.locator(".following .alert.bad")).containsText("Integer[1, 64]");
    press(page, "Save");
    assertThat(page.locator(".form [role=alert]")).containsText("Integer[1, 64]");
    page.waitForLoadState();

    page.locator("#field-value").fill("8");
    assertThat(page.locator(".following")).containsText("It is valid");
    press(page, "Analyse impact");
    assertThat(page.locator(".requested")).containsText("+ message => \"8 workers\"", PATIENTLY);
    assertThat(page.locator(".requested .names").first()).hasText(OWN);
    Assertions.assertThat(Chromium.barriers(page)).isEmpty();
    Assertions.assertThat(catalog(OWN)).contains("4 workers");

    press(page, "Save");
    assertThat(page.locator("#notices")).containsText("Saved as version");
    Assertions.assertThat(catalog(OWN)).contains("8 workers");

    page.locator("[aria-label=History] tbody tr").nth(1).locator("a").click();
    follow(page, "Roll the key back to here");
    assertThat(page.locator(".effects")).containsText(KEY);
    press(page, "Roll back");
    assertThat(page.locator("#notices")).containsText("Saved as version");
    Assertions.assertThat(catalog(OWN)).contains("4 workers");
  }

  @Test
  void aJobIsStartedFromItsFormAndItsLogGrows() throws IOException {
    Path gate = SANDBOX.agentDirectory(OWN).resolve("gate-" + UUID.randomUUID());
    ObjectNode definition =
        JobNode.command(
            "/bin/sh",
            "-c",
            "echo started; until [ -e \"$2\" ]; do sleep 0.1; done; echo \"$1\"",
            "sh",
            "{{text}}",
            gate.toString());
    definition.withObject("/parameters/text").put("type", "string");
    node.offer("changes-greet", definition);
    Page page = open(limited, "/jobs");
    follow(page, "Run a job");
    follow(page, "changes-greet");

    page.getByLabel("text", new Page.GetByLabelOptions().setExact(true)).fill("<b>done</b>");
    page.locator("[name=rule-field]").fill("name");
    page.locator("[name=rule-operator]").selectOption("~");
    page.locator("[name=rule-value]").fill("^changes-");
    assertThat(page.locator(".following .names")).hasText(OWN);
    assertThat(page.locator(".following")).containsText("can begin at once");
    press(page, "Start the job");

    assertThat(page.locator("#log")).containsText("started", PATIENTLY);
    assertThat(page.locator(".runs")).containsText("running");
    Files.createFile(gate);
    assertThat(page.locator("#log")).containsText("<b>done</b>", PATIENTLY);
    assertThat(page.locator(".runs")).containsText("succeeded", PATIENTLY);
    assertThat(page.locator("#live")).containsText("Run again");
  }

  @Test
  void aLimitedUserSeesOnlyTheirTeamsNodeWhereAnAdminSeesBoth() throws IOException {
    node.offer("changes-true", JobNode.command("/bin/true"));
    String job =
        "/jobs/"
            + node.api(
                    "POST /jobs",
                    Map.of("definition", "changes-true", "nodes", List.of(OWN, OTHER)))
                .path("id");
    node.api("POST " + job + "/cancel", Map.of());
    String group =
        node.api("POST /groups", Map.of("name", "Console changes", "rule", "name ~ ^changes-"))
            .path("id")
            .asText();
    String analysis =
        node.api(
                "POST /impact",
                Map.of(
                    "from",
                    ENVIRONMENT,
                    "groups",
                    List.of(Map.of("group", group, "variables", Map.of("unread", 1)))))
            .path("id")
            .asText();
    node.api("POST /impact/" + analysis + "/cancel", Map.of());
    for (String name : List.of(OWN, OTHER)) {
      Object patched = Map.of("node", name, "result", Map.of("status", "patched"));
      SANDBOX
          .admin()
          .send(
              Call.of("POST", Api.ROOT + "/patching/results")
                  .withBody("application/json", Json.write(patched)))
          .orThrow();
    }
    Page admin = open(SANDBOX.env("ADMIN_TOKEN"), "/impact/" + analysis + "/nodes");
    Page member = open(limited, "/impact/" + analysis + "/nodes");
    assertThat(admin.locator("main")).containsText(OTHER);
    assertThat(member.locator("h1")).hasText("Not found");

    for (String address :
        List.of(
            job,
            "/certificates?search=changes-",
            "/groups/" + group + "/nodes",
            "/patching/results")) {
      admin.navigate("/flyloft" + address);
      member.navigate("/flyloft" + address);
      Assertions.assertThat(admin.content()).as(address).contains(OWN, OTHER);
      Assertions.assertThat(member.content()).as(address).contains(OWN).doesNotContain(OTHER);
    }
    SANDBOX.admin().send(Call.of("DELETE", Api.ROOT + "/groups/" + group)).orThrow();
  }
}
