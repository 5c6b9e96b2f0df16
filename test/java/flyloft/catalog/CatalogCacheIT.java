package flyloft.catalog;

import static flyloft.catalog.Scratch.NODE;
import static flyloft.catalog.Scratch.show;
import static flyloft.catalog.Scratch.shown;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With {@code environment_timeout = 0}, where every change must show in the very next catalog. */
class CatalogCacheIT {
  private static Sandbox sandbox;

  @BeforeAll
  static void start() {
    sandbox = Sandboxes.flyloft();
  }

  @Test
  void manifestsTemplatesAndDataShowAtOnce() throws IOException {
    Scratch scratch = new Scratch(sandbox, "include m");
    String body = "\"%s ${template('m/t.erb')} ${epp('m/t.epp')} ${lookup('k')}\"";
    scratch.write("modules/m/manifests/init.pp", "class m { " + show(body.formatted("a")) + " }");
    Path erb = scratch.write("modules/m/templates/t.erb", "a");
    scratch.write("modules/m/templates/t.epp", "a");
    scratch.write(
        "hiera.yaml", "{version: 5, hierarchy: [{name: a, paths: [node.yaml, all.yaml]}]}");
    scratch.write("data/all.yaml", "k: a");
    scratch.assertMissThenHit("new", "a a a a");

    scratch.write("modules/m/manifests/init.pp", "class m { " + show(body.formatted("b")) + " }");
    scratch.assertMissThenHit("code", "b a a a");
    FileTime sameTime = Files.getLastModifiedTime(erb);
    Files.setLastModifiedTime(Files.writeString(erb, "b"), sameTime);
    scratch.assertMissThenHit("code", "b b a a");
    scratch.write("modules/m/templates/t.epp", "b");
    scratch.assertMissThenHit("code", "b b b a");
    scratch.write("data/all.yaml", "k: b");
    scratch.assertMissThenHit("code", "b b b b");
    Path higherLevel = scratch.write("data/node.yaml", "k: c");
    scratch.assertMissThenHit("code", "b b b c");

    Files.delete(higherLevel);
    scratch.assertHit("b b b b");
  }

  @Test
  void anEnvironmentThatAppearsIsUsed() {
    String environment = "late_" + System.nanoTime();
    Call call = AgentCalls.catalog(NODE, AgentCalls.facts(NODE), environment, UUID.randomUUID());
    String form = new String(call.body(), UTF_8).replace("&check_environment=true", "");
    Call unchecked = Call.post(call.target(), "application/x-www-form-urlencoded", form);
    sandbox.node(NODE).send(unchecked);

    sandbox.writeCode(environment, "manifests/site.pp", show("'here'"));

    assertThat(shown(sandbox.node(NODE).send(unchecked))).isEqualTo("here");
  }

  @Test
  void theOrderAndTypeOfAFactCount() {
    Scratch scratch = new Scratch(sandbox, show("$facts['h']"));
    scratch.facts.putObject("h").put("a", 1).put("b", 2);
    scratch.assertMissThenHit("new", "{'a' => 1, 'b' => 2}");
    scratch.facts.putObject("h").put("b", 2).put("a", 1);
    scratch.assertMissThenHit("facts", "{'b' => 2, 'a' => 1}");
    scratch.facts.putObject("h").put("b", "2").put("a", 1);
    scratch.assertMissThenHit("facts", "{'b' => '2', 'a' => 1}");
  }

  @Test
  void aFactThatWouldFailTheCompileIsNotHiddenByTheCache() {
    Scratch scratch = new Scratch(sandbox, "$role = 'a' " + show("1"));
    scratch.assertMissThenHit("new", "1");
    for (String name : List.of("role", "trusted", "7")) {
      scratch.facts.put(name, "x");
      assertThat(scratch.ask().status()).as(name).isEqualTo(scratch.askPuppet().status());
      scratch.facts.remove(name);
    }
    scratch.facts.put("role", "x");
    assertThat(scratch.ask().text()).contains("Cannot reassign variable '$role'");
  }

  @Test
  void filesOutsideTheEnvironmentAreInputs(@TempDir Path outside) throws IOException {
    Path first = outside.resolve("first");
    Path second = Files.writeString(outside.resolve("second"), "a");
    Scratch scratch =
        new Scratch(
            sandbox,
            show("[file('%s', '%s'), lookup('k', String, first, none)]".formatted(first, second)));
    scratch.write(
        "hiera.yaml",
        "{version: 5, hierarchy: [{name: a, datadir: '%s', path: k.yaml}]}".formatted(outside));
    scratch.assertMissThenHit("new", "['a', 'none']");
    Files.writeString(second, "b");
    scratch.assertMissThenHit("file", "['b', 'none']");
    Files.writeString(first, "c");
    scratch.assertMissThenHit("file", "['c', 'none']");
    Files.writeString(outside.resolve("k.yaml"), "k: d");
    scratch.assertMissThenHit("file", "['c', 'd']");
  }

