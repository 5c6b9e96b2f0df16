package flyloft.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Two real servers, each with its own code, that cache environments until they are flushed. */
@Tag("full")
@TestMethodOrder(OrderAnnotation.class)
class DeployIT {
  private static final String CONSOLE = "code-manager.example.test";
  private static final String SECRET = "a-webhook-secret-for-tests";
  private static final String APP = "site/app/manifests/init.pp";
  private static final String READY = "/flyloft/deploy/v1/readyz";

  private static Path dir;
  private static GitRepo control;
  private static Sandbox sandbox;

  @BeforeAll
  static void start() throws IOException {
    dir = GitRepo.openDirectory();
    control = GitRepo.in(dir.resolve("control"));
    control.commit(
        "production",
        "environment.conf",
        "modulepath = site\n",
        "manifests/site.pp",
        """
        node /^app/ { include app }
        node /^slow/ { include slow }
        node default { notify { 'plain': } }
        """,
        APP,
        "class app { notify { 'release 1': } }");
    Path conf =
        Files.writeString(
            dir.resolve("deploy.conf"),
            """
            flyloft.deploy {
              enabled: true, remote: "%s", webhook-secret: "%s"
              allow: ["%s", "fired.example.test"]
            }
            """
                .formatted(control.dir(), SECRET, CONSOLE));
    sandbox =
        Sandboxes.named(
            "deploy",
            "--servers",
            "2",
            "--separate-code",
            "--puppet-setting",
            "environment_timeout=unlimited",
            "--conf",
            conf.toString());
  }

  private static Outcome deploy() {
    return sandbox.cli("flyloft", "deploy", "run", "production", "--follow");
  }

  private static Reply catalog(String node, int server) {
    return sandbox
        .node(node)
        .at(sandbox.serverUrl(server))
        .send(AgentCalls.catalog(node, AgentCalls.facts(node)))
        .orThrow();
  }

  private static String agentRun(int server) {
    String port = "" + sandbox.serverUrl(server).getPort();
    return sandbox.agent("app-real.example.test", "--noop", "--serverport", port).output();
  }

  private static URI port(String scheme, int offset) {
    return URI.create(scheme + "://localhost:" + (sandbox.serverUrl(1).getPort() + offset));
  }

  private static Caller onDeployPort(Caller caller) {
    return caller.at(port("https", 5));
  }

  private static Call stagehandDeploy(String commit) {
    String body = "{'environments': [{'name': 'production', 'expected_sha': '%s'}], 'wait': true}";
    return Call.post(
        "/api/v1/deploys", "application/json", body.formatted(commit).replace('\'', '"'));
  }

  @Test
  @Order(1)
  void theNextRunGetsTheNewCatalogAndOnlyWhatChangedIsCompiled() {
    assertThat(deploy().orThrow().output()).contains("production: deployed");
    for (int server = 1; server <= 2; server++) {
      assertThat(catalog("app" + server + ".example.test", server).text()).contains("release 1");
      catalog("other" + server + ".example.test", server);
    }

    String commit = control.commit("production", APP, "class app { notify { 'release 2': } }");
    JsonNode job =
        onDeployPort(sandbox.node(CONSOLE)).send(stagehandDeploy(commit)).orThrow().json();

    assertThat(job.at("/results/0/deployed_sha").asText()).as("%s", job).isEqualTo(commit);
    assertThat(agentRun(2)).contains("Notify[release 2]");
    // Their paths for code differ, so they share no catalogs.
    for (int server = 1; server <= 2; server++) {
      assertThat(catalog("app" + server + ".example.test", server))
          .satisfies(reply -> assertThat(reply.cacheVerdict()).isEqualTo("miss; reason=code"))
          .satisfies(reply -> assertThat(reply.text()).contains("release 2"));
      Reply unchanged = catalog("other" + server + ".example.test", server);
      assertThat(unchanged.cacheVerdict()).isEqualTo("hit");
    }
  }

  @Test
  @Order(2)
  void aFailedDeployLeavesTheOldCodeServing() {
    control.commit(
        "production",
        APP,
        "class app { notify { 'release 3': } }",
        "Puppetfile",
        "mod 'gone', git: '" + dir + "/no-such-repository'");

    Outcome deploy = deploy();

    assertThat(deploy.status()).as("%s", deploy).isEqualTo(1);
    assertThat(deploy.output()).contains("production: failed", "no-such-repository");
    assertThat(agentRun(1)).contains("Notify[release 2]");
    assertThat(catalog("app-new.example.test", 2).text()).contains("release 2");
    control.commit("production", "Puppetfile", "");
  }

