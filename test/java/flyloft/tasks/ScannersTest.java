package flyloft.tasks;

import static flyloft.tasks.TaskResult.row;
import static flyloft.tasks.TaskResult.rows;
import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * trivy.json is Trivy 0.70.0's report, with a made-up database. openscap.xml is cut from OpenSCAP
 * 1.3.7's results. inspector.json is not recorded: it has the fields that Stagehand's adapter
 * reads.
 */
class ScannersTest extends OnScratchNode {
  private static final String[] FINDING = {"benchmark_id", "control_id", "status", "severity"};

  private void givenTrivy(String version, String report) throws IOException {
    node.program(
        "trivy", "[ $1 = rootfs ] || exec echo 'Version: %s'; %s >$5".formatted(version, report));
  }

  private List<String> scan(String task, Map<String, ?> parameters) throws IOException {
    node.run(task, receiver.with(parameters)).ok();
    assertThat(receiver.requests)
        .last()
        .isEqualTo("/api/v1/compliance/results Bearer " + Receiver.TOKEN);
    assertThat(rows(receiver.posted().get("results"), "node", "timestamp"))
        .allMatch(it -> it.matches("scratch\\S+ 2\\S+Z"));
    assertThat(node.temporaryFiles()).isEmpty();
    return rows(receiver.posted().get("results"), FINDING);
  }

  @Test
  void trivysFindingsFailAndACleanScanPasses() throws IOException {
    givenTrivy("0.70.0", "cat $SAMPLES/trivy.json");
    assertThat(scan("trivy_scan", Map.of()))
        .containsExactly(
            "trivy-vuln:/srv/t (debian 12.15) CVE-0000-0001 fail high",
            "trivy-vuln:/srv/t (debian 12.15) CVE-0000-0002 fail low",
            "trivy-misconfig:Dockerfile DS-0002 fail high");
    assertThat(row(receiver.posted(), "schema_version", "source/scanner", "source/scanner_version"))
        .isEqualTo("compliance.v1 trivy 0.70.0");

    givenTrivy("0.70.0", "echo '{\"SchemaVersion\": 2}'");
    assertThat(scan("trivy_scan", Map.of()))
        .containsExactly("trivy-vuln:clean no-findings pass unknown");
  }

  @Test
  void nothingIsPostedForAScanThatCannotBeTrusted() throws IOException {
    assertThat(refusal("trivy_scan", receiver.with(Map.of()))).contains("install=true");
    givenTrivy("0.69.5", "cat $SAMPLES/trivy.json");
    assertThat(refusal("trivy_scan", receiver.with(Map.of()))).contains("malicious");
    givenTrivy("0.70.0", "head -c 500 $SAMPLES/trivy.json");
    assertThat(refusal("trivy_scan", receiver.with(Map.of()))).contains("not of schema 2");
    node.program("oscap", "echo 'No profile matching' >&2; exit 1");
    assertThat(refusal("openscap_scan", receiver.with(Map.of()))).contains("ssg-ubuntu2204-ds.xml");
    assertThat(refusal("openscap_scan", receiver.with(Map.of("datastream", "/x"))))
        .contains("No profile");
    assertThat(refusal("inspector_scan", receiver.with(Map.of("profile", "/"))))
        .contains("does not install");
    assertThat(receiver.requests).isEmpty();
  }

  @Test
  void openScapsStatusTwoMeansFindings() throws IOException {
    node.write("usr/share/xml/scap/ssg/content/ssg-ubuntu2204-ds.xml", "");
    node.program(
        "oscap",
        "[ $1 = xccdf ] || exec echo '(oscap) 1.3.7'; cp $SAMPLES/openscap.xml $6; exit 2");
    assertThat(scan("openscap_scan", Map.of()))
        .allMatch(it -> it.contains("benchmark_DEBIAN-11 "))
        .map(it -> it.split("_rule_")[1])
        .containsExactly(
            "prefer_64bit_os warn medium",
            "partition_for_home fail low",
            "service_auditd_enabled not-applicable medium",
            "file_groupowner_etc_group pass medium");
  }

