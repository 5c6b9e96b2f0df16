package flyloft.catalog;

import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Scratch.shown;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.hiera.Datum;
import flyloft.hiera.Level;
import flyloft.hiera.lookup.LiveHiera;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Pre-warming on a real server, which does it in the environments prewarm_*. */
abstract class PrewarmRuns {
  private static final String WARMED = "catalog_prewarms/cached";

  private final Sandbox sandbox = sandbox();
  private final Upkeep upkeep = new Upkeep(sandbox);

  abstract Sandbox sandbox();

  // Or a later test's change could have these nodes compiled.
  @AfterEach
  void retire() {
    upkeep.sql("DELETE FROM last_request WHERE environment LIKE 'prewarm%'");
  }

  private Scratch node(String name, String manifest) {
    return new Scratch(sandbox, name + ".prewarm.example.test", "prewarm", manifest);
  }

  private Reply askAs(String name, Scratch site, String role) {
    String certname = name + ".prewarm.example.test";
    var facts = AgentCalls.facts(certname).put("role", role);
    return sandbox
        .node(certname)
        .send(AgentCalls.catalog(certname, facts, site.environment, UUID.randomUUID()))
        .orThrow();
  }

  @Test
  void aDeployWarmsOnlyTheNodesThatItAffectsAndThatCouldHit() {
    Scratch site = node("web", "include $facts['role']");
    String web = "class web { %s }";
    site.write("modules/web/manifests/init.pp", web.formatted(show("'old'")));
    site.write("modules/db/manifests/init.pp", "class db { " + show("'db'") + " }");
    site.write("modules/impure/manifests/init.pp", "class impure { include web $t = Timestamp() }");
    askAs("web", site, "web");
    askAs("db", site, "db");
    askAs("gone", site, "web");
    assertThat(askAs("impure", site, "impure").cacheVerdict()).startsWith("uncacheable");
    askAs("restless", site, "db");
    assertThat(askAs("restless", site, "web").cacheVerdict()).isEqualTo("miss; reason=facts");
    sandbox
        .admin()
        .send(Call.of("POST", "/flyloft/api/v1/nodes/gone.prewarm.example.test/deactivate"))
        .orThrow();
    long borrows = sandbox.borrows();

    upkeep.awaitRise(
        WARMED,
        1,
        () ->
            site.write(
                "modules/web/manifests/init.pp", web.formatted(show("$trusted['certname']"))));
    upkeep.awaitNoJobs();

    Reply warm = askAs("web", site, "web");
    assertThat(warm.cacheVerdict()).isEqualTo("hit");
    assertThat(shown(warm)).isEqualTo("web.prewarm.example.test");
    assertThat(askAs("db", site, "db").cacheVerdict()).isEqualTo("hit");
    assertThat(sandbox.borrows()).isEqualTo(borrows + 1);
  }

  @Test
  void exportsAppearOnlyOnceServedAndThenWarmTheirCollectors() {
    String name = "t" + UUID.randomUUID().toString().substring(0, 8);
    String type = "define " + name + "($text) { " + show("$text") + " }\n";
    String exporting = type + "@@" + name + " { 'out': text => '%s' }";
    Scratch exporter = node("exporter", exporting.formatted("old"));
    Scratch collector = node("collector", type + "T" + name.substring(1) + " <<| |>>");
    exporter.ask().orThrow();
    collector.assertMissThenHit("new", "old");

    upkeep.awaitRise(
        WARMED, 1, () -> exporter.write("manifests/site.pp", exporting.formatted("new")));
    collector.assertHit("old");

    upkeep.awaitRise(WARMED, 1, () -> assertThat(exporter.ask().cacheVerdict()).isEqualTo("hit"));
    collector.assertHit("new");
  }

  @Test
  void aHieraWriteAndADropWarmToo() throws IOException {
    Scratch node = node("data", show("lookup('prewarm::colour')"));
    node.write("hiera.yaml", LiveHiera.HIERA_YAML);
    try (LiveHiera hiera = new LiveHiera(sandbox)) {
      hiera.put(new Level("prewarm", 7001, ""), new Datum("prewarm", "prewarm::colour", "red"));
      node.assertMissThenHit("new", "red");

      upkeep.awaitRise(WARMED, 1, () -> hiera.put(new Datum("prewarm", "prewarm::colour", "blue")));
      node.assertHit("blue");

      String drop = "{\"node\": \"" + node.node + "\"}";
      Call call = Call.post("/flyloft/api/v1/cache/drop", "application/json", drop);
      upkeep.awaitRise(WARMED, 1, () -> sandbox.admin().send(call).orThrow());
      node.assertHit("blue");
      retire();
    }
  }

  @Test
  void aGroupWarmsItsMembers() {
    Scratch member = node("member", show("getvar('tier', 'none')"));
    member.facts.put("role", "prewarm-member");
    member.assertMissThenHit("new", "none");
    askAs("stranger", member, "other");
    String groups = "/flyloft/api/v1/groups";
    String group =
        """
        {"name": "prewarm", "rule": "role = prewarm-member", "variables": {"tier": "gold"}}
        """;
    long borrows = sandbox.borrows();

    try {
      Call add = Call.post(groups, "application/json", group);
      upkeep.awaitRise(WARMED, 1, () -> sandbox.admin().send(add).orThrow());
      upkeep.awaitNoJobs();
      member.assertHit("gold");
      assertThat(sandbox.borrows()).isEqualTo(borrows + 1);
    } finally {
      retire();
      sandbox.admin().send(Call.of("DELETE", groups + "/prewarm"));
    }
  }

  @Test
  void aBrokenDeployIsMendedAndTheSecretsOfTheWarmCatalogAreLearned() {
    Scratch node = node("mended", show("'old'"));
    node.ask().orThrow();
    String secret = "pw-" + UUID.randomUUID();

    upkeep.awaitRise(
        "catalog_prewarms/failed", 1, () -> node.write("manifests/site.pp", "fail('broken')"));
    upkeep.awaitRise(
        WARMED,
        1,
        () -> node.write("manifests/site.pp", show("Sensitive('" + secret + "').unwrap")));

    node.assertHit(secret);
    assertThat(
            upkeep.sql(
                "SELECT parameters FROM resource JOIN catalog_resource ON resource.id = resource_id"
                    + " JOIN node ON node.id = node_id WHERE title = 'shown' AND certname = '"
                    + node.node
                    + "'"))
        .isEqualTo("{\"message\": \"[redacted]\"}");
  }
}
