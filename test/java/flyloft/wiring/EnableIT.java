package flyloft.wiring;

import static flyloft.sandbox.ThrowawayRoot.NAME;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.ThrowawayRoot;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One server on Debian's own packages, from stock to Flyloft and back by the two commands. */
@Tag("full")
class EnableIT {
  private static final String CADIR = "/etc/puppet/puppetserver/ca";

  @AutoClose private final ThrowawayRoot root = new ThrowawayRoot("puppetserver", "postgresql");

  @Test
  void anAgentOfTheStockCaGetsAHitAndThenAStockServerAgain() {
    install();
    String stock = configuration();
    unit("start");
    agentRun();
    unit("stop");

    flyloft("enable --ca flyloft");
    assertThat(flyloft("enable --ca flyloft")).contains("Nothing needs to change");
    unit("start");
    agentRun();
    agentRun();
    agentRun();
    assertThat(flyloft("status")).containsPattern("Catalog hits +[1-9]");
    flyloft("ca generate --certname later.example.test --out /srv/later");
    assertThat(root.run("puppetserver", "flyloft", "disable").output()).contains("First stop");
    unit("stop");

    assertThat(flyloft("disable")).contains("Exported the CA");
    assertThat(configuration()).isEqualTo(stock);
    assertThat(root.run("find", CADIR, "!", "-user", "puppet").orThrow().output()).isEmpty();
    assertThat(root.exists(CADIR + "/signed/later.example.test.pem")).isTrue();
    assertThat(root.exists("/var/lib/puppetserver/flyloft/encryption.key")).isTrue();
    root.run("rm", "-r", "/usr/share/flyloft").orThrow();
    unit("start");
    agentRun();
  }

  private void install() {
    root.copy(Sandbox.ROOT.resolve("target/plugins"), "/usr/share/flyloft");
    root.copy(Sandbox.ROOT.resolve("test/resources/flyloft/module/unit"), "/srv/unit");
    root.copy(
        Sandbox.ROOT.resolve("puppetserver-config/cli/apps/flyloft"),
        "/usr/share/puppetserver/cli/apps/flyloft");
    root.write("/etc/puppet/code/environments/production/manifests/site.pp", "notify { 'ours': }");
    root.shell(
            """
            chmod -R a+rX /usr/share/flyloft /etc/puppet/code
            sed -i 's/-Xms1g/-XX:TieredStopAtLevel=1/' /etc/default/puppetserver
            printf '%s\\n' '[main]' keylength=2048 certname=$1 server=$1 >>/etc/puppet/puppet.conf
            """,
            NAME)
        .orThrow();
  }

  private String configuration() {
    return root.shell(
            """
            find /etc/default/puppetserver /etc/puppet/puppet.conf /etc/puppet/puppetserver/*.d \
              -type f ! -name '*.bak' ! -name flyloft.conf -printf '%M %u %g ' -exec md5sum {} ';' | sort
            """)
        .orThrow()
        .output();
  }

  private String flyloft(String arguments) {
    return root.shell("cd /; puppetserver flyloft " + arguments).orThrow().output();
  }

  private void unit(String action) {
    root.run("/srv/unit", action, "puppetserver").orThrow();
  }

  private void agentRun() {
    Outcome run = root.run("puppet", "agent", "--test", "--color", "false");
    assertThat(run.status()).as(run.output()).isEqualTo(2);
    assertThat(run.output()).contains("Notify[ours]");
  }
}
