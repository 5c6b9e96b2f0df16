package flyloft.catalog;

import static flyloft.catalog.Scratch.NODE;
import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Scratch.shown;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import flyloft.inventory.Reports;
import flyloft.sandbox.Call;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A server that caches its environments and has an ENC, code ids and a report processor. */
class BusySiteIT {
  private static final Path SITE = Sandbox.ROOT.resolve("target/busy-site");
  private static Sandbox sandbox;

  @BeforeAll
  static void start() throws IOException {
    Files.createDirectories(SITE);
    for (String program : new String[] {"enc", "trusted", "code-id"}) {
      String script = "#!/bin/sh\necho >> \"$0.calls\"\nexec cat \"$0.says\"\n";
      Files.writeString(SITE.resolve(program), script).toFile().setExecutable(true);
    }
    String conf =
        "versioned-code { code-id-command: \"%s/code-id\", code-content-command: /bin/true }";
    sandbox =
        Sandboxes.named(
            "busy-site",
            "--conf",
            Files.writeString(SITE.resolve("site.conf"), conf.formatted(SITE)).toString(),
            "--puppet-setting",
            "environment_timeout=unlimited",
            "--puppet-setting",
            "node_terminus=exec",
            "--puppet-setting",
            "external_nodes=" + SITE.resolve("enc"),
            "--puppet-setting",
            "trusted_external_command=" + SITE.resolve("trusted"),
            "--puppet-setting",
            "reports=store,keep");
  }

  @BeforeEach
  void reset() throws IOException {
    say("enc", "parameters: {tier: gold}");
    say("trusted", "{\"owner\": \"ops\"}");
    say("code-id", "one");
  }

  @Test
  void aDeployShowsByTheFlushAndTheOldCatalogIsNeverKeptUnderTheNewCode() {
    Scratch scratch = new Scratch(sandbox, show("'old'"));
    scratch.assertMissThenHit("new", "old");

    scratch.write("manifests/site.pp", show("'new'"));

    Reply beforeFlush = scratch.ask();
    assertThat(shown(beforeFlush)).isEqualTo("old");
    assertThat(beforeFlush.cacheVerdict()).startsWith("uncacheable; reason=not-flushed");
    flush("environment-cache");
    scratch.assertMissThenHit("code", "new");
  }

  @Test
  void dataAndTemplatesShowAsSoonAsPuppetSeesThem() {
    Scratch scratch = new Scratch(sandbox, show("\"${lookup('k')} ${template('m/t.erb')}\""));
    scratch.write("hiera.yaml", "version: 5");
    scratch.write("data/common.yaml", "k: a");
    scratch.write("modules/m/templates/t.erb", "a");
    scratch.assertMissThenHit("new", "a a");

    scratch.write("data/common.yaml", "k: bb");
    scratch.write("modules/m/templates/t.erb", "bb");

    assertThat(shown(scratch.ask())).isEqualTo("bb bb");
    flush("environment-cache");
    scratch.assertMissThenHit("code", "bb bb");
  }

  @Test
  void whatAWarmInterpreterKeepsStillCounts() {
    Scratch scratch = new Scratch(sandbox, "if $facts['now'] { $t = clock() } " + show("1"));
    scratch.write(
        "modules/m/lib/puppet/functions/clock.rb",
        "Puppet::Functions.create_function(:clock) { def clock; Time.now.to_i; end }");
    scratch.assertMissThenHit("new", "1");

    scratch.facts.put("now", true);

    for (int compile = 0; compile < 2; compile++) {
      assertThat(scratch.ask().cacheVerdict())
          .startsWith("uncacheable; reason=ruby: clock() uses now at ");
    }
  }

  @Test
  void aCatalogFromALibraryThatOutlivedItsDeployGoesWithItsJruby() {
    Scratch scratch = new Scratch(sandbox, show("word()"));
    String library = "module BusyWord; def self.get; '%s'; end; end";
    scratch.write("modules/m/lib/busy_word.rb", library.formatted("old"));
    scratch.write(
        "modules/m/lib/puppet/functions/word.rb",
        "require_relative '../../busy_word'\n"
            + "Puppet::Functions.create_function(:word) { def word; BusyWord.get; end }");
    scratch.assertMissThenHit("new", "old");

    scratch.write("modules/m/lib/busy_word.rb", library.formatted("new"));
    flush("environment-cache");
    scratch.assertMissThenHit("code", "old");
    flush("jruby-pool");
    sandbox.admin().get("/puppet/v3/environments").orThrow();

    scratch.assertMissThenHit("interpreters", "new");
  }

