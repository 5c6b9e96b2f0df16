package flyloft.tasks;

import static flyloft.tasks.TaskResult.row;
import static flyloft.tasks.TaskResult.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("full")
class RealAptTest {
  private static final String[] CHANGE = {"name", "before", "after", "status"};

  @AutoClose private final RootNode node = new RootNode();

  @BeforeEach
  void makeRepository() {
    node.shell("/srv/test/apt-repository.sh");
  }

  @Test
  void theFactFollowsWhatThePatchTaskDoes() {
    assertThat(node.fact()).isEmpty();
    node.apply(2, "include flyloft::patching");
    node.apply(0, "include flyloft::patching");
    JsonNode fact = node.fact();
    assertThat(rows(fact.get("packages"), "name", "available", "repo", "security"))
        .containsExactly(
            "mended 2 made-security true",
            "overtaken 3 made true",
            "brittle 2 made false",
            "g++ 2 made false",
            "plain 2 made false");
    node.shell("apt-get update");
    assertThat(node.fact()).isEqualTo(fact);

    JsonNode fixes = node.run("patch", Map.of("security_only", true)).ok();
    assertThat(rows(fixes.get("packages"), CHANGE))
        .containsExactly("mended 1 2 updated", "overtaken 1 3 updated");
    assertThat(node.shell("apt-mark showauto").lines()).contains("mended");
    assertThat(row(node.fact(), "available", "security", "reboot_required")).isEqualTo("3 0 true");

    JsonNode chosen = node.run("patch", Map.of("patch_ids", List.of("g++", "openvox-agent"))).ok();
    assertThat(rows(chosen.get("packages"), CHANGE))
        .containsExactly("g++ 1 2 updated", "openvox-agent - - not_installed");
    TaskResult all = node.run("patch", Map.of());
    assertThat(all.error()).contains("dpkg returned an error");
    assertThat(rows(all.json().get("packages"), CHANGE))
        .containsExactly("brittle 1 - failed", "plain 1 2 updated");
    assertThat(rows(node.fact().get("packages"), "name")).containsExactly("brittle");

    node.shell("touch /mended");
    assertThat(rows(node.run("patch", Map.of()).ok().get("packages"), "name", "after"))
        .containsExactly("brittle 2");
    assertThat(row(node.fact(), "status", "available")).isEqualTo("ok 0");
    node.apply(2, "class { 'flyloft::patching': ensure => absent }");
    assertThat(node.fact()).isEmpty();
    assertThat(node.root.exists("/etc/systemd/system/flyloft-package-lists.timer")).isFalse();
  }

  @Test
  void theLockHoldsMovesAndLetsGo() {
    assertThat(node.root.apply(RootNode.agentLock("1", true), "--noop").output())
        .contains("openvox-agent is absent, not 1");
    assertThat(node.root.exists(RootNode.MANIFESTS)).isFalse();
    node.assertLocks("1", "2", "9");
    assertThat(node.shell("cd %s; stat -c '%%a %%n' . *".formatted(RootNode.MANIFESTS)).lines())
        .containsExactly("700 .", "600 desired.json", "600 observed.json");
    node.shell("apt-mark unhold openvox-agent");
    assertThat(node.apply(2, RootNode.agentLock("2", true)))
        .contains("openvox-agent is not locked");
  }

  @Test
  void aServerGetsItsJavaButNoHoldOnIt() {
    String server =
        """
        class { 'flyloft::platform_lock': release_set_id => made, roles => [{role => puppet_server,
          packages => [{name => 'openvox-agent', evr => '1'}, {name => 'openvox-server', evr => '1'}],
          runtime => {java_major => 17, java_home => '/opt/java'}}] }
        """;
    String variables = "/etc/systemd/system/puppetserver.service.d/flyloft-java.env";
    node.apply(6, server);
    assertThat(node.root.exists(variables)).as("with no Java in its home").isFalse();
    node.root.write("/opt/java/bin/java", "");
    node.apply(2, server);
    node.apply(0, server);
    assertThat(node.root.read(variables)).contains("JAVA_HOME=/opt/java\n");
    assertThat(node.shell("dpkg -s openjdk-17-jre-headless >/dev/null; apt-mark showhold").lines())
        .containsExactly("openvox-agent", "openvox-server");
  }
}
