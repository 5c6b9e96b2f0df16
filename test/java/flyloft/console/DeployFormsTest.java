package flyloft.console;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi.Sender;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** No server takes these deploys from the queue. */
class DeployFormsTest {
  private static final String COMMIT = "0123456789".repeat(4);

  @AutoClose
  private final TestConsole console =
      new TestConsole(
          TestPostgres.settings("deploy { enabled: true, remote: /nowhere.git, dir: /nowhere }"));

  @Test
  void deploysAreQueuedFromTheFormsWithinTheGrants() {
    Visitor admin = console.user("admin", "*");
    Sender api = console.api.token(admin.session());
    assertThat(admin.get("/deploys").ok()).contains("deployed no environment");

    String two =
        new Filled(admin, "/deploys/new").type("environments", "production, fix").submit().next();
    assertThat(admin.get(two).ok()).contains("queued 2 environments", "production", "fix");
    assertThat(admin.get(two).html()).contains("hx-trigger=\"every");
    String back =
        new Filled(admin, "/deploys/new?environments=fix&commit=" + COMMIT).submit().next();
    assertThat(api.send("GET " + back).ok().at("/steps/0/asked_commit").asText()).isEqualTo(COMMIT);
    assertThat(admin.get(new Filled(admin, "/deploys/all").submit().next()).ok())
        .contains("Every branch");

    Filled removal = new Filled(admin, "/deploys/environments/production/remove");
    assertThat(removal.submit().text()).contains("protected");
    assertThat(console.user("reader", "deploys:read").post("/deploys/all").status()).isEqualTo(403);
    assertThat(api.send("GET /deploys").items("id")).hasSize(3);
  }
}
