package flyloft.adapters.cloudbolt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import flyloft.ca.CaCalls;
import flyloft.notify.MockReceiver;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Identity;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plays CloudBolt's open-source flow, call by call, as docs/integrations/cloudbolt.md sets it up.
 */
@Tag("full")
class CloudBoltIT {
  private static final String NAME = "cloudbolt-1.example.test";
  private static final String NODE = "provisioned.test";
  private static final String COLLECTOR = "collector.example.test";
  private static final String API = "/flyloft/api/v1";

  @TempDir private Path dir;
  @AutoClose private final MockReceiver reports = new MockReceiver();
  private HttpServer enc;
  private volatile String applications = "[]";
  private Sandbox sandbox;

  @BeforeEach
  void start() throws IOException {
    enc = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    enc.createContext(
        "/providers/puppet/1/enc/" + NODE + "/",
        exchange -> {
          byte[] yaml = ("environment: cloudbolt\nclasses: " + applications + "\n").getBytes(UTF_8);
          exchange.sendResponseHeaders(200, yaml.length);
          exchange.getResponseBody().write(yaml);
          exchange.close();
        });
    enc.start();
    String conf =
        """
        flyloft {
          classification.enc {
            url: "http://127.0.0.1:%d/providers/puppet/1/enc/{certname}/"
            unknown-is-empty: true
          }
          notify.receivers.cloudbolt { url: "%s", reports: yaml }
          ca.clean-deactivates-node: true
          cloudbolt.legacy { enabled: true, addresses: ["127.0.0.1"] }
        }
        """
            .formatted(enc.getAddress().getPort(), reports.url("/providers/puppet/1/reports/"));
    sandbox =
        Sandboxes.named(
            "cloudbolt", "--conf", Files.writeString(dir.resolve("conf"), conf).toString());
    sandbox.writeCode(
        "cloudbolt",
        "manifests/site.pp",
        "if $trusted['hostname'] == 'collector' { Notify <<| |>> } else { @@notify { 'the export': } }");
    sandbox.writeCode(
        "cloudbolt",
        "modules/shop/manifests/init.pp",
        "class shop ($port = 80) { notify { 'shop is installed': } }");
    addShippedRules();
  }

  private void addShippedRules() throws IOException {
    Path file = sandbox.directory().resolve("server1/conf.d/auth.conf");
    String rules = Files.readString(Path.of("puppetserver-config/auth-rules-cloudbolt.conf"));
    Files.writeString(
        file, Files.readString(file).replace("\"rules\": [", "\"rules\": [\n" + rules));
    sandbox.reload();
  }

  @AfterEach
  void stop() {
    enc.stop(0);
  }

  @Test
  void fromConnectingToDecommissioning() {
    Caller cloudBolt = connect();

    JsonNode classes =
        cloudBolt.get("/puppet/v3/environment_classes?environment=cloudbolt").orThrow().json();
    assertThat(classes.findValuesAsText("name")).contains("shop", "port");

    assertThat(run().status()).isOne();
    assertThat(cloudBolt.send(CaCalls.status(NODE)).json().path("state").asText())
        .isEqualTo("requested");
    cloudBolt.send(CaCalls.sign(NODE)).orThrow();
    applications = "[shop]";
    assertThat(run().output()).contains("shop is installed", "Applied catalog");
    applications = "[]";
    assertThat(run().orThrow().output()).doesNotContain("shop is installed");

    assertThat(cloudBolt.send(CaCalls.statuses("")).json().findValuesAsText("name")).contains(NODE);
    reports.awaitAccepted(2);
    assertThat(reports.accepted.get(0).body()).contains("host: " + NODE, "shop is installed");
    assertThat(reports.accepted.get(1).body()).contains("host: " + NODE, "status: unchanged");
    assertThat(reports.accepted.get(1).target()).isEqualTo("/providers/puppet/1/reports/");
    useTheOlderUrls(cloudBolt);
    assertThat(collected()).contains("the export");

    cloudBolt.send(CaCalls.revoke(NODE)).orThrow();
    cloudBolt.send(CaCalls.delete(NODE)).orThrow();

    Outcome refused = run();
    assertThat(refused.status()).isOne();
    // Once Jetty has read the new CRL, the handshake itself fails.
    assertThat(refused.output()).containsPattern("(?i)revoked|alert certificate unknown");
    assertThat(cloudBolt.send(CaCalls.status(NODE)).status()).isEqualTo(404);
    assertThat(sandbox.admin().get("/pdb/query/v4/nodes").orThrow().text())
        .contains(COLLECTOR)
        .doesNotContain(NODE);
    assertThat(collected()).doesNotContain("the export");
  }

  /** The sandbox autosigns *.example.test, but must not do so for a name that the rules cover. */
  private Caller connect() {
    KeyPair keys = Identity.newRsaKeys(2048);
    Caller stranger = sandbox.anonymous();
    stranger.send(CaCalls.submit(NAME, Identity.signingRequest(NAME, keys))).orThrow();
    assertThat(stranger.send(CaCalls.certificate(NAME)).status()).isEqualTo(404);
    sandbox.cli("ca", "sign", "--certname", NAME).orThrow();
    String pem = stranger.send(CaCalls.certificate(NAME)).orThrow().text();

    Caller lookalike = sandbox.node("not-cloudbolt.example.test");
    assertThat(lookalike.send(CaCalls.statuses("")).status()).isEqualTo(403);
    assertThat(lookalike.get("/puppet/v3/environment_classes?environment=cloudbolt").status())
        .isEqualTo(403);
    return stranger.as(new Identity(Identity.certificates(pem).get(0), keys.getPrivate()));
  }

  private void useTheOlderUrls(Caller cloudBolt) {
    Call facts = Call.get("/production/facts/" + NODE).accepting("pson");
    assertThat(cloudBolt.send(facts).status()).isEqualTo(403);
    post("/teams", "{'name': 'cloudbolt'}");
    for (String permission : List.of("certificates:read", "nodes:read", "groups:read")) {
      post("/teams/cloudbolt/grants", "{'permission': '" + permission + "'}");
    }
    post("/users", "{'name': 'cloudbolt', 'teams': ['cloudbolt'], 'certname': '" + NAME + "'}");

    for (Caller caller : List.of(cloudBolt, sandbox.anonymous())) {
      assertThat(caller.send(facts).orThrow().json().at("/values/clientcert").asText())
          .isEqualTo(NODE);
      assertThat(caller.get("/production/resource_types/*").orThrow().text()).contains("role::web");
      assertThat(caller.get("/production/certificate_statuses/any").orThrow().text())
          .contains(NODE);
      assertThat(caller.send(Call.of("DELETE", "/production/certificate_status/" + NODE)).status())
          .isEqualTo(403);
    }
  }

  private void post(String path, String json) {
    sandbox
        .admin()
        .send(Call.post(API + path, "application/json", json.replace('\'', '"')))
        .orThrow();
  }

  private Outcome run() {
    return sandbox.agent(NODE, "--environment", "cloudbolt", "--waitforcert", "0");
  }

  private String collected() {
    Call catalog =
        AgentCalls.catalog(COLLECTOR, AgentCalls.facts(COLLECTOR), "cloudbolt", UUID.randomUUID());
    return sandbox.node(COLLECTOR).send(catalog).orThrow().text();
  }
}
