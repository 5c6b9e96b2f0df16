package flyloft.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import flyloft.access.Caller;
import flyloft.audit.Actor;
import flyloft.db.TestPostgres;
import flyloft.deploy.Change.Action;
import flyloft.endpoints.TestApi;
import flyloft.sandbox.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each test has a repository, a database and settings of its own. */
@Tag("full")
class OneServerDeploysTest {
  private static final Change PRODUCTION = new Change("production", Action.HEAD, null);

  private final Path dir = GitRepo.openDirectory();
  private final GitRepo control = GitRepo.in(dir.resolve("control"));

  @AutoClose
  private final TestApi api =
      new TestApi(TestPostgres.settings("deploy { enabled: true, remote: unused }"));

  private TestServer server(String hocon) {
    return new TestServer(
        api.services, dir.resolve("one"), "remote: \"" + control.dir() + "\"\n" + hocon);
  }

  private Deploy deploy(Change change) {
    Deploy started = api.services.deploys().start(Caller.unlimited(Actor.SYSTEM), List.of(change));
    return TestServer.ended(api.services, started.id());
  }

  private static List<String> outcomes(Deploy deploy) {
    return deploy.steps().stream().map(step -> step.environment() + " " + step.state()).toList();
  }

  @Test
  void everyBranchIsDeployedAndWhatHasGoneIsRemovedUnlessProtected() {
    List.of("production", "topic/a", "bot/update").forEach(name -> control.commit(name, "f", name));
    try (TestServer server = server("ignored-branches: [\"bot/\", main]")) {
      assertThat(outcomes(deploy(Change.EVERYTHING)))
          .containsExactly("production DEPLOYED", "topic_a DEPLOYED");
      assertThat(outcomes(deploy(new Change("topic_a", Action.PRUNE, null))))
          .containsExactly("topic_a DEPLOYED");

      control.git("branch", "-D", "production", "topic/a");
      assertThat(deploy(Change.EVERYTHING).steps().get(0).error()).contains("no branch to deploy");
      control.commit("topic", "f", "topic");
      assertThat(outcomes(deploy(Change.EVERYTHING)))
          .containsExactly("topic DEPLOYED", "topic_a REMOVED");
      assertThat(server.read("production/f")).isEqualTo("production");
    }
  }

  @Test
  void oldReleasesGoAndALinkThatSomeoneRemovesComesBack() throws IOException {
    try (TestServer server = server("")) {
      for (int round = 1; round <= 4; round++) {
        control.commit("production", "f", "" + round);
        deploy(PRODUCTION);
      }
      assertThat(server.home.resolve("deploy/releases/production").toFile().list()).hasSize(3);

      Files.delete(server.environments.resolve("production"));
      await().atMost(Duration.ofMinutes(1)).until(() -> server.read("production/f").equals("4"));
    }
  }

  @Test
  void aBuildThatHangsIsEndedWithItsChildren() {
    control.commit("production", "Puppetfile", "warn \"child #{spawn('sleep 170')}\"; sleep 170");
    try (TestServer server = server("timeout: 15s")) {
      DeployStep step = deploy(PRODUCTION).steps().get(0);

      assertThat(step.error()).isEqualTo("one: r10k was stopped at deploy.timeout");
      String child = step.builds().get(0).output().replaceAll("(?s).*child (\\d+).*", "$1");
      await()
          .until(
              () ->
                  ProcessHandle.of(Long.parseLong(child))
                      .flatMap(process -> process.info().command())
                      .isEmpty());
      assertThat(server.environments).isEmptyDirectory();
    }
  }

  @Test
  void aMissingR10kIsNamed() {
    control.commit("production");
    try (TestServer server = server("r10k: /nowhere/r10k")) {
      assertThat(deploy(PRODUCTION).steps().get(0).error()).contains("127", "/nowhere/r10k");
      assertThat(server.deployer.failing()).contains("engine");
    }
  }

  @Test
  void generatedTypesLoseTheirDate() throws IOException {
    // It writes the first line of Puppet's own template, pcore.erb.
    Path puppet =
        Files.writeString(
            dir.resolve("puppet"),
            """
            #!/bin/sh
            mkdir "$6/$4/.resource_types"
            printf '# This file was automatically generated on %s.\\nrest\\n' "$(date)" >"$6/$4/.resource_types/a.pp"
            """);
    puppet.toFile().setExecutable(true, false);
    control.commit("production");
    try (TestServer server =
        server("r10k-settings.deploy { generate_types: true, puppet_path: \"" + puppet + "\" }")) {
      assertThat(deploy(PRODUCTION).steps().get(0).error()).isEmpty();
      assertThat(server.read("production/.resource_types/a.pp"))
          .isEqualTo("# This file was automatically generated.\nrest\n");
    }
  }

  @Test
  void sshNeedsThePinnedHostKeyAndTheDeployKey() throws IOException {
    control.commit("production", "f", "by ssh");
    try (Sshd sshd = new Sshd(dir)) {
      Path pins = dir.resolve("known_hosts");
      String remote = "remote: \"" + sshd.url(control.dir()) + "\"\n";
      String key = "ssh.key-file: \"" + sshd.clientKey() + "\"\n";
      String pinned = "ssh.known-hosts-file: \"" + pins + "\"\n";

      assertThat(errorWith(remote + key)).contains("Host key verification failed");
      Files.writeString(pins, sshd.pin(Path.of(sshd.clientKey() + ".pub")));
      assertThat(errorWith(remote + key + pinned)).contains("Host key");
      Files.writeString(pins, sshd.pin(sshd.hostKey()));
      assertThat(errorWith(remote + pinned)).contains("Permission denied");
      assertThat(errorWith(remote + key + pinned)).isEmpty();
    }
    assertThat(Outcome.run("cat", dir + "/one/environments/production/f").output())
        .isEqualTo("by ssh");
  }

  private String errorWith(String hocon) {
    try (TestServer unused = server(hocon)) {
      return deploy(PRODUCTION).steps().get(0).error();
    }
  }
}
