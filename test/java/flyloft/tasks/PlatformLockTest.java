package flyloft.tasks;

import static flyloft.tasks.TaskResult.row;
import static flyloft.tasks.TaskResult.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import flyloft.sandbox.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlatformLockTest extends OnScratchNode {
  private static final String AGENT = "{name => 'puppet-agent', evr => '8.1.0-1'}";
  private static final String SERVER =
      "{role => puppet_server, runtime => {java_major => 21}, packages => [%s, {name => puppetserver, evr => '8.2.0-1'}]}"
          .formatted(AGENT);
  private static final String DATABASE =
      "{role => puppetdb, runtime => {java_major => 17, postgresql_major => 17}, packages => [{name => puppetdb, evr => '8.3.0-1'}]}";

  private static String lock(String roles) {
    return "class { 'flyloft::platform_lock': release_set_id => one, roles => [%s] }"
        .formatted(roles);
  }

  private static String agent(String packages) {
    return "{role => agent, packages => [%s]}".formatted(packages);
  }

  /** Each case begins with a family and code. */
  private JsonNode compile(String[][] cases) throws IOException {
    Files.createDirectory(node.root.resolve("modules"));
    Outcome.run("cp", "-RL", "module", node.path("modules/flyloft")).orThrow();
    return node.evaluate(
        ScratchNode.RESOURCES.resolve("compile.rb"), ScratchNode.json(cases), node.path("modules"));
  }

  @Test
  void aFaultyContractFailsTheCompile() throws IOException {
    String postgres = "{role => postgresql, packages => [], runtime => {postgresql_major => 16}}";
    String[][] cases = {
      {"Debian", lock("{role => console, packages => []}"), "got 'console'"},
      {"Debian", lock(SERVER + "," + SERVER), "puppet_server is given twice"},
      {
        "Debian",
        lock(agent(AGENT + ", {name => puppetdb, evr => '1'}")),
        "agent does not own puppetdb"
      },
      {"Debian", lock(agent("")), "agent lacks puppet-agent"},
      {"Debian", lock(SERVER + "," + agent(AGENT.replace("8.1", "8.0"))), "more than one version"},
      {"Debian", lock(agent(AGENT.replace("8.1.0-1", "latest"))), "got 'latest'"},
      {"Debian", lock(SERVER.replace("java_major => 21", "")), "lacks runtime.java_major"},
      {"Debian", lock(DATABASE + "," + postgres), "disagree on Postgres: 17 and 16"},
      {"Solaris", lock(agent(AGENT)), "family Solaris"},
      {"windows", lock(SERVER), "only the role agent"},
      {"windows", lock(agent(AGENT)), "an MSI needs"},
      {
        "windows",
        lock(agent(AGENT.replace("}", ", source => 'http://example.test/a.msi'}"))),
        "'source' expects a match"
      },
      {"windows", "include flyloft::patching", "family windows"}
    };
    JsonNode answers = compile(cases);
    for (int i = 0; i < cases.length; i++) {
      assertThat(answers.get(i).path("error").asText()).contains(cases[i][2]);
    }
  }

  @Test
  void eachServiceGetsItsJavaAndEachFamilyItsPackages() throws IOException {
    String both = lock(SERVER + "," + DATABASE + "," + agent(AGENT));
    String msi =
        ", source => 'https://example.test/a.msi', source_sha256 => '%s'}"
            .formatted("0".repeat(64));
    JsonNode answers =
        compile(
            new String[][] {
              {"Debian", both},
              {"RedHat", both},
              {"windows", lock(agent(AGENT.replace("}", msi)))},
              {"Suse", "include flyloft::patching"}
            });
    String lock = "Flyloft_platform_lock[/var/lib/flyloft-platform-lock]";
    assertThat(answers.findValuesAsText("error")).isEmpty();
    assertThat(rows(answers.get(0).get(lock).get("packages"), "name", "evr"))
        .containsExactly(
            "puppet-agent 8.1.0-1",
            "puppetserver 8.2.0-1",
            "puppetdb 8.3.0-1",
            "openjdk-21-jre-headless -",
            "openjdk-17-jre-headless -",
            "postgresql-17 -",
            "postgresql-client-17 -");
    assertThat(rows(answers.get(1).get(lock).get("packages"), "name"))
        .contains("java-21-openjdk-headless", "postgresql17-server");
    String variables = "File[/etc/systemd/system/%s.service.d/flyloft-java.env]";
    assertThat(row(answers.get(0).get(variables.formatted("puppetserver")), "content"))
        .contains("JAVA_HOME=/usr/lib/jvm/java-21-openjdk-arm64\n");
    assertThat(row(answers.get(1).get(variables.formatted("puppetdb")), "content"))
        .contains("JAVA_BIN=/usr/lib/jvm/jre-17-openjdk/bin/java\n");
    assertThat(answers.get(2).toString()).contains("C:/ProgramData", "a.msi");
    assertThat(answers.get(3).toString()).contains("ExecStart=/usr/bin/zypper", "OnCalendar=daily");
  }

  @Test
  void aManifestIsTheSameInAnyOrderAndOutlivesAFailedWrite() throws IOException {
    JsonNode answer =
        evaluate(
            """
            one, other = [{ 'a' => [{ 'x' => 1, 'y' => 2 }, { 'x' => 0 }], 'b' => 'é' },
                          { 'b' => 'é', 'a' => [{ 'x' => 0 }, { 'y' => 2, 'x' => 1 }] }].map { LockManifests.new(Dir.tmpdir, _1).desired }
            LockManifests.new(Dir.tmpdir, {}).write(one)
            [JSON.generate(one), JSON.generate(other), refusal { AtomicFile.write_json("#{Dir.home}/tmp/desired.json", { a: 1 }) }]
            """);
    assertThat(answer.get(0)).isEqualTo(answer.get(1));
    assertThat(answer.get(2).asText()).contains("would not read back");
    JsonNode kept = Json.read(node.read("tmp/desired.json").getBytes(UTF_8));
    assertThat(kept).hasToString(answer.get(0).asText());
    assertThat(kept.get("desired_sha256").asText())
        .isEqualTo(sha256(Json.write(kept.get("desired"))));
    assertThat(mode("tmp/desired.json")).isEqualTo("rw-------");
    assertThat(node.temporaryFiles()).hasSize(1);
  }

  /** These lists are written from the manuals, not recorded. */
  @ParameterizedTest
  @CsvSource({
    "yum, 0:puppet-agent-8.1.0-1.el7.*\\n0:puppetdb-7-1.*, *:puppetdb-[0-9]*",
    "dnf, Package name: puppet-agent\\nevr = 8.1.0-1.el7\\n\\nPackage name: puppetdb\\nevr = 7-1, puppetdb"
  })
  void aLockOnAnotherVersionIsReplaced(String program, String list, String deleted)
      throws IOException {
    node.program("rpm", "echo '1 puppet-agent x86_64 8.1.0-1.el7'; echo '2 puppetdb noarch 8-1'");
    node.program(program, "printf '%s\\n'".formatted(list));
    JsonNode drift =
        evaluate(
            """
            wanted = [{ 'name' => 'puppet-agent', 'evr' => '0:8.1.0-1.el7.x86_64' }, { 'name' => 'puppetdb', 'evr' => '8-1' }]
            PackageLock.new('redhat', wanted, Dir.home).tap(&:lock).observe(true)['drift']
            """);
    assertThat(drift).hasToString("[\"puppetdb is not locked\"]");
    assertThat(node.calls())
        .containsSubsequence(
            program + " -q versionlock delete " + deleted,
            program + " -q versionlock add puppetdb");
  }

  @Test
  void anMsiIsStartedOnlyWithItsChecksum() throws IOException {
    node.program("powershell.exe", "echo $4 | base64 -d | tr -d '\\0' >~/part; mv ~/part ~/script");
    String install =
        """
        Object.const_set(:Facter, Class.new { def self.value(_) = '8.0.0' })
        msi = { 'name' => 'puppet-agent', 'evr' => '8.1.0', 'source' => '%s/a.msi', 'source_sha256' => '%s' }
        [refusal { PackageLock.new('windows', [msi], Dir.tmpdir).install }]
        """;
    assertThat(evaluate(install.formatted(receiver.url(), "0")).get(0).asText())
        .contains("has the SHA-256");
    assertThat(node.temporaryFiles()).isEmpty();
    assertThat(node.calls()).isEmpty();

    assertThat(evaluate(install.formatted(receiver.url(), sha256(receiver.file))))
        .hasToString("[null]");
    await().until(() -> !node.read("script").isEmpty());
    assertThat(node.read("script"))
        .containsSubsequence("Wait-Process -Id", "msiexec.exe", "/i \"", "\\agent.msi\"");
  }
}
