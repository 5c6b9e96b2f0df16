package flyloft.catalog;

import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Scratch.shown;
import static flyloft.catalog.Upkeep.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two servers that keep their environments until they are flushed. */
@Tag("full")
class UpkeepClusterIT {
  private static final List<Integer> SERVERS = List.of(1, 2);

  private final Sandbox sandbox =
      Sandboxes.named(
          "upkeep-cluster",
          "--servers",
          "2",
          "--puppet-setting",
          "environment_timeout=unlimited",
          // By default each server has its own, and they would share no catalog.
          "--puppet-setting",
          "hiera_config=$codedir/hiera.yaml");
  private final Upkeep upkeep = new Upkeep(sandbox);

  private long sum(String path) {
    return SERVERS.stream().mapToLong(server -> upkeep.count(server, path)).sum();
  }

  private Reply ask(int server, String certname, Scratch site) {
    Call call =
        AgentCalls.catalog(
            certname, AgentCalls.facts(certname), site.environment, UUID.randomUUID());
    return sandbox.node(certname).at(sandbox.serverUrl(server)).send(call).orThrow();
  }

  @Test
  void afterTheFlushEachNodeIsWarmedOnce() {
    Scratch site = new Scratch(sandbox, Scratch.NODE, "prewarm", show("'old'"));
    List<String> nodes = IntStream.range(0, 6).mapToObj(n -> "n" + n + ".example.test").toList();
    nodes.forEach(node -> ask(1, node, site));
    assertThat(ask(2, nodes.get(0), site).cacheVerdict()).isEqualTo("hit");

    // A server that had not loaded the old code would need no flush.
    Call compiled = site.call().withHeader("Cache-Control", "no-cache");
    sandbox.node(site.node).at(sandbox.serverUrl(2)).send(compiled).orThrow();

    site.write("manifests/site.pp", show("'new'"));
    patiently().until(() -> sum("catalog_prewarms/too-early") > 0);
    assertThat(sum("catalog_prewarms/cached")).isZero();
    for (int server : SERVERS) {
      Call flush = Call.of("DELETE", "/puppet-admin-api/v1/environment-cache");
      sandbox.admin().at(sandbox.serverUrl(server)).send(flush).orThrow();
    }
    upkeep.awaitNoJobs();

    assertThat(sum("catalog_prewarms/cached")).isEqualTo(nodes.size());
    for (String node : nodes) {
      assertThat(SERVERS.stream().map(server -> ask(server, node, site)))
          .allMatch(reply -> reply.cacheVerdict().equals("hit") && shown(reply).equals("new"));
    }
  }

  @Test
  void aMismatchEvictsTheCopyInAnotherServersMemory() {
    Scratch node = new Scratch(sandbox, "escaping.example.test", "shadow", show("unsteady()"));
    node.write("lib/puppet/functions/unsteady.rb", Upkeep.UNSTEADY_FUNCTION);
    String stale = shown(ask(2, node.node, node));

    upkeep.awaitRise("catalog_checks/mismatch", 1, () -> node.assertHit(stale));

    assertThat(ask(2, node.node, node).cacheVerdict()).isEqualTo("miss; reason=new");
  }
}
