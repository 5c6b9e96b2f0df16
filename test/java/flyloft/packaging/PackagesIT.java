package flyloft.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.ThrowawayRoot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code bin/package} makes of the last commit, beside Debian's own Puppet Server. */
@Tag("full")
class PackagesIT {
  private static final String SUBCOMMAND = "/usr/share/puppetserver/cli/apps/flyloft";

  @TempDir private static Path scratch;
  @AutoClose private static ThrowawayRoot root;
  private static Path dist;

  @BeforeAll
  static void buildAndCopy() {
    dist = build("first", "022");
    root = new ThrowawayRoot("puppetserver", "postgresql");
    root.copy(dist, "/srv/dist");
  }

  private static Path build(String name, String umask) {
    Path clone = scratch.resolve(name);
    String script = "umask $1 && git clone -q \"$2\" \"$3\" && \"$3/bin/package\"";
    Outcome.run("sh", "-c", script, "-", umask, Sandbox.ROOT.toString(), clone.toString())
        .orThrow();
    return clone.resolve("target/dist");
  }

  @Test
  void anotherCloneGivesTheSameBytes() throws IOException {
    assertThat(Files.readAllLines(build("second", "077").resolve("SHA256SUMS")))
        .hasSize(7)
        .isEqualTo(Files.readAllLines(dist.resolve("SHA256SUMS")));
    root.shell("cd /srv/dist; sha256sum --check SHA256SUMS").orThrow();
  }

  @Test
  void theDebAddsTheSubcommandAndStaysWhileItIsEnabled() {
    root.shell("dpkg --install /srv/dist/*.deb").orThrow();
    root.run("puppetserver", "flyloft", "enable").orThrow();
    assertThat(root.run("dpkg", "--purge", "flyloft").output()).contains("flyloft disable");

    root.run("puppetserver", "flyloft", "disable").orThrow();
    root.run("dpkg", "--purge", "flyloft").orThrow();
    assertThat(root.run("test", "-L", SUBCOMMAND).status()).isOne();
    assertThat(root.exists("/usr/share/flyloft")).isFalse();
  }

  @Test
  void theRpmFindsPuppetsOwnLayoutAndAnUpgradeKeepsTheSubcommand() {
    String apps = "/opt/puppetlabs/server/apps/puppetserver/cli/apps";
    root.offer("rpm");
    root.run("apt-get", "-qq", "install", "--no-install-recommends", "rpm").orThrow();
    root.run("mkdir", "-p", apps).orThrow();
    // RPM's database knows nothing of Debian's packages.
    root.shell("for time in 1 2; do rpm -U --nodeps --replacepkgs /srv/dist/*.rpm; done").orThrow();
    assertThat(root.run(apps + "/flyloft", "--help").orThrow().output()).contains("check-settings");

    root.run("rpm", "--erase", "flyloft").orThrow();
    assertThat(root.run("ls", "-A", apps).orThrow().output()).isEmpty();
  }

  @Test
  void puppetInstallsTheModuleWithTheFilesThatItLinksTo() {
    root.shell(
            "puppet module install --ignore-dependencies --modulepath /srv/modules"
                + " /srv/dist/flyloft-flyloft-*.tar.gz")
        .orThrow();
    assertThat(root.read("/srv/modules/flyloft/files/server/services.d/flyloft.cfg"))
        .isEqualTo(Outcome.run("cat", "puppetserver-config/services.d/flyloft.cfg").output());
  }
}
