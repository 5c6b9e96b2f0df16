package flyloft.ca;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.ca.cadir.Cadir;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A site moves in from the stock CA, extends it, and moves out again, with its real agents. */
@Tag("full")
class MovingIT {
  private static final String OLD = "old.example.test";
  private static final String NEW = "new.example.test";

  @ParameterizedTest
  @ValueSource(strings = {"7", "8"})
  void agentsKeepRunningThroughImportExtensionAndExport(String puppet) {
    Sandbox site = Sandboxes.unstarted("ca-moving" + puppet);
    String[] stock = Sandboxes.withPort("--puppet", puppet, "--stock", "--no-puppetdb");
    Path cadir = site.directory().resolve("server1/ca");
    site.start(stock);
    // On 7 the CA stays the single one that a server makes. On 8 it is the tool's root and
    // intermediate.
    if (puppet.equals("8")) {
      site.stop();
      remove(cadir, cadir.resolveSibling("ssl"), site.directory().resolve("admin"));
      site.cli("ca", "setup").orThrow();
      site.start(stock);
    }
    assertRuns(site, OLD);
    site.node("gone.example.test");
    site.admin().send(CaCalls.revoke("gone.example.test")).orThrow();
    site.anonymous().send(CaCalls.submit(Csrs.of("waiting.test"))).orThrow();
    String bundle = Cadir.read(cadir.resolve("ca_crt.pem"));
    String listed = list(site);
    site.stop();

    site.start(Sandboxes.withPort("--puppet", puppet));

    assertThat(site.log("server1")).contains("and kept a copy in");
    assertThat(site.anonymous().send(CaCalls.certificate("ca")).text()).isEqualTo(bundle);
    assertThat(list(site)).isEqualTo(listed);
    assertRuns(site, OLD);
    site.cli("flyloft", "ca", "extend", "--ttl", "30y").orThrow();
    site.reload();
    assertRuns(site, OLD);
    assertRuns(site, NEW);
    assertThat(site.agentDirectory(NEW).resolve("ssl/certs/ca.pem")).content().isNotEqualTo(bundle);
    site.cli("ca", "sign", "--certname", "waiting.test").orThrow();
    listed = list(site);
    site.stop();

    remove(cadir);
    site.cli("flyloft", "ca", "export", cadir.toString()).orThrow();
    site.start(stock);

    assertThat(list(site)).isEqualTo(listed);
    assertRuns(site, OLD);
    assertRuns(site, NEW);
    site.node("later.example.test");
    site.cli("ca", "revoke", "--certname", NEW).orThrow();
    assertThat(site.admin().send(CaCalls.statuses("")).json().findValuesAsText("serial_number"))
        .doesNotHaveDuplicates();
  }

  private static void remove(Path... directories) {
    for (Path directory : directories) {
      Outcome.run("rm", "-r", directory.toString()).orThrow();
    }
  }

  private static String list(Sandbox site) {
    return site.admin()
        .send(CaCalls.statuses(""))
        .orThrow()
        .json()
        .valueStream()
        .map(it -> it.get("name") + " " + it.get("state") + " " + it.get("fingerprint"))
        .sorted()
        .toList()
        .toString();
  }

  private static void assertRuns(Sandbox site, String name) {
    Outcome run = site.agent(name, "--noop");
    assertThat(run.status()).as(run.toString()).isIn(0, 2);
    assertThat(run.output()).contains("Applied catalog");
  }
}
