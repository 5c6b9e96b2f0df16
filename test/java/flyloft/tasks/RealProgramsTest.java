package flyloft.tasks;

import static flyloft.tasks.TaskResult.row;
import static flyloft.tasks.TaskResult.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.sandbox.ThrowawayRoot;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("full")
class RealProgramsTest {
  private static final String PLAYBOOK =
      """
      - hosts: localhost
        connection: local
        gather_facts: false
        tasks:
          - {copy: {dest: /tmp/made, content: '{{ word }}'}, tags: make}
          - {fail: {msg: on purpose}, tags: fail}
      """;

  @Test
  void ansibleIsInstalledAndRunsAPlaybook() {
    try (RootNode node = new RootNode()) {
      node.root.offer("ansible-core");
      Map<String, String> word = Map.of("word", "é $(id)");
      JsonNode checked =
          node.run(
                  "run_playbook",
                  Map.of(
                      "playbook", PLAYBOOK, "extra_vars", word, "tags", "make", "check_mode", true))
              .ok();
      assertThat(row(checked, "install/method", "install/changed", "play/recap/changed"))
          .isEqualTo("package true 1");
      assertThat(node.root.exists("/tmp/made")).isFalse();

      TaskResult real = node.run("run_playbook", Map.of("playbook", PLAYBOOK, "extra_vars", word));
      assertThat(real.error()).contains("exited with 2");
      assertThat(row(real.json(), "install/changed", "play/recap/failed", "play/output"))
          .startsWith("false 1")
          .contains("on purpose");
      assertThat(node.root.read("/tmp/made")).isEqualTo(word.get("word"));
      assertThat(node.shell("ls /tmp")).doesNotContain("flyloft");
    }
  }

  @Test
  void openScapIsInstalledScansAndGoes() {
    try (RootNode node = new RootNode()) {
      node.root.offer("openscap-scanner", "ssg-debian", "ssg-debderived");
      String version =
          node.shell(
                  "apt-get -qq install --no-install-recommends ssg-debderived >/dev/null 2>&1; apt-cache show openscap-scanner | sed -n 's/^Version: //p'")
              .strip();
      assertThat(
              node.run(
                      "scanner_lifecycle",
                      Map.of("scanner", "openscap", "action", "install", "version", "0.1"))
                  .error())
          .contains("not found");
      JsonNode installed =
          node.run(
                  "scanner_lifecycle",
                  Map.of("scanner", "openscap", "action", "install", "version", version))
              .ok();
      assertThat(installed.get("ownership").asText()).isEqualTo("flyloft");
      assertThat(version).startsWith(installed.get("version").asText() + "+");

      // Debian 12's guide has content only for the releases before it.
      node.shell(
          "sed -i s/12/11/ /etc/os-release /etc/debian_version; chmod 666 /etc/passwd; ruby /srv/test/receiver.rb");
      node.run(
              "openscap_scan",
              Map.of("console_url", "http://127.0.0.1:8000", "ingest_token", "token"))
          .ok();
      String rule = ThrowawayRoot.NAME + " xccdf_org.ssgproject.content_rule_file_permissions_etc_";
      assertThat(
              rows(
                  node.readJson("/tmp/posted").get("results"),
                  "node",
                  "control_id",
                  "status",
                  "message"))
          .contains(
              rule + "passwd fail Verify Permissions on passwd File",
              rule + "group pass Verify Permissions on group File");

      JsonNode removed =
          node.run("scanner_lifecycle", Map.of("scanner", "openscap", "action", "uninstall")).ok();
      assertThat(row(removed, "present", "ownership")).isEqualTo("false none");
      assertThat(node.shell("dpkg --get-selections"))
          .contains("ssg-debderived")
          .doesNotContain("ssg-debian");
    }
  }

  @Test
  void r10kDeploysABranchAndPuppetNamesItsClasses() {
    try (RootNode node = new RootNode("r10k", "git")) {
      node.root.write(
          "/etc/puppetlabs/r10k/r10k.yaml",
          "sources: {main: {remote: /srv/control, basedir: /srv/environments}}");
      node.shell(
          "git init -b web /srv/control; cd /srv/control; touch site.pp; git add .; git -c user.name=t -c user.email=t@example.test commit -m one");
      node.run("r10k_deploy", Map.of("environment", "web")).ok();
      assertThat(node.root.exists("/srv/environments/web/site.pp")).isTrue();
      assertThat(node.run("r10k_deploy", Map.of("environment", "other")).error())
          .contains("cannot be found");

      node.apply(0, "class b {} class a {} include b, a", "--write-catalog-summary");
      assertThat(node.run("class_enumerate", Map.of()).ok().get("classes"))
          .hasToString("[\"a\",\"b\",\"settings\"]");
    }
  }
}
