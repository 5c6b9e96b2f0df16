package flyloft.tasks;

import static flyloft.tasks.TaskResult.row;
import static flyloft.tasks.TaskResult.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Debian's builds of DNF and Zypper, in a root that says it is of their family. */
@Tag("full")
class RealRpmTest {
  @AutoClose private RootNode node;

  @ParameterizedTest
  @CsvSource({
    "dnf, dnf-plugins-core, rhel, RedHat, dnf makecache",
    "zypper, zypper, sles, Suse, zypper refresh"
  })
  void patchingAndLocks(String manager, String debian, String id, String family, String refresh) {
    node = new RootNode(debian, "rpm", "createrepo-c");
    node.shell(
        "/srv/test/rpm-repository.sh; mkdir /var/lib/flyloft-patching; sed -i s/^ID=.*/ID=%s/ /etc/os-release"
            .formatted(id));
    node.root.write(
        "/etc/facter/facts.d/os.json",
        ScratchNode.json(
            Map.of("os", Map.of("family", family, "name", id, "release", Map.of("major", "9")))));
    node.shell(refresh);
    assertThat(
            rows(node.fact().path("packages"), "name", "current", "available", "repo", "security"))
        .containsExactly("mended 1-1 2-1 made true", "plain 1-1 2-1 made false");

    JsonNode fixes = node.run("patch", Map.of("security_only", true)).ok();
    assertThat(row(fixes, "manager", "reboot_status")).isEqualTo(manager + " not_required");
    assertThat(rows(fixes.get("packages"), "name", "after", "status"))
        .containsExactly("mended 2-1 updated");
    assertThat(row(node.fact(), "available", "security")).isEqualTo("1 0");
    assertThat(rows(node.run("patch", Map.of()).ok().get("packages"), "name"))
        .containsExactly("plain");
    assertThat(row(node.fact(), "status", "available")).isEqualTo("ok 0");

    node.assertLocks("1-1", "2-1", "9-1");
  }
}
