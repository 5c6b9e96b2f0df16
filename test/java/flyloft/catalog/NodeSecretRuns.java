package flyloft.catalog;

import static flyloft.catalog.Upkeep.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Identity;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code flyloft::secret()} on a real server. */
abstract class NodeSecretRuns {
  private static final String VALUE = "tr0ub4dor-and-ümlaut";
  private static final String SITE = "notify { 'secret': message => flyloft::secret('%s') }";

  private final Sandbox sandbox = sandbox();
  private final Upkeep upkeep = new Upkeep(sandbox);

  abstract Sandbox sandbox();

  /** The module's facts are left out, as they would examine this machine. */
  private Scratch withModule(String node, String kind, String manifest) {
    Scratch scratch = new Scratch(sandbox, node + ".secret.example.test", kind, manifest);
    Path home = scratch.write("modules/flyloft/metadata.json", "").getParent();
    Outcome.run("cp", "-RLT", Sandbox.ROOT.resolve("module").toString(), home.toString()).orThrow();
    Outcome.run("rm", "-rf", home.resolve("lib/facter").toString()).orThrow();
    return scratch;
  }

  private static String ciphertext(Reply catalog) {
    JsonNode text = catalog.orThrow().json().findValue("__pvalue");
    assertThat(text).as(catalog.text()).isNotNull();
    return text.asText();
  }

  @Test
  void aRealAgentDecryptsItAndTellsNobody(@TempDir Path directory) throws IOException {
    assertDecrypted("rsa", directory);
  }

  void assertDecrypted(String keyType, Path directory) throws IOException {
    String node = keyType + ".secret.example.test";
    Files.writeString(directory.resolve("password"), "earlier\n");
    String manifest =
        """
        file { '%1$s/password': content => flyloft::secret(Sensitive('%2$s')) }
        file { '%1$s/empty': content => flyloft::secret('') }
        notify { 'shown': message => flyloft::secret('%2$s') }
        """;
    String environment =
        withModule("writer", "scratch", manifest.formatted(directory, VALUE)).environment;

    Outcome run = sandbox.agent(node, "--environment", environment, "--key_type", keyType);

    assertThat(run.status()).as(run.output()).isEqualTo(2);
    assertThat(run.output()).doesNotContain("tr0ub4dor");
    assertThat(directory.resolve("password")).hasBinaryContent(VALUE.getBytes(UTF_8));
    assertThat(directory.resolve("empty")).isEmptyFile();
    Path kept = sandbox.agentDirectory(node).resolve("var/client_data/catalog/" + node + ".json");
    assertThat(Files.readString(kept)).contains("flyloft::decrypt").doesNotContain("tr0ub4dor");
    assertThat(sandbox.lastCacheVerdict(node)).isEqualTo("miss; reason=new");
  }

  @Test
  void theCatalogIsCachedUntilTheKeyChanges() {
    Scratch node = withModule("cached", "scratch", SITE.formatted(VALUE));
    String text = ciphertext(node.ask());
    assertThat(node.ask().cacheVerdict()).isEqualTo("hit");
    assertThat(ciphertext(node.askPuppet())).isEqualTo(text);
    assertThat(upkeep.sql("SELECT count(*) FROM secret_use WHERE certname = '" + node.node + "'"))
        .as("the value is learned, and its ciphertext is not")
        .isEqualTo("1");

    KeyPair keys = Identity.newRsaKeys(2048);
    Caller rekeyed = enrolAgain(node.node, keys);
    Reply anew = rekeyed.send(node.call());
    assertThat(anew.cacheVerdict()).isEqualTo("miss; reason=certificate");
    assertThat(ciphertext(anew)).isNotEqualTo(text);

    Reply renewed = enrolAgain(node.node, keys).send(node.call());
    assertThat(renewed.cacheVerdict()).isEqualTo("hit");
    assertThat(ciphertext(renewed)).isEqualTo(ciphertext(anew));
  }

  private Caller enrolAgain(String node, KeyPair keys) {
    sandbox.admin().send(Call.of("DELETE", "/puppet-ca/v1/certificate_status/" + node)).orThrow();
    return sandbox.anonymous().as(Identity.enrol(sandbox.anonymous(), node, keys));
  }

  @Test
  void anotherClientGetsWhatNobodyCanReadAndTheNodeNeverGetsThat() {
    Scratch node = withModule("watched", "scratch", SITE.formatted(VALUE));
    assertThat(ciphertext(sandbox.admin().send(node.call()))).startsWith("v1..");
    assertThat(ciphertext(node.ask())).startsWith("v1.").doesNotStartWith("v1..");
    assertThat(sandbox.admin().send(node.v4("", false)).orThrow().text())
        .doesNotContain("tr0ub4dor");
  }

  @Test
  void aShadowCheckFindsTheSameText() {
    Scratch node = withModule("shadowed", "shadow", SITE.formatted(VALUE));
    node.ask().orThrow();
    upkeep.awaitRise("catalog_checks/same", 1, () -> node.ask().orThrow());
    assertThat(node.ask().cacheVerdict()).isEqualTo("hit");
  }

  @Test
  void aNewValueIsWarmedForTheNodesKey() {
    Scratch node = withModule("warmed", "prewarm", SITE.formatted(VALUE));
    String before = ciphertext(node.ask());
    long warmed = upkeep.count("catalog_prewarms/cached");

    node.write("manifests/site.pp", SITE.formatted(VALUE + "-2"));
    patiently().until(() -> upkeep.count("catalog_prewarms/cached") > warmed);

    Reply hit = node.ask();
    assertThat(hit.cacheVerdict()).isEqualTo("hit");
    assertThat(ciphertext(hit)).isNotEqualTo(before).isEqualTo(ciphertext(node.askPuppet()));
  }

  @Test
  void theModulesClassesAreCacheable() {
    String manifest =
        """
        class { 'flyloft::server': source => '/srv/jars', encryption_key => flyloft::secret('key') }
        class { 'flyloft::deploy': remote => '/srv/control.git' }
        class { 'flyloft::agent': servers => ['https://localhost:8140'] }
        """;
    Scratch node = withModule("classes", "scratch", manifest);
    assertThat(node.ask().orThrow().cacheVerdict()).isEqualTo("miss; reason=new");
    assertThat(node.ask().cacheVerdict()).isEqualTo("hit");
  }
}
