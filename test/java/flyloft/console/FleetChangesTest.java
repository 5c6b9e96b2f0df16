package flyloft.console;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.console.Visitor.Seen;
import flyloft.manifests.TestCode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The pages on the fleet that write, and those of a large fleet. */
class FleetChangesTest {
  @AutoClose private final TestConsole console = new TestConsole();
  private final Visitor ann = console.user("ann", "*");

  private void add(String node) {
    SampleFleet.commands(0).stream()
        .filter(command -> command.certname().equals(node))
        .forEach(console::apply);
  }

  private void sql(String statement) {
    console.api.services.database().run(db -> db.execute(statement));
  }

  @Test
  void anEmptySiteSaysWhatToDoOnEveryPage() {
    new TestCode(console.api.services.settings());
    assertThat(ann.crawl(2))
        .allSatisfy(
            (address, seen) -> assertThat(seen.status()).as(address + seen.text()).isLessThan(400));
    assertThat(ann.get("/").ok()).contains("No node has run yet", "puppet agent --test");
    assertThat(console.user("nobody").get("/").ok()).contains("You may not read any nodes");
  }

  @Test
  void aNodeIsRunDeactivatedAndDecommissionedInItsUsersName() {
    String page = "/nodes/web01.sample.test";
    add("web01.sample.test");
    assertThat(ann.get(page + "/run").ok()).contains("No job that you may start runs Puppet");
    console
        .api
        .token(ann.session())
        .send("PUT /job-definitions/puppet", "{'kind': 'puppet', 'user': 'root'}")
        .ok();

    assertThat(ann.post(page + "/run", "definition", "puppet", "nodes", "web01.sample.test").next())
        .isEqualTo("/jobs/1");
    assertThat(ann.get(ann.post(page + "/deactivate").next()).ok()).contains("deactivated");
    assertThat(ann.get(page + "/decommission").ok())
        .contains("certificate is revoked", "exports no resources");
    assertThat(console.user("reader", "nodes:read").post(page + "/decommission").status())
        .isEqualTo(403);
    assertThat(ann.post(page + "/decommission").next()).isEqualTo("/nodes");

    assertThat(ann.get(page).status()).isEqualTo(404);
    assertThat(
            console.api.column(
                "SELECT action FROM audit WHERE actor = 'ann' AND action LIKE 'node.%' ORDER BY id"))
        .containsExactly("node.deactivate", "node.delete");
  }

  @Test
  void aViewIsSavedForItsUserAlone() {
    String address = "/nodes?status=failed&facts=os.name";

    assertThat(ann.post("/views", "name", "Broken / now", "address", address).next())
        .isEqualTo(address);
    Seen refused = ann.post("/views", "name", "Elsewhere", "address", "//example.test/");

    assertThat(refused.status()).isEqualTo(400);
    assertThat(refused.html()).contains("value=\"Elsewhere\"", "is like /nodes");
    assertThat(ann.get("/nodes").ok()).contains("Broken / now");
    assertThat(console.user("bob", "*").get("/nodes").ok()).doesNotContain("Broken");
    ann.post("/views/remove?name=Broken+%2F+now").next();
    assertThat(ann.get("/views").ok()).contains("You have no saved views");
  }

  @Test
  void aLargeFleetsCountsAreKeptOnlyForTheSameGrants() {
    Visitor limited = console.user("dana", "nodes:read if name ~ ^n1.$");
    sql("INSERT INTO node (certname) SELECT 'n' || generate_series(1, 999)");
    assertThat(ann.get("/").ok()).contains("999 active nodes");
    sql("INSERT INTO node (certname) VALUES ('n1000')");
    assertThat(ann.get("/").ok()).contains("1,000 active nodes");

    assertThat(limited.get("/").ok()).contains("10 active nodes");
    assertThat(ann.get("/nodes.csv?sort=status").html().lines().distinct()).hasSize(1001);
  }
}
