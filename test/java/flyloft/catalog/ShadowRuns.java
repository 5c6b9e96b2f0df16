package flyloft.catalog;

import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Scratch.shown;
import static flyloft.catalog.Upkeep.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import org.junit.jupiter.api.Test;

/** Shadow checks on a real server, which checks every hit in the environments shadow_*. */
abstract class ShadowRuns {
  private static final String MISMATCHES = "/flyloft/api/v1/cache/mismatches";

  private final Sandbox sandbox = sandbox();
  private final Upkeep upkeep = new Upkeep(sandbox);

  abstract Sandbox sandbox();

  private Scratch node(String name, String manifest) {
    return new Scratch(sandbox, name + ".shadow.example.test", "shadow", manifest);
  }

  @Test
  void aSoundHitIsConfirmedAndTheInventoryHearsNothingOfIt() {
    Scratch node =
        node("sound", show("[$trusted, $facts['odd']]") + "\ndefine probe {} @@probe { 'out': }");
    node.facts
        .putObject("odd")
        .put("z", "ü + 100% &")
        .put("a", 1.0)
        .put("m", 1.2345678901234567e16);
    node.ask().orThrow();
    long same = upkeep.count("catalog_checks/same");

    Reply hit = node.ask();
    assertThat(hit.cacheVerdict()).isEqualTo("hit");
    patiently().until(() -> upkeep.count("catalog_checks/same") == same + 1);

    assertThat(upkeep.sql("SELECT catalog_uuid FROM node WHERE certname = '" + node.node + "'"))
        .isEqualTo(hit.json().path("catalog_uuid").asText());
  }

  @Test
  void aFunctionThatEscapesTheScreenIsCaught() {
    Scratch node =
        node(
            "escaping",
            show("unsteady()")
                + """

                $secret = Sensitive("hunter2-${sha1(unsteady())}")
                notify { 'whole': message => $secret }
                notify { 'unwrapped': message => "password=${$secret.unwrap}" }
                """);
    node.write("lib/puppet/functions/unsteady.rb", Upkeep.UNSTEADY_FUNCTION);
    Reply first = node.ask();
    assertThat(first.cacheVerdict()).isEqualTo("miss; reason=new");

    upkeep.awaitRise("catalog_checks/mismatch", 1, () -> node.assertHit(shown(first)));

    assertThat(node.ask().cacheVerdict()).isEqualTo("miss; reason=new");
    JsonNode listed = sandbox.admin().get(MISMATCHES + "?node=" + node.node).orThrow().json();
    assertThat(listed.at("/items/0/resources").asInt()).isEqualTo(3);
    String id = listed.at("/items/0/id").asText();
    assertThat(sandbox.log("server1")).contains("cache mismatch show " + id);
    assertThat(sandbox.cli("flyloft", "cache", "mismatch", "show", id).orThrow().output())
        .contains("#<Proc:", "unwrapped", "password=[redacted]")
        .doesNotContain("hunter2");
  }

  @Test
  void aChangeBetweenTheHitAndItsCheckIsNoMismatch() {
    Scratch node = node("changing", show("'old'"));
    node.ask().orThrow();
    long mismatches = upkeep.count("catalog_checks/mismatch");

    upkeep.awaitRise(
        "catalog_checks/skipped",
        1,
        () -> {
          try (BusyJRuby busy = new BusyJRuby(sandbox)) {
            node.assertHit("old");
            node.write("manifests/site.pp", show("'new'"));
          }
        });

    assertThat(upkeep.count("catalog_checks/mismatch")).isEqualTo(mismatches);
  }
}
