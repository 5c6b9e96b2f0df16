package flyloft.module;

import static flyloft.sandbox.ThrowawayRoot.NAME;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.ThrowawayRoot;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One server's life on Debian's own packages, from stock to Flyloft and back. */
@Tag("full")
@TestMethodOrder(OrderAnnotation.class)
class ServerClassIT {
  private static final String CONF = "/etc/puppet/puppetserver";
  private static final String DATA = "/var/lib/puppetserver/flyloft";

  private static final String SERVICES =
      """
      ['puppetserver', 'flyloft-agent'].each |$unit| {
        Service <| title == $unit |> {
          provider => base,
          enable   => undef,
          start    => "/srv/unit start ${unit}",
          stop     => "/srv/unit stop ${unit}",
          status   => "/srv/unit status ${unit}",
        }
      }
      """;

  private static final String INSTALLED =
      SERVICES
          + """
          class { 'flyloft::server': source => '/srv/jars', ca => true, node_commands => true, config => %s }
          class { 'flyloft::deploy': remote => '/srv/control' }
          """;

  private static final String REMOVED =
      SERVICES
          + """
          class { 'flyloft::server': ensure => absent, purge => %b }
          class { 'flyloft::deploy': ensure => absent }
          """;

  @AutoClose private static ThrowawayRoot root;
  private static Applies applies;
  private static String stock;

  @BeforeAll
  static void installPuppetServer() {
    root = new ThrowawayRoot("puppetserver", "postgresql");
    applies = new Applies(root);
    root.offer("git", "openssh-client", "r10k", "procps");
    // Puppet's base provider of services works only where there is a kill program.
    root.run("apt-get", "-qq", "install", "--no-install-recommends", "procps").orThrow();
    root.copy(Sandbox.ROOT.resolve("target/plugins"), "/srv/jars");
    root.copy(Sandbox.ROOT.resolve("test/resources/flyloft/module/unit"), "/srv/unit");
    root.shell(
            """
            sed -i 's/-Xms1g/-XX:TieredStopAtLevel=1/' /etc/default/puppetserver
            printf '%s\\n' '[main]' keylength=2048 certname=$1 server=$1 >>/etc/puppet/puppet.conf
            """,
            NAME)
        .orThrow();
    stock = configuration();
  }

  private static String configuration() {
    return root.shell(
            """
            find /etc/default/puppetserver /etc/puppet/puppetserver /usr/share/puppetserver \
              /usr/lib/ruby/vendor_ruby/puppet/face -path '*/puppetserver/ca*' -prune -o -type f \
              -printf '%M %u %g ' -exec md5sum {} ';' | sort
            """)
        .orThrow()
        .output();
  }

  private static String flyloft(String arguments) {
    return root.shell("cd /; runuser -u puppet -- puppetserver flyloft " + arguments)
        .orThrow()
        .output();
  }

  private static String agentRun() {
    Outcome run = root.run("puppet", "agent", "--test", "--color", "false");
    assertThat(run.status()).as(run.output()).isIn(0, 2);
    return run.output();
  }

  @Test
  @Order(1)
  void theServerStartsWithFlyloftAndASecondRunChangesNothing() {
    applies.once(INSTALLED.formatted("{ 'catalog-cache.ttl' => '12h' }"));
    assertThat(flyloft("status --json")).contains("running");
    assertThat(root.read("/etc/flyloft-deploy/id_deploy.pub")).startsWith("ssh-ed25519 ");
  }

  @Test
  @Order(2)
  void itDeploysCodeAndCachesTheCatalog() {
    root.write("/srv/control/manifests/site.pp", "notify { 'from the control repository': }");
    root.shell(
            """
            cd /srv/control
            git init -qb production && git add . && git -c user.name=t -c user.email=t@t commit -qm one
            chown -R puppet: .
            """)
        .orThrow();
    flyloft("deploy run production --follow");

    assertThat(agentRun()).contains("from the control repository");
    assertThat(flyloft("cache explain " + NAME + " --json"))
        .containsPattern("cached_until\" ?: ?\"");
    assertThat(root.run("puppet", "node", "status", NAME).output()).contains(NAME);
  }

  @Test
  @Order(3)
  void theJobAgentRunsACommandAndATaskAsAnotherUser() {
    String tasks = "/usr/share/puppet/modules/probe/tasks";
    root.write(tasks + "/who.sh", "#!/bin/sh\necho \"task as $(id -un)\"\n");
    root.shell("groupadd extra && useradd --groups extra worker").orThrow();
    applies.once(
        SERVICES
            + """
            class { 'flyloft::agent':
              servers => ['https://throwaway.example.test:8140'],
              jobs    => {
                'who'  => { kind => command, user => worker, command => ['/usr/bin/id'] },
                'task' => { kind => task, user => worker, task => 'probe::who' },
              },
            }
            """);
    flyloft("job definition set who --kind command --user worker --command /usr/bin/id");
    flyloft("job definition set task --kind task --user worker --task probe::who");

    assertThat(flyloft("job run who --deadline 1m --follow --nodes " + NAME))
        .containsPattern("uid=\\d+\\(worker\\) gid=\\d+\\(worker\\) groups=\\S+\\(extra\\)")
        .doesNotContain("(root)");
    assertThat(flyloft("job run task --deadline 1m --follow --nodes " + NAME))
        .contains("task as worker");

    applies.once(SERVICES + "class { 'flyloft::agent': ensure => absent }");
    assertThat(root.run("/srv/unit", "status", "flyloft-agent").status()).isEqualTo(1);
  }

  @Test
  @Order(4)
  void aMistakeLeavesTheRunningServerAlone() {
    String before = configuration() + root.read("/run/puppetserver.pid");
    applies.refused(INSTALLED.formatted("{ 'catalog-cache.tll' => '1h' }"), "no such setting");
    applies.refused(
        SERVICES + "class { 'flyloft::server': ensure => absent, purge => true }", "ca export");
    assertThat(configuration() + root.read("/run/puppetserver.pid")).isEqualTo(before);
  }

  @Test
  @Order(5)
  void undoingLeavesAStockServerAndTheDataUntilThatIsPurged() {
    root.shell("/srv/unit stop puppetserver; [ ! -e $1/ca ] || mv $1/ca /srv/old-ca", CONF)
        .orThrow();
    flyloft("ca export " + CONF + "/ca");

    applies.once(REMOVED.formatted(false));

    assertThat(configuration()).isEqualTo(stock);
    assertThat(root.exists("/usr/share/flyloft")).isFalse();
    assertThat(agentRun()).contains("from the control repository");
    assertThat(root.exists(DATA + "/encryption.key")).isTrue();
    applies.once(REMOVED.formatted(true));
    assertThat(root.exists(DATA)).isFalse();
  }
}