  @Test
  void theGlobalLayerOfHieraIsAnInputEvenWithoutItsFiles() throws IOException {
    Scratch scratch = new Scratch(sandbox, show("lookup('global_probe', String, first, none)"));
    Path data = Files.createDirectories(sandbox.directory().resolve("server1/puppet/data"));
    scratch.assertMissThenHit("new", "none");

    Path common = Files.writeString(data.resolve("common.yaml"), "global_probe: there");
    try {
      scratch.assertMissThenHit("file", "there");
    } finally {
      Files.delete(common);
    }
  }

  @Test
  void aCatalogBelongsToTheCertificateThatAskedForIt() {
    Scratch scratch = new Scratch(sandbox, show("$trusted['certname']"));
    scratch.assertMissThenHit("new", NODE);

    assertThat(shown(sandbox.admin().send(scratch.call()))).isNotEqualTo(NODE);
    scratch.assertHit(NODE);
  }

  @Test
  void richValuesFollowTheFormatAndSecretsDoNotRestInTheClear() {
    Scratch scratch =
        new Scratch(
            sandbox,
            "notify { 'a': message => Sensitive('whole-hush') } "
                + "notify { 'b': message => [Sensitive('inner-hush')] }");
    scratch.ask();

    assertThat(scratch.ask().text()).contains("whole-hush", "\"__pvalue\":\"inner-hush\"");
    Reply plain = sandbox.node(NODE).send(scratch.call().accepting("application/json"));
    assertThat(plain.cacheVerdict()).isEqualTo("miss; reason=new");
    assertThat(plain.header("Content-Type")).startsWith("application/json");
    String dump = Outcome.run("pg_dump", sandbox.env("DATABASE_URL")).orThrow().output();
    assertThat(dump.contains(scratch.environment)).isTrue();
    assertThat(dump.contains("-hush") || dump.contains("2d68757368")).isFalse();
  }

  @Test
  void simultaneousMissesCompileOnce() {
    Scratch scratch = new Scratch(sandbox, show("Integer[1, 20000].reduce |$a, $b| { $a + $b }"));
    long borrows = sandbox.borrows();

    List<CompletableFuture<Reply>> replies =
        Stream.generate(
                () -> CompletableFuture.supplyAsync(scratch::ask, work -> new Thread(work).start()))
            .limit(12)
            .toList();

    assertThat(replies.stream().map(CompletableFuture::join))
        .allMatch(reply -> shown(reply).equals("200010000"))
        .extracting(reply -> reply.json().path("catalog_uuid"))
        .doesNotHaveDuplicates();
    assertThat(sandbox.borrows()).isEqualTo(borrows + 1);
  }

  @Test
  void theVersionFollowsItsScriptWithoutACompile(@TempDir Path outside) throws IOException {
    Path version = Files.writeString(outside.resolve("version"), "v1\n");
    Scratch scratch = new Scratch(sandbox, show("1"));
    scratch.write("environment.conf", "config_version = '/bin/cat " + version + "'");
    assertThat(scratch.ask().json().path("version").asText()).isEqualTo("v1");

    Files.writeString(version, "v2\n");
    scratch.write("modules/unused/manifests/init.pp", "class unused { }");

    Reply hit = scratch.ask();
    assertThat(hit.cacheVerdict()).isEqualTo("hit");
    assertThat(hit.json().path("version").asText()).isEqualTo("v2");
  }

  @Test
  void withoutFactsTheStoredOnesAreUsed() {
    Scratch scratch = new Scratch(sandbox, show("$facts['colour']"));
    scratch.facts.put("colour", "teal");
    scratch.ask();
    Call bare = Call.get("/puppet/v3/catalog/" + NODE + "?environment=" + scratch.environment);

    assertThat(shown(sandbox.node(NODE).send(bare))).isEqualTo("teal");
    assertThat(sandbox.node(NODE).send(bare).cacheVerdict()).isEqualTo("hit");
    String v4 =
        """
        {"certname": "%s", "environment": "%s", "persistence": {"facts": false, "catalog": false}}
        """;
    Call viaPuppet =
        Call.post(
            "/puppet/v4/catalog", "application/json", v4.formatted(NODE, scratch.environment));
    assertThat(sandbox.admin().send(viaPuppet).orThrow().text()).contains("teal");
  }

  @Test
  void aFailedCompileIsNotKeptAndACallerMayAskForACompile() {
    Scratch scratch = new Scratch(sandbox, "fail('on purpose')");
    assertThat(scratch.ask().text()).contains("on purpose");
    assertThat(scratch.ask().cacheVerdict())
        .isEqualTo("uncacheable; reason=failed: at manifests/site.pp:1");

    scratch.write("manifests/site.pp", show("1"));
    scratch.assertMissThenHit("new", "1");
    Call insisting = scratch.call().withHeader("Cache-Control", "no-cache");
    assertThat(sandbox.node(NODE).send(insisting).cacheVerdict())
        .isEqualTo("miss; reason=no-cache");
  }
}
