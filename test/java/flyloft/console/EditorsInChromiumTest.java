package flyloft.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Page;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What editors.js and log.js do. */
@Tag("full")
class EditorsInChromiumTest extends FormsFixture {
  @AutoClose private static final Chromium CHROMIUM = new Chromium();

  private final Page page = CHROMIUM.open(CONSOLE.origin(), ADMIN.session());

  @AfterEach
  void nothingFailedOrIsABarrier() {
    Assertions.assertThat(Chromium.barriers(page)).isEmpty();
    Assertions.assertThat(CHROMIUM.complaints()).isEmpty();
  }

  @Test
  void conditionsAreAddedAndRemovedByKeyboardAndThePreviewFollows() {
    page.navigate("/flyloft/groups/new");
    page.locator("#field-name").fill("typed");
    page.locator("[name=rule-field]").focus();
    for (String key : "r o l e Tab Tab w e b Tab Tab Enter n a m e Tab m Tab 0 1".split(" ")) {
      page.keyboard().press(key);
    }
    assertThat(page.locator(".following .figure")).containsText("1");

    page.getByText("Analyse impact").click();
    assertThat(page.locator(".requested")).containsText("queued");
    page.getByText("Stop").click();
    assertThat(page.locator(".requested")).containsText("cancelled");
    page.locator(".remove-row").last().press("Enter");
    assertThat(page.locator(".following .figure")).containsText("8");
    assertThat(page.locator(".requested.outdated")).hasCount(1);

    page.locator("#field-name").press("Enter");
    assertThat(page.locator(".properties")).containsText("role = web");
  }

  @Test
  void aLogGrowsAsTextAndKeepsOnlyItsEnd() {
    API.send(
            "PUT /job-definitions/loud",
            "{'kind': 'command', 'user': 'root', 'command': ['/bin/true']}")
        .ok();
    long job =
        API.send("POST /jobs", "{'definition': 'loud', 'nodes': ['db01.sample.test']}")
            .ok()
            .path("id")
            .asLong();
    String printing =
        """
        INSERT INTO job_event (job_id, number, node_id, certname, kind, text)
        SELECT job_id, line, node_id, certname, 'stdout', E'\\x1b[32m<i>' || line || E'\\n'
        FROM job_run, generate_series(?, ?) AS line WHERE job_id = ?""";
    CONSOLE.api.services.database().run(db -> db.execute(printing, 1, 1, job));
    page.navigate("/flyloft/jobs/" + job);

    CONSOLE.api.services.database().run(db -> db.execute(printing, 2, 2, job));
    assertThat(page.locator("#log > *")).hasText(new String[] {"db01.sample.test", "<i>1", "<i>2"});
    CONSOLE.api.services.database().run(db -> db.execute(printing, 3, 5100, job));
    page.locator("#log.trimmed").getByText("<i>5100").waitFor();
    assertThat(page.locator("#log > *")).hasCount(5000);

    CONSOLE.api.services.database().run(db -> db.execute("UPDATE job SET last_event = 5100"));
    API.send("POST /jobs/" + job + "/cancel").ok();
    page.getByText("Run again").waitFor();
    page.reload();
    page.getByText("Next part").click();
    assertThat(page.locator("#log span").first()).hasText("<i>501");
  }

  @Test
  void fieldsThatDoNotApplyAreNeitherShownNorPosted() {
    page.navigate("/flyloft/jobs/definitions/-/new");
    page.locator("#field-name").fill("switched");
    page.locator("#field-command").fill("/bin/true");
    page.locator("#field-kind").selectOption("task");
    assertThat(page.locator("#field-command")).isHidden();
    page.locator("#field-task").fill("flyloft::patch");
    page.locator("[name=input-name]").fill("scope");
    assertThat(page.locator("[name=input-values]")).isHidden();
    page.locator("[name=input-type]").selectOption("enum");
    page.locator("[name=input-values]").fill("all\nsecurity");
    page.locator("#field-name").press("Enter");

    assertThat(page.locator("main")).containsText("One of all, security");
    page.context().grantPermissions(List.of("clipboard-read", "clipboard-write"));
    page.getByText("Copy").click();
    assertThat(page.locator(".copy")).hasText("Copied");
    Assertions.assertThat((String) page.evaluate("navigator.clipboard.readText()"))
        .startsWith("switched:\n  kind: task\n");
  }
}
