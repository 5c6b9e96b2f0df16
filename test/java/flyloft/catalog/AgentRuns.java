package flyloft.catalog;

import static flyloft.catalog.Scratch.withoutPerRequestFields;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The main job: an unmodified agent's second run is answered without Puppet. */
abstract class AgentRuns {
  abstract Sandbox sandbox();

  @ParameterizedTest
  @ValueSource(strings = {"base", "web", "db", "cache"})
  void theSecondRunBorrowsNoJruby(String role) {
    Sandbox sandbox = sandbox();
    String node = role + "-steady.example.test";
    assertApplied(sandbox.agent(node));
    assertThat(sandbox.lastCacheVerdict(node)).isEqualTo("miss; reason=new");
    JsonNode firstFacts = storedFacts(sandbox, node);
    long borrows = sandbox.borrows();

    assertApplied(sandbox.agent(node));

    assertThat(sandbox.lastCacheVerdict(node)).isEqualTo("hit");
    assertThat(sandbox.borrows()).isEqualTo(borrows);
    ObjectNode facts = storedFacts(sandbox, node);
    assertThat(facts.at("/system_uptime/seconds"))
        .isNotEqualTo(firstFacts.at("/system_uptime/seconds"));
    facts.put("memoryfree", "1 MiB").withObject("/memory/system").put("available_bytes", 1);
    assertHitEqualsAFreshCompile(sandbox.node(node), AgentCalls.catalog(node, facts));
  }

  private static void assertApplied(Outcome run) {
    assertThat(run.output()).contains("Applied catalog in").doesNotContain("Could not send report");
  }

  private static ObjectNode storedFacts(Sandbox sandbox, String node) {
    String path = "/puppet/v3/node/" + node + "?environment=production";
    return (ObjectNode) sandbox.node(node).get(path).orThrow().json().path("parameters");
  }

  private static void assertHitEqualsAFreshCompile(Caller node, Call call) {
    Reply hit = node.send(call.withHeader("Accept-Encoding", "gzip"));
    Reply fresh =
        node.send(new Call("POST", call.target() + "&fresh=1", call.headers(), call.body()));

    assertThat(hit.cacheVerdict()).isEqualTo("hit");
    assertThat(fresh.cacheVerdict()).isEqualTo("uncacheable; reason=parameter");
    assertThat(hit.json().path("resources").size()).isGreaterThan(100);
    assertThat(withoutPerRequestFields(hit).toString())
        .isEqualTo(withoutPerRequestFields(fresh).toString());
    assertThat(hit.header("Content-Type")).isEqualTo(fresh.header("Content-Type"));
    assertThat(hit.header("X-Puppet-Version")).isEqualTo(fresh.header("X-Puppet-Version"));
  }
}
