package flyloft.hiera.lookup;

import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Scratch.shown;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.catalog.Scratch;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hiera needs neither the inventory nor the cache. */
@Tag("full")
class LookupAloneIT {
  @Test
  void theGlobalLayerSeesEachWriteWithoutTheInventory(@TempDir Path dir) throws IOException {
    Path conf = Files.writeString(dir.resolve("off.conf"), "flyloft.inventory.enabled: false");
    Sandbox sandbox = Sandboxes.named("lookup-alone", "--conf", conf.toString());
    Files.writeString(
        sandbox.directory().resolve("server1/puppet/hiera.yaml"), LiveHiera.HIERA_YAML);
    Scratch node = new Scratch(sandbox, show("hiera_array('alone')"));
    try (LiveHiera hiera = new LiveHiera(sandbox)) {
      for (int value = 1; value <= 3; value++) {
        hiera.set("common", "alone", "" + value);
        Reply reply = node.ask();
        assertThat(shown(reply)).isEqualTo("[" + value + "]");
        assertThat(reply.cacheVerdict()).isEmpty();
      }
    }
  }
}
