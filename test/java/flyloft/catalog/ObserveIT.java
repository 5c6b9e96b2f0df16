package flyloft.catalog;

import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Scratch.shown;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Observe mode beside the stock CA, and a facts terminus that a hit would skip. */
@Tag("full")
class ObserveIT {
  private static Sandbox sandbox;

  @BeforeAll
  static void start() throws IOException {
    Path conf = Sandbox.ROOT.resolve("target/observe.conf");
    Files.writeString(conf, "flyloft.catalog-cache.mode: observe");
    sandbox =
        Sandboxes.named(
            "observe",
            "--stock-ca",
            "--conf",
            "" + conf,
            "--puppet-setting",
            "facts_terminus=yaml");
  }

  @Test
  void everyRequestIsCompiledAndCountedAsTheCacheWouldHaveAnswered() {
    Scratch node = new Scratch(sandbox, show("$facts['colour']"));
    node.facts.put("colour", "red");
    long borrows = sandbox.borrows();

    assertThat(node.ask().cacheVerdict()).isEqualTo("miss; reason=new");
    node.facts.put("unread", "reaches the terminus");
    assertThat(node.ask().cacheVerdict()).isEqualTo("miss; reason=observed-hit");
    assertThat(sandbox.directory().resolve("server1/var/yaml/facts/" + node.node + ".yaml"))
        .content()
        .contains("reaches the terminus");
    node.facts.put("colour", "blue");
    assertThat(node.ask().cacheVerdict()).isEqualTo("miss; reason=facts");

    assertThat(sandbox.borrows()).isEqualTo(borrows + 3);
    assertThat(sandbox.cli("flyloft", "status").orThrow().output())
        .contains("catalog-cache: observing", "observed-hit: 1");
  }

  @Test
  void aMismatchIsKeptAndNeverServed() {
    Scratch node = new Scratch(sandbox, show("unsteady()"));
    node.write("lib/puppet/functions/unsteady.rb", Upkeep.UNSTEADY_FUNCTION);
    Reply first = node.ask();

    Reply second = node.ask();

    assertThat(second.cacheVerdict()).isEqualTo("miss; reason=observed-mismatch");
    assertThat(shown(second)).isNotEqualTo(shown(first));
    assertThat(new Upkeep(sandbox).sql("SELECT served, resources FROM cache_mismatch"))
        .isEqualTo("f|1");
  }
}
