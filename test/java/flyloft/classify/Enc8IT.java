package flyloft.classify;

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

/**
 * Puppet 8 with an HTTP ENC, groups and a trusted_external_command, and then with the cache off.
 */
@Tag("full")
class Enc8IT {
  private static final String EXTERNAL = " gold {cmd => 1, rack => 7} 0";

  @Test
  void everySourceIsAnInputAndNoOutageYieldsACatalogWithoutItsClasses(@TempDir Path dir)
      throws IOException {
    try (MockEnc enc = new MockEnc()) {
      Path command = Files.writeString(dir.resolve("external"), "#!/bin/sh\necho '{\"cmd\": 1}'\n");
      assertThat(command.toFile().setExecutable(true)).isTrue();
      Path conf =
          Files.writeString(
              dir.resolve("enc.conf"),
              "flyloft.classification.enc.url: \"" + enc.url("http") + "\"\n");
      Sandbox sandbox =
          Sandboxes.named(
              "enc8",
              "--puppet",
              "8",
              "--conf",
              conf.toString(),
              "--puppet-setting",
              "trusted_external_command=" + command);
      Site site = new Site(sandbox);
      Scratch node = site.node(Scratch.NODE);
      site.group(
          "Gold", node, "'variables': {'tier': 'gold'}, 'config_data': {'app': {'list': [1]}}");
      site.api("PUT /external-data/" + node.node, "{'data': {'rack': 7}}");

      enc.says(200, "classes: {app: {word: {1: yes}}}");
      node.assertMissThenHit("new", "{1 => true} [1]" + EXTERNAL);
      enc.says(200, "classes: {app: {word: two}}");
      node.assertMissThenHit("classifier", "two [1]" + EXTERNAL);
      assertThat(site.shownByV4(node)).isEqualTo("two [1]" + EXTERNAL);
      assertThat(site.askForNode(node).orThrow().json().at("/classes/app/word").asText())
          .isEqualTo("two");
      assertThat(enc.calls).hasSize(6);

      enc.says(502, "");
      node.assertHit("two [1]" + EXTERNAL);
      site.api("DELETE /nodes/" + node.node + "/enc-answer", "");
      assertThat(node.ask().text()).contains("The ENC failed for " + node.node);
      assertThat(enc.calls).hasSize(8);

      Files.writeString(
          sandbox.directory().resolve("server1/conf.d/off.conf"),
          "flyloft.catalog-cache.enabled: false\n");
      sandbox.reload();
      enc.says(200, "classes: {app: {word: three}}");
      Reply uncached = node.ask();
      assertThat(uncached.cacheVerdict()).isEmpty();
      assertThat(Scratch.shown(uncached)).isEqualTo("three [1]" + EXTERNAL);
      assertThat(enc.calls).hasSize(9);

      sandbox.end("postgres", "INT");
      assertThat(node.ask().status()).isEqualTo(503);
      assertThat(site.askForNode(node).status()).isEqualTo(503);
      String ownFacts = "\"facts\": {\"values\": {}}, \"trusted_facts\": {\"values\": {}},";
      assertThat(sandbox.admin().send(node.v4(ownFacts, false)).status()).isEqualTo(503);
    }
  }
}