  @Test
  void theClassifierIsAskedOnceForEachRequest() throws IOException {
    Scratch scratch = new Scratch(sandbox, show("\"${tier} ${trusted['external']['owner']}\""));
    Files.writeString(SITE.resolve("enc.calls"), "");
    Files.writeString(SITE.resolve("trusted.calls"), "");
    scratch.assertMissThenHit("new", "gold ops");
    say("enc", "parameters: {tier: silver}");
    scratch.assertMissThenHit("classification", "silver ops");
    say("trusted", "{\"owner\": \"dev\"}");
    scratch.assertMissThenHit("classification", "silver dev");

    assertThat(Files.readAllLines(SITE.resolve("enc.calls"))).hasSize(6);
    assertThat(Files.readAllLines(SITE.resolve("trusted.calls"))).hasSize(6);
    assertThat(
            sandbox
                .admin()
                .get("/pdb/query/v4/nodes/" + NODE + "/facts/trusted")
                .json()
                .at("/0/value/external/owner")
                .asText())
        .isEqualTo("dev");

    say("enc", "environment: production");
    Reply elsewhere = scratch.ask();
    assertThat(elsewhere.json().path("environment").asText()).isEqualTo("production");
    assertThat(elsewhere.cacheVerdict()).startsWith("uncacheable; reason=not-compiled");
    Files.delete(SITE.resolve("enc.says"));
    assertThat(scratch.ask().status()).isEqualTo(500);
  }

  @Test
  void aStaticCatalogFollowsItsCodeIdAndItsFiles() throws IOException {
    String files =
        """
        file { '/x': source => 'puppet:///modules/m/x', source_permissions => use }
        file { '/d': source => 'puppet:///modules/m/d', recurse => true }
        """;
    Scratch scratch = new Scratch(sandbox, files + show("1"));
    Path file = scratch.write("modules/m/files/x", "a");
    scratch.write("modules/m/files/d/first", "a");
    scratch.assertMissThenHit("new", "1");
    assertThat(scratch.ask().json().path("metadata").has("/x")).isTrue();

    say("code-id", "two");
    scratch.write("modules/m/files/other", "a");
    assertAfterDeploy(scratch, "hit");
    assertThat(scratch.ask().json().path("code_id").asText()).isEqualTo("two");
    assertThat(
            sandbox.admin().get("/pdb/query/v4/catalogs/" + NODE).json().path("code_id").asText())
        .isEqualTo("two");

    scratch.write("modules/m/files/x", "b");
    assertAfterDeploy(scratch, "miss; reason=code");
    Files.setAttribute(file, "unix:mode", 0755);
    assertAfterDeploy(scratch, "miss; reason=code");
    scratch.write("modules/m/files/d/second", "a");
    assertAfterDeploy(scratch, "miss; reason=code");
  }

  @Test
  void aStaticCatalogWithAFilesTimeFollowsEveryDeploy() throws IOException {
    String resource = "file { '/x': source => 'puppet:///modules/m/x', checksum => mtime } ";
    Scratch scratch = new Scratch(sandbox, resource + show("1"));
    Path file = scratch.write("modules/m/files/x", "a");
    scratch.assertMissThenHit("new", "1");

    Files.setLastModifiedTime(file, FileTime.fromMillis(0));

    assertAfterDeploy(scratch, "miss; reason=code-metadata");
  }

  private static void assertAfterDeploy(Scratch scratch, String verdict) {
    flush("environment-cache");
    Reply answer = scratch.ask();
    assertThat(answer.cacheVerdict()).isEqualTo(verdict);
    assertThat(Scratch.withoutPerRequestFields(answer))
        .isEqualTo(Scratch.withoutPerRequestFields(scratch.askPuppet()));
  }

  @Test
  void aRubyProcessorGetsTheStoredReportAfterTheAnswer() throws IOException {
    Path gate = SITE.resolve("gate");
    Path kept = SITE.resolve("kept");
    Files.deleteIfExists(gate);
    Files.deleteIfExists(kept);
    Scratch scratch = new Scratch(sandbox, "");
    scratch.write(
        "modules/m/lib/puppet/reports/keep.rb",
        """
        Puppet::Reports.register_report(:keep) do
          def process
            600.times { sleep 0.1 unless File.exist?('%s') }
            status = resource_statuses['File[/b]']
            File.write('%s', [host, status.evaluation_time, status.events[0].message].join(' '))
          end
        end
        """
            .formatted(gate, kept));
    String path = "/puppet/v3/report/" + NODE + "?environment=" + scratch.environment;

    Reply reply =
        sandbox
            .node(NODE)
            .send(Call.put(path, "application/json", Reports.report(NODE, 7).toString()));

    assertThat(reply.text()).isEqualTo("[\"store\",\"keep\"]");
    assertThat(kept).doesNotExist();
    Files.createFile(gate);
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(kept).hasContent(NODE + " 0.0071 café \"quoted\""));
    assertThat(sandbox.directory().resolve("server1/var/reports/" + NODE)).doesNotExist();
  }

  private static void say(String program, String output) throws IOException {
    Files.writeString(SITE.resolve(program + ".says"), output);
  }

  private static void flush(String what) {
    sandbox.admin().send(Call.of("DELETE", "/puppet-admin-api/v1/" + what)).orThrow();
  }
}
