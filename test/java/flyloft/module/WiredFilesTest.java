package flyloft.module;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import flyloft.sandbox.ThrowawayRoot;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The module's edits of files as sites have them, and its parts that need no server. */
@Tag("full")
class WiredFilesTest {
  @AutoClose private static final ThrowawayRoot ROOT = new ThrowawayRoot();

  private final Applies applies = new Applies(ROOT);
  private final String path = "/srv/" + UUID.randomUUID();

  private String wiring(String ensure, String kind, String content) {
    return "flyloft_wiring { '%s': ensure => %s, kind => %s, content => %s, cadir => '/srv/ca' }"
        .formatted(path, ensure, kind, content);
  }

  /** Returns the file as it was wired, having checked that it is put back to the byte. */
  private String wiredAndUndone(String stock, String kind, String content) {
    ROOT.write(path, stock);
    ROOT.shell("chown nobody:nogroup $1; chmod 640 $1", path).orThrow();
    applies.once(wiring("present", kind, content));
    String wired = ROOT.read(path);
    assertThat(ROOT.apply(wiring("absent", kind, content)).status()).isEqualTo(2);
    assertThat(ROOT.read(path)).isEqualTo(stock);
    assertThat(ROOT.run("stat", "-c%U %a", path).output()).isEqualTo("nobody 640\n");
    return wired;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFF# é, rules: [\r\nauthorization: {\r\n  rules: [\r\n  { name: own }\r\n  ]\r\n}\r\n",
        "{\"authorization\": {\"rules\" : [{\"name\": \"own\"}]}}",
        "authorization.rules = [ { name: own } ]"
      })
  void rulesGoIntoAnyAuthConf(String stock) {
    String wired = wiredAndUndone(stock, "auth_rules", "file('flyloft/server/auth-rules.conf')");
    assertThat(ConfigFactory.parseString(wired).getConfigList("authorization.rules"))
        .extracting(rule -> rule.getString("name"))
        .containsOnlyOnce("own", "flyloft api");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"TK_ARGS=\"--debug\"\n", "TK_ARGS=x\nTK_ARGS='--debug' ", "TK_ARGS=--debug\r\n"})
  void theSitesOwnArgumentsStay(String stock) {
    String wired = wiredAndUndone(stock, "plugins", "'/jars'");
    assertThat(ROOT.shell("eval \"$1\"; echo \"$TK_ARGS\"", wired).output())
        .isEqualTo("--debug --plugins /jars\n");
  }

  @Test
  void aCompilerGetsItsDisabledCaBack() {
    String disabled = "puppetlabs.services.ca.certificate-authority-disabled-service/service\n";
    assertThat(wiredAndUndone(disabled, "ca", "file('flyloft/server/services.d/ca.cfg')"))
        .contains("\nflyloft.ca-service")
        .doesNotContainPattern("(?m)^puppetlabs.services.ca");
  }

  @Test
  void whatWouldStopTheServerIsRefused() {
    applies.refused(wiring("present", "plugins", "'/jars'"), "Install Puppet Server");
    ROOT.write(path, "TK_ARGS='--plugins /own'\nrules: [\n{ name: \"flyloft api\" }]");
    applies.refused(wiring("present", "plugins", "'/jars'"), "/own");
    applies.refused(
        wiring("present", "auth_rules", "'{ name: \"flyloft api\" }'"), "manage_auth_conf");
    // CloudBolt's rules are named alike, and stand beside these.
    applies.once(wiring("present", "auth_rules", "\"{ name: \\\"flyloft jobs\\\" }\\n\""));
  }

  @Test
  void theAgentsListKeepsItsTextAndItsUnitIsSound() {
    String agent =
        """
        class { 'flyloft::agent':
          servers => ['https://puppet:8140'], manage_service => false, jobs => { 'no' => %s },
        }""";
    applies.refused(agent.formatted("{ kind => task, user => root }"), "lacks its task");
    applies.once(
        agent.formatted(
            "{ kind => command, user => root, command => ['/bin/echo', '0o7', '2030-01-01', ':a', '{{x}}'] }"));

    String read = "puts FlyloftAgent::Config.new('/etc/flyloft-agent.yaml').job('no')['command']";
    assertThat(ROOT.run("ruby", "-r/usr/local/lib/flyloft-agent/config", "-e", read).output())
        .isEqualTo("/bin/echo\n0o7\n2030-01-01\n:a\n{{x}}\n");
    ROOT.offer("systemd");
    ROOT.run("apt-get", "-qq", "install", "--no-install-recommends", "systemd").orThrow();
    assertThat(ROOT.run("systemd-analyze", "verify", "flyloft-agent.service").output()).isEmpty();
  }

  @Test
  void withoutAServerASecretIsMerelySensitive() {
    ROOT.write(path, "earlier");
    String manifest = "file { '%s': content => flyloft::secret('tr0ub4dor'), show_diff => true }";
    assertThat(applies.once(manifest.formatted(path))).doesNotContain("{sha256}");
    assertThat(ROOT.read(path)).isEqualTo("tr0ub4dor");
  }
}