  @Test
  @Order(3)
  void aCompileThatIsUnderWaySeesOneRelease() throws IOException {
    Path begun = dir.resolve("begun");
    Path go = dir.resolve("go");
    String slow =
        """
        class slow {
          generate('/bin/sh', '-c', 'touch %s; for i in $(seq 600); do [ -e %s ] || sleep 0.1; done')
          include app
        }
        """;
    String first =
        control.commit("production", "site/slow/manifests/init.pp", slow.formatted(begun, go));
    sandbox.node(CONSOLE).send(stagehandDeploy(first)).orThrow();
    CompletableFuture<Reply> compile =
        CompletableFuture.supplyAsync(() -> catalog("slow.example.test", 1));
    await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(begun));

    String next = control.commit("production", APP, "class app { notify { 'release 4': } }");
    CompletableFuture<Reply> deploy =
        CompletableFuture.supplyAsync(() -> sandbox.node(CONSOLE).send(stagehandDeploy(next)));
    Path second = Path.of(sandbox.env("ENV2_DIR")).resolve(APP);
    await().atMost(Duration.ofMinutes(1)).until(() -> Files.readString(second).contains("4"));
    Files.createFile(go);

    assertThat(compile.join().text()).contains("release 3");
    assertThat(deploy.join().json().path("state").asText()).isEqualTo("deployed");
    assertThat(catalog("app1.example.test", 1).text()).contains("release 4");
  }

  @Test
  @Order(4)
  void theDeployPortLetsInOnlyWhoIsListed() {
    Call info = Call.get("/api/v1/info");
    JsonNode about = onDeployPort(sandbox.node(CONSOLE)).send(info).orThrow().json();
    assertThat(about.path("engine_version").asText()).startsWith("r10k ");
    assertThat(about.path("cert_not_after").asText()).endsWith("Z");
    assertThat(about.path("crl_next_update").asText()).endsWith("Z");

    Call withToken = info.withHeader("Authorization", "Bearer " + sandbox.env("ADMIN_TOKEN"));
    assertThat(sandbox.anonymous().send(withToken).status()).isEqualTo(200);
    assertThat(sandbox.anonymous().send(info).status()).isEqualTo(401);
    assertThatThrownBy(() -> onDeployPort(sandbox.anonymous()).send(withToken))
        .isInstanceOf(UncheckedIOException.class);
    assertThat(onDeployPort(sandbox.node("other.example.test")).send(info).status()).isEqualTo(403);
    assertThat(onDeployPort(sandbox.admin()).get("/puppet-ca/v1/certificate/ca").status())
        .isEqualTo(404);

    Caller fired = onDeployPort(sandbox.node("fired.example.test"));
    fired.send(info).orThrow();
    String revoke = "{\"desired_state\": \"revoked\"}";
    sandbox
        .admin()
        .send(
            Call.put(
                "/puppet-ca/v1/certificate_status/fired.example.test", "application/json", revoke))
        .orThrow();
    await().until(() -> isRefused(fired, info));
  }

  // With 403 at once, and in the handshake once the port has read the new CRL.
  private static boolean isRefused(Caller caller, Call call) {
    try {
      return caller.send(call).status() == 403;
    } catch (UncheckedIOException handshake) {
      return true;
    }
  }

  @Test
  @Order(5)
  void thePlainPortTellsOfHealthAndNothingElse() {
    assertThat(plain("/healthz")).isEqualTo("ok 200");
    assertThat(plain("/readyz")).isEqualTo("{\"ready\":true,\"failing\":[]} 200");
    assertThat(plain("/metrics")).contains("flyloft_environments_behind 0.0");
    assertThat(plain("/api/v1/deploys")).endsWith(" 404");
  }

  private static String plain(String path) {
    String url = port("http", 6) + path;
    return Outcome.run("curl", "-qs", "--noproxy", "*", "--ipv4", "-w", " %{http_code}", url)
        .output();
  }

  @Test
  @Order(6)
  void aServerThatWasDownCatchesUpWithAWebhooksDeploy() {
    sandbox.end("server2", "TERM");
    String commit = control.commit("production", APP, "class app { notify { 'release 5': } }");
    String push = "{\"ref\": \"refs/heads/production\", \"after\": \"" + commit + "\"}";
    Call hook = Call.post("/flyloft/deploy/v1/webhook", "application/json", push);
    assertThat(sandbox.anonymous().send(hook).status()).isEqualTo(401);
    assertThat(sandbox.anonymous().send(hook.withHeader("X-Gitlab-Token", SECRET)).status())
        .isEqualTo(202);
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> Files.readString(sandbox.production().resolve(APP)).contains("release 5"));
    control.commit("production", APP, "class app { notify { 'never deployed': } }");

    sandbox.start();

    Caller second = sandbox.anonymous().at(sandbox.serverUrl(2));
    await().atMost(Duration.ofMinutes(2)).until(() -> second.get(READY).status() == 200);
    assertThat(catalog("app2.example.test", 2).text()).contains("release 5");
    assertThat(sandbox.admin().get("/flyloft/api/v1/code").json().findValuesAsText("server_commit"))
        .containsExactly(commit, commit);
  }
}
