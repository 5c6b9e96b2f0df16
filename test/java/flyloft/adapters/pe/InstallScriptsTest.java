package flyloft.adapters.pe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.ThrowawayRoot;
import flyloft.yaml.RubyYaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The scripts run here only with stand-ins for every program that could change the machine. */
class InstallScriptsTest {
  private static final String KEY =
      "-----BEGIN PGP PUBLIC KEY BLOCK-----\n\nS0VZ\n-----END PGP PUBLIC KEY BLOCK-----";
  private static final String PUPPET =
      """
      case "$*" in
        'config print '*) echo "$SCRATCH/node/$3" ;;
        'resource service puppet') echo "  ensure   => 'running'," ;;
      esac
      """;

  @TempDir private Path scratch;

  /** As {@code curl ... | bash -s}, with nothing but stand-ins on the path. */
  private Outcome bash(
      String install, String manager, Map<String, String> variables, String... arguments)
      throws IOException {
    Scripts.standIn(scratch, "bin/" + manager, "cat >/dev/null");
    Scripts.standIn(scratch, "bin/rpm", "");
    Scripts.standIn(scratch, "bin/id", "echo 0");
    Scripts.standIn(scratch, "bin/puppet", PUPPET);
    Scripts.standIn(scratch, "bin/mv", "mv \"$@\"");
    Scripts.standIn(scratch, "bin/install", "install $1 $2 $3 $4 \"$SCRATCH/${5#\"$SCRATCH\"}\"");
    Path script = Scripts.save(scratch, install, "install.bash");
    List<String> line =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                "cat \"$0\" | PATH=\"${0%/*}/bin\" /bin/bash -s -- \"$@\"",
                script.toString()));
    line.addAll(List.of(arguments));
    return Outcome.run(line, variables);
  }

  private String keyFile() throws IOException {
    return Files.writeString(scratch.resolve("key.asc"), "\uFEFF" + KEY.replace("\n", "\r\n"))
        .toString();
  }

  private Object yaml(String file) throws IOException {
    return RubyYaml.read(Files.readAllBytes(scratch.resolve(file)), file);
  }

  @Test
  void argumentsReachPuppetConfAndTheRequestAsText() throws IOException {
    Files.writeString(
        Files.createDirectory(scratch.resolve("node")).resolve("csr_attributes"), "earlier");
    String odd = "it's: #1 $(id) & \\ \"x\"=y";
    bash(
            "",
            "apt-get",
            Map.of("FLYLOFT_ENROLMENT_TOKEN", "flyloft-secret"),
            "main:server=other",
            "agent:environment=" + odd,
            "extension_requests:pp_role=" + odd,
            "extension_requests:1.3.6.1.4.1.34380.1.2.1=007",
            "--puppet-service-enable",
            "manual")
        .orThrow();

    assertThat(Files.readAllLines(scratch.resolve("calls")))
        .anyMatch(call -> call.matches("apt-get install -y .* puppet-agent"))
        .noneMatch(call -> call.contains("/etc/") || call.contains("flyloft-secret"))
        .containsSubsequence(
            "puppet config set server puppet --section main",
            "puppet config set masterport 8141 --section main",
            "puppet config set server other --section main",
            "puppet config set environment " + odd + " --section agent",
            "puppet resource service puppet ensure=running enable=manual");
    assertThat(yaml("node/csr_attributes"))
        .isEqualTo(
            Map.of(
                "custom_attributes", Map.of("challengePassword", "flyloft-secret"),
                "extension_requests", Map.of("pp_role", odd, "1.3.6.1.4.1.34380.1.2.1", "007")));
    assertThat(scratch.resolve("node/csr_attributes.old")).hasContent("earlier");
    assertThat(scratch.resolve("node/localcacert")).hasContent(Scripts.BUNDLE);
  }

  @ParameterizedTest
  @CsvSource({
    "dnf, etc/yum.repos.d/flyloft-agent.repo, baseurl=https://r.example.test/el/$releasever",
    "zypper, etc/zypp/repos.d/flyloft-agent.repo, gpgcheck=1",
    "apt-get, etc/apt/sources.list.d/flyloft-agent.list, flyloft-agent.asc] https://r.example.test stable main"
  })
  void theOperatorsRepositoryIsAddedWithItsKey(String manager, String file, String text)
      throws IOException {
    String install =
        """
        package: openvox-agent, server: pool.example.test
        apt { source: "https://r.example.test stable main", key-file: "KEY" }
        yum { url: "https://r.example.test/el/$releasever", key-file: "KEY" }
        """
            .replace("KEY", keyFile());
    bash(install, manager, Map.of()).orThrow();

    assertThat(scratch.resolve(file)).content().contains(text);
    assertThat(scratch.resolve("etc"))
        .isDirectoryRecursivelyContaining(
            key -> key.toString().matches(".*(\\.asc|KEY-flyloft-agent)"));
    assertThat(Files.readAllLines(scratch.resolve("calls")))
        .anyMatch(call -> call.matches(manager + " .*install .*openvox-agent"))
        .contains("puppet config set server pool.example.test --section main");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hunter2",
        "mian:a=hunter2",
        "main:a=hunter2\nb",
        "main:a=--hunter2",
        "--x=hunter2",
        "--puppet-service-ensure"
      })
  void aBadArgumentStopsItBeforeAnyChange(String argument) throws IOException {
    Outcome outcome = bash("", "apt-get", Map.of(), "main:a=b", argument);
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.output()).startsWith("install.bash: ").doesNotContain("hunter2");
    assertThat(scratch.resolve("calls")).doesNotExist();
  }

  @Test
  void aServiceThatIsNotAsAskedIsAFailure() throws IOException {
    assertThat(
            bash("", "yum", Map.of(), "--puppet-service-ensure", "stopped", "--package", "none")
                .output())
        .contains("the service puppet is not stopped");
    assertThat(scratch.resolve("calls")).content().doesNotContain("yum");
  }

  @Test
  void onlyWhatIsCheckedGoesIntoAScript() throws IOException {
    assertThat(Scripts.fetch(scratch, "", "install.ps1", "a';b").status()).isEqualTo(400);
    assertThat(new String(Scripts.fetch(scratch, "", "install.ps1", "a").readBody(), UTF_8))
        .contains("$server = 'a'", "$port = '443'")
        .doesNotContain("'@", "Not for the nodes");
    Map.of(
            "server: \"a b\"",
            "install.server",
            "yum.url: \"https://r.example.test\"",
            "install.yum.key-file",
            "yum { url: \"https://r.example.test\", key-file: \"" + scratch + "/ca.pem\" }",
            "public key",
            "msi.url: \"https://r.example.test/a.msi\"",
            "install.msi.sha256")
        .forEach(
            (install, cause) ->
                assertThatThrownBy(() -> Scripts.save(scratch, install, "install.bash"))
                    .hasMessageContaining(cause));
  }

  /** PWSH names PowerShell's program. Functions stand in for what only Windows has. */
  @Test
  @Tag("full")
  @EnabledIfEnvironmentVariable(named = "PWSH", matches = ".+")
  void powerShellTakesTheSameArguments() throws IOException {
    Scripts.standIn(scratch, "Puppet Labs/Puppet/bin/puppet.bat", PUPPET);
    String digestOfAbc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    Scripts.save(
        scratch,
        "msi { url: \"https://r.example.test/a.msi\", sha256: " + digestOfAbc + " }",
        "install.ps1");

    assertThat(powerShell("abd", "").output()).contains("does not have the SHA-256");
    assertThat(powerShell("abc", "'main:a=b&c'").output()).contains("Setting 1 has a value");
    assertThat(scratch.resolve("calls")).doesNotExist();
    powerShell("abc", "'main:dns_alt_names=a,b'").orThrow();
    powerShell(
            "abc",
            "agent:splay=true -PuppetServiceEnable $false \"extension_requests:pp_role=it's\" main:tags=c,d -PuppetAgentAccountUser svc")
        .orThrow();

    assertThat(Files.readAllLines(scratch.resolve("calls")))
        .anyMatch(
            call -> call.matches("-FilePath msiexec.exe .* PUPPET_AGENT_ACCOUNT_USER=\"svc\".*"))
        .containsSubsequence(
            "puppet.bat config set dns_alt_names a,b --section main",
            "puppet.bat config set server puppet --section main",
            "puppet.bat config set splay true --section agent",
            "puppet.bat config set tags c,d --section main",
            "start -Name puppet",
            "-Name puppet -StartupType Disabled");
    assertThat(yaml("node/csr_attributes"))
        .isEqualTo(Map.of("extension_requests", Map.of("pp_role", "it's")));
    assertThat(scratch.resolve("node/localcacert")).hasContent(Scripts.BUNDLE);
  }

  private Outcome powerShell(String download, String arguments) {
    String script =
        """
        function Invoke-WebRequest { [IO.File]::WriteAllText($args[-1], '%s') }
        function Log { Add-Content "$env:ProgramFiles/calls" "$args" }
        function Start-Process { Log "$args"; @{ ExitCode = 0 } }
        function Set-Service { Log "$args" }
        function Start-Service { Log "start $args" }
        & "$env:ProgramFiles/install.ps1" %s
        """
            .formatted(download, arguments);
    return Outcome.run(
        List.of(System.getenv("PWSH"), "-NoProfile", "-NonInteractive", "-Command", script),
        Map.of(
            "ProgramFiles",
            scratch.toString(),
            "HOME",
            scratch.toString(),
            "POWERSHELL_TELEMETRY_OPTOUT",
            "1",
            "POWERSHELL_UPDATECHECK",
            "Off"));
  }

  @Test
  @Tag("full")
  void debianInstallsAndStartsTheAgentFromASignedRepository() throws IOException {
    try (ThrowawayRoot root = new ThrowawayRoot("gnupg", "busybox", "procps")) {
      root.run("dpkg", "--purge", "puppet-agent").orThrow();
      root.offer("puppet-agent");
      root.shell(
              """
              : >/etc/apt/sources.list
              cd /var/local/offered
              gpg --batch --passphrase '' --quick-generate-key repository@example.test
              gpg --export --armor >/root/key.asc
              printf 'Date: %s\\nSHA256:\\n %.64s %s Packages\\n' "$(date -Ru)" "$(sha256sum Packages)" \\
                "$(stat -c %s Packages)" | gpg --clearsign >InRelease
              busybox httpd -p 127.0.0.1:80
              """)
          .orThrow();
      Path key = Files.writeString(scratch.resolve("key.asc"), root.read("/root/key.asc"));
      String install = "apt { source: \"http://localhost ./\", key-file: \"" + key + "\" }";
      root.copy(Scripts.save(scratch, install, "install.bash"), "/root/install.bash");

      root.shell(
              "cat /root/install.bash | bash -s main:environment=elsewhere"
                  + " agent:certname=new.example.test extension_requests:pp_role=web")
          .orThrow();

      assertThat(
              root.run(
                      "puppet",
                      "config",
                      "print",
                      "--section",
                      "agent",
                      "server",
                      "serverport",
                      "certname")
                  .output())
          .contains("server = puppet", "serverport = 8141", "certname = new.example.test");
      assertThat(root.read("/etc/puppet/csr_attributes.yaml")).contains("'pp_role': 'web'");
      assertThat(root.read("/var/lib/puppet/ssl/certs/ca.pem")).isEqualTo(Scripts.BUNDLE + "\n");
    }
  }
}