  @Test
  void inspectorsStatusesAndImpactsAreMapped() throws IOException {
    node.program(
        "inspector", "[ $1 = exec ] || exec echo 'v0.1.0'; cat $SAMPLES/inspector.json; exit 100");
    assertThat(
            scan(
                "inspector_scan",
                Map.of("profile", node.path("tmp"), "inspector_path", node.path("bin/inspector"))))
        .containsExactly(
            "ssh a pass high",
            "ssh b fail medium",
            "ssh c warn low",
            "ssh d not-applicable unknown",
            "ssh e error unknown");
    assertThat(row(receiver.posted(), "results/1/message", "results/1/remediation_ref"))
        .isEqualTo("root may log in 5.2.8");
  }

  @Test
  void aBusyServerIsAskedAgainAndTheTokenStaysSecret() throws IOException {
    givenTrivy("0.70.0", "cat $SAMPLES/trivy.json");
    receiver.nextStatuses.addAll(List.of(503, 401));
    assertThat(refusal("trivy_scan", receiver.with(Map.of())))
        .contains("answered 401", "Bearer [redacted]");
    assertThat(receiver.requests).hasSize(2);
    assertThat(
            refusal(
                "trivy_scan",
                receiver.with(Map.of("console_url", receiver.url().replace("http", "ftp")))))
        .contains("'console_url' must be");
  }

  private String lifecycle(String action, String instance) throws IOException {
    Map<String, String> parameters =
        Map.of(
            "scanner",
            "trivy",
            "action",
            action,
            "console_instance",
            instance,
            "trivy_mirror",
            receiver.url());
    return row(node.run("scanner_lifecycle", parameters).ok(), "present", "ownership", "version");
  }

  @Test
  void onlyThePinnedArchiveIsInstalledAndOnlyItsOwnerRemovesIt() throws IOException {
    node.program("tar", "exec tar \"$@\"");
    givenTrivy("0.72.0", "");
    Outcome.run(
            "tar", "-czf", node.path("release"), "-C", node.path("bin"), "--remove-files", "trivy")
        .orThrow();
    receiver.file = Files.readAllBytes(node.root.resolve("release"));
    assertThat(
            refusal(
                "trivy_scan",
                receiver.with(Map.of("install", true, "trivy_mirror", receiver.url()))))
        .contains("has the SHA-256");
    assertThat(node.calls()).noneMatch(call -> call.startsWith("tar"));

    node.edit = code -> code.replaceAll("\\b\\p{XDigit}{64}\\b", sha256(receiver.file));
    assertThat(lifecycle("install", "ours")).isEqualTo("true flyloft 0.72.0");
    String marker = "var/lib/flyloft-scanners/trivy.json";
    assertThat(mode(marker)).isEqualTo("rw-------");
    assertThat(lifecycle("uninstall", "theirs")).isEqualTo("true external 0.72.0");
    Files.setPosixFilePermissions(
        node.root.resolve(marker), PosixFilePermissions.fromString("rw-rw-rw-"));
    assertThat(lifecycle("uninstall", "ours")).isEqualTo("true external 0.72.0");
    Files.setPosixFilePermissions(
        node.root.resolve(marker), PosixFilePermissions.fromString("rw-------"));
    assertThat(lifecycle("uninstall", "ours")).isEqualTo("false none ");

    lifecycle("upgrade", "ours");
    node.write("usr/local/bin/trivy", "#!/bin/sh\necho 'Version: 1.0'");
    assertThat(List.of(lifecycle("upgrade", "ours"), lifecycle("uninstall", "ours")))
        .containsOnly("true external 1.0");
    assertThat(refusal("scanner_lifecycle", Map.of("scanner", "openscap", "action", "install")))
        .contains("needs 'version'");
  }
}
