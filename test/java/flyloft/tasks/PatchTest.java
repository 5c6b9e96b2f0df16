package flyloft.tasks;

import static flyloft.tasks.TaskResult.row;
import static flyloft.tasks.TaskResult.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The task and the fact, on APT's output and on Yum's. */
class PatchTest extends OnScratchNode {
  private static final String FACT = "PatchState.new(Dir.home).value";
  private static final String[] CHANGE = {"name", "before", "after", "status"};

  @BeforeEach
  void givenApt() throws IOException {
    node.write(
        "var/lib/dpkg/status",
        "installed g++ amd64 1\ninstalled tzdata all 1\ninstalled vim amd64 1\nconfig-files old all 1\n");
    node.write(
        "plan",
        """
        Inst g++ [1] (2 Debian:12.6/stable, Debian-Security:12/stable-security [amd64]) []
        Inst newlib (1 Debian:12.6/stable [amd64])
        Inst tzdata [1] (2 Debian:12.6/stable [all])
        Conf tzdata (2 Debian:12.6/stable [all])
        """);
    node.program("dpkg-query", "cat ~/var/lib/dpkg/status");
    node.program(
        "apt-get",
        """
        case $* in
          indextargets*) echo list ;;
          *--simulate*) cat ~/plan ;;
          *upgrade*) [ ! -e ~/broken ] || { echo 'dpkg broke' >&2; exit 100; }
            sed -i 's/g++ amd64 1/g++ amd64 2/' ~/var/lib/dpkg/status ;;
        esac
        """);
    for (String name : List.of("apt-cache", "apt-mark", "shutdown")) {
      node.program(name, "");
    }
  }

  @Test
  void idsWinAndOnlyPendingOnesReachTheManager() throws IOException {
    JsonNode result =
        node.run(
                "patch",
                receiver.with(
                    Map.of(
                        "security_only", true, "patch_ids", List.of("g++", "vim", "old", "lib."))))
            .ok();
    assertThat(row(result, "status", "applied", "reboot_status", "rebooting"))
        .isEqualTo("patched selected not_required false");
    assertThat(rows(result.get("packages"), CHANGE))
        .containsExactly(
            "g++ 1 2 updated",
            "vim 1 1 unchanged",
            "old - - not_installed",
            "lib. - - not_installed");
    assertThat(node.calls()).anyMatch(call -> call.endsWith("--only-upgrade install g++:amd64"));
    assertThat(receiver.requests)
        .containsExactly("/api/v1/patching/results Bearer " + Receiver.TOKEN);
    assertThat(row(receiver.posted(), "node", "status"))
        .isEqualTo(ScratchNode.CERTNAME + " patched");

    node.run("patch", Map.of("patch_ids", List.of("vim"))).ok();
    assertThat(node.calls()).noneMatch(call -> call.contains(" -y "));
  }

  @Test
  void idsThatAManagerWouldMisreadAreRefused() throws IOException {
    for (List<String> ids :
        List.of(List.of("vim-"), List.of("-y"), List.of("a b"), List.<String>of())) {
      assertThat(refusal("patch", Map.of("patch_ids", ids))).contains("'patch_ids'");
    }
    assertThat(node.calls()).isEmpty();
  }

  @Test
  void aRebootFollowsOnlySuccess() throws IOException {
    assertThat(row(node.run("patch", Map.of("reboot", true)).ok(), "rebooting")).isEqualTo("false");
    node.write("boot/vmlinuz-7", "");
    assertThat(row(node.run("patch", Map.of()).ok(), "reboot_status", "rebooting"))
        .isEqualTo("required false");
    node.write("broken", "");
    TaskResult failed =
        node.run("patch", Map.of("reboot", "always", "patch_ids", List.of("tzdata")));
    assertThat(failed.error()).contains("dpkg broke");
    assertThat(rows(failed.json().get("packages"), CHANGE)).containsExactly("tzdata 1 1 failed");
    assertThat(node.calls()).noneMatch(call -> call.startsWith("shutdown"));

    Files.delete(node.root.resolve("broken"));
    receiver.nextStatuses.add(403);
    JsonNode result = node.run("patch", receiver.with(Map.of("reboot", "if-needed"))).ok();
    assertThat(result.get("post_error").asText()).contains("403");
    assertThat(node.calls()).last().asString().startsWith("shutdown -r +1");
  }

