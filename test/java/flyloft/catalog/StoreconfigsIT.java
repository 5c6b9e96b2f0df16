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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * One site that has {@code storeconfigs} without the termini, with them, and at last not at all.
 */
@Tag("full")
class StoreconfigsIT {
  @Test
  void flyloftServesExportsUnlessTheSiteHasATerminusOrSwitchesThemOff() throws IOException {
    Sandbox sandbox = Sandboxes.unstarted("storeconfigs");
    sandbox.start(Sandboxes.withPort("--puppet-setting", "storeconfigs=true"));
    Scratch exporter =
        new Scratch(
            sandbox, "exporter.example.test", "@@notify { 'shown': message => $facts['word'] }");
    Scratch collector = new Scratch(sandbox, "Notify <<| |>>");
    exporter.facts.put("word", "one");
    exporter.ask().orThrow();
    collector.assertMissThenHit("new", "one");

    // The PuppetDB that this terminus talks to is Flyloft's own listener.
    Path server = sandbox.directory().resolve("server1");
    edit(
        server.resolve("conf.d/puppetserver.conf"),
        "\"([^\"]*)/usr/lib/puppetserver/ruby/vendor_ruby\"",
        "$0, \"$1/termini/usr/lib/ruby/vendor_ruby\"");
    Files.writeString(
        server.resolve("puppet/puppetdb.conf"),
        "[main]\nserver_urls = " + sandbox.env("PDB_URL") + "\n");
    sandbox.reload();
    exporter.facts.put("word", "two");
    exporter.ask().orThrow();
    Reply throughTerminus = collector.ask();
    assertThat(shown(throughTerminus)).isEqualTo("two");
    assertThat(throughTerminus.cacheVerdict()).startsWith("uncacheable; reason=server");
    assertThat(sandbox.cli("flyloft", "status").output()).contains("uses the puppetdb terminus");

    edit(server.resolve("puppet/puppet.conf"), "storeconfigs = true", "");
    Files.writeString(server.resolve("conf.d/off.conf"), "flyloft.exports.enabled: false");
    sandbox.reload();
    assertThat(collector.ask().orThrow().text()).doesNotContain("shown");
    new Scratch(sandbox, show("$settings::storeconfigs")).assertMissThenHit("new", "false");
  }

  private static void edit(Path file, String regex, String replacement) throws IOException {
    Files.writeString(file, Files.readString(file).replaceFirst(regex, replacement));
  }
}
