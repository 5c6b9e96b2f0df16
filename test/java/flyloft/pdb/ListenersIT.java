package flyloft.pdb;

import static flyloft.pdb.PdbCalls.facts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Identity;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("full")
@ParameterizedClass
@ValueSource(strings = {"7", "8"})
class ListenersIT {
  private static final String VERSION = "/pdb/meta/v1/version";
  private static final String NODES =
      "/metrics/v2/read/puppetlabs.puppetdb.population%3Aname%3Dnum-nodes";

  private final Sandbox sandbox;
  private final URI tls;

  ListenersIT(String puppet) {
    sandbox = Sandboxes.named("listeners" + puppet, "--puppet", puppet);
    tls = URI.create(sandbox.env("PDB_URL"));
  }

  @Test
  void pypuppetdbWorksOnEveryPort() {
    Pypuppetdb.assertPasses(sandbox, "PDB_URL", "test_pypuppetdb");
    Pypuppetdb.assertPasses(sandbox, "SERVER_URL", "test_pypuppetdb.Queries");
    Pypuppetdb.assertPasses(sandbox, "PDB_PLAIN_URL", "test_puppetboard");
  }

  @Test
  void theTlsPortWantsAListedCertificateThatIsNotRevoked() {
    String name = "sandbox-reader.example.test";
    Caller reader = sandbox.node(name).at(tls);

    assertThat(sandbox.anonymous().at(tls).get(VERSION).status()).isEqualTo(403);
    assertThat(sandbox.node("web.example.test").at(tls).get(VERSION).status()).isEqualTo(403);
    try (Connection open = reader.connect()) {
      open.send(Call.get(VERSION)).orThrow();
      Call revoke =
          Call.put(
              "/puppet-ca/v1/certificate_status/" + name,
              PdbCalls.JSON,
              "{\"desired_state\": \"revoked\"}");
      sandbox.admin().send(revoke).orThrow();

      await().until(() -> open.send(Call.get(VERSION)).text().contains("has been revoked"));
    }
    await()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> reader.get(VERSION))
                    .isInstanceOf(UncheckedIOException.class));
  }

  @Test
  void aReloadReopensThePortsAndLeaksNothing() {
    long watchers = count("ls -l /proc/%d/fd", "inotify");
    long selectors = count("ls -l /proc/%d/fd", "eventpoll");

    for (int reload = 0; reload < 2; reload++) {
      sandbox.reload();
      sandbox.admin().at(tls).send(facts("reloaded", "{}")).orThrow();
      sandbox.admin().at(tls).get(NODES).orThrow();
    }

    assertThat(count("ls -l /proc/%d/fd", "inotify")).isEqualTo(watchers);
    assertThat(count("ls -l /proc/%d/fd", "eventpoll")).isLessThanOrEqualTo(selectors);
    // The host's port, and PuppetDB's two, the console's two and the classifier's.
    assertThat(jettyPools()).isEqualTo(6);
    assertThat(addressesOn(tls)).singleElement().asString().endsWith("0100007F");
    assertThat(addressesOn(plain())).singleElement().asString().endsWith("0100007F");
  }

  @Test
  void theSwitchClosesEverything() throws IOException {
    Path conf = sandbox.directory().resolve("server1/conf.d/test.conf");
    Files.writeString(conf, "flyloft.puppetdb.enabled: false");
    try {
      sandbox.reload();

      assertThat(sandbox.admin().get(VERSION).status()).isEqualTo(404);
      assertThat(sandbox.admin().get("/status/v1/services").json().has(PdbStatus.SERVICE))
          .isFalse();
      assertThat(addressesOn(tls)).isEmpty();
      assertThat(addressesOn(plain())).isEmpty();
    } finally {
      Files.delete(conf);
      sandbox.reload();
    }
  }

  @Test
  void theHostsOwnMetricsShowTheMbeansToThoseThatItsRuleAllows() throws IOException {
    Path conf = sandbox.directory().resolve("server1/conf.d/puppetserver.conf");
    String standard = Files.readString(conf);
    Files.writeString(conf, standard.replace("jolokia.enabled: false", "jolokia.enabled: true"));
    try {
      sandbox.reload();
      sandbox.admin().send(facts("counted", "{}")).orThrow();
      Path ssl = sandbox.directory().resolve("server1/ssl");
      Caller withCliAuth =
          sandbox
              .anonymous()
              .as(
                  Identity.read(
                      ssl.resolve("certs/server1.sandbox.test.pem"),
                      ssl.resolve("private_keys/server1.sandbox.test.pem")));

      assertThat(withCliAuth.get(NODES).orThrow().json().at("/value/Value").asInt())
          .isEqualTo(withCliAuth.get("/pdb/query/v4/nodes").json().size());
      assertThat(sandbox.node("web.example.test").get(NODES).text()).doesNotContain("Value");
    } finally {
      Files.writeString(conf, standard);
      sandbox.reload();
    }
  }

  private URI plain() {
    return URI.create(sandbox.env("PDB_PLAIN_URL"));
  }

  private List<String> lines(String command) {
    long pid = sandbox.process("server1").orElseThrow().pid();
    return Outcome.run("sh", "-c", command.formatted(pid)).output().lines().toList();
  }

  private long count(String command, String text) {
    return lines(command).stream().filter(line -> line.contains(text)).count();
  }

  private long jettyPools() {
    return lines("cat /proc/%d/task/*/comm").stream()
        .filter(thread -> thread.startsWith("qtp"))
        .map(thread -> thread.split("-", 2)[0])
        .distinct()
        .count();
  }

  /** Those that listen on that port, as the kernel writes them. */
  private List<String> addressesOn(URI url) {
    String port = String.format(Locale.ROOT, ":%04X", url.getPort());
    return lines("cat /proc/%d/net/tcp*").stream()
        .map(line -> line.strip().split("\\s+"))
        .filter(fields -> fields[1].endsWith(port) && fields[3].equals("0A"))
        .map(fields -> fields[1].replace(port, ""))
        .toList();
  }
}