  @Test
  void theFactAsksAgainOnlyAfterAChangeAndThenKeepsItsDate() throws IOException {
    JsonNode fact = evaluate(FACT);
    assertThat(row(fact, "status", "available", "security", "reboot_required"))
        .isEqualTo("ok 2 1 false");
    node.calls();
    assertThat(evaluate(FACT)).isEqualTo(fact);
    assertThat(node.calls()).isEmpty();

    String later = "Time.singleton_class.prepend(Module.new { def now = super + %d }); " + FACT;
    node.write("var/lib/apt/lists/x_InRelease", "");
    assertThat(evaluate(later.formatted(600))).isEqualTo(fact);
    assertThat(node.calls()).isNotEmpty();
    assertThat(evaluate(later.formatted(90_000)).get("last_checked"))
        .isNotEqualTo(fact.get("last_checked"));
  }

  @Test
  void aLongListIsCutAfterTheSecurityUpdatesAndAFailedCheckHasNoCounts() throws IOException {
    StringBuilder plan = new StringBuilder(node.read("plan"));
    for (int i = 0; i < 600; i++) {
      plan.append("Inst a%d:i386 [1] (2 Debian:12/stable [i386])\n".formatted(i));
    }
    node.write("plan", plan.toString());
    node.write("state.json", "{half");
    JsonNode fact = evaluate(FACT);
    assertThat(row(fact, "available", "truncated", "packages/0/name", "packages/1/name"))
        .isEqualTo("602 true g++ a0");
    assertThat(fact.get("packages")).hasSize(500);

    node.write("run/reboot-required", "");
    node.program("apt-get", "");
    fact = evaluate(FACT);
    assertThat(row(fact, "status", "available", "reboot_status"))
        .isEqualTo("check_failed - required");
    assertThat(fact.get("error").asText()).contains("no package lists");
  }

  /** This output is written from Yum's manual, not recorded. */
  @Test
  void yumsWrappedRowsAreReadAndAnUnknownNeedToRebootIsNoReason() throws IOException {
    node.write("etc/os-release", "ID=\"centos\"\nID_LIKE=\"rhel fedora\"\n");
    node.program(
        "rpm",
        "echo '9 kernel x86_64 3-2'; echo '8 kernel x86_64 3-1'; echo '1 a.long-name noarch 1:1-1'");
    node.program(
        "yum",
        """
        case $* in
          *--security*) printf '\\nkernel.x86_64  3-3  updates\\n'; exit 100 ;;
          *check-update) printf '\\na.long-name.noarch\\n      1:2-1   base\\nkernel.x86_64  3-3  updates\\n'
            printf 'Obsoleting Packages\\nnew.noarch 1-1 base\\n    old.noarch 1-1 @base\\n'; exit 100 ;;
          *needs-restarting*) exit 1 ;;
        esac
        """);
    assertThat(
            rows(
                evaluate(FACT).get("packages"), "name", "current", "available", "repo", "security"))
        .containsExactly("kernel 3-2 3-3 updates true", "a.long-name 1:1-1 1:2-1 base false");
    JsonNode result = node.run("patch", Map.of("security_only", true, "reboot", true)).ok();
    assertThat(row(result, "manager", "reboot_status", "rebooting")).isEqualTo("yum unknown false");
    assertThat(node.calls()).contains("yum -y upgrade kernel.x86_64");
  }

  @Test
  void aProgramThatHangsIsEnded() throws IOException {
    node.program("hang", "exec sleep 100");
    assertThat(evaluate("[refusal { Command.new(timeout: 0.1).run('hang') }]").get(0).asText())
        .contains("did not end");
  }
}
