package flyloft.adapters.pe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import flyloft.ca.CaCalls;
import flyloft.classify.Group;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Identity;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.net.URI;
import java.net.URLEncoder;
import java.security.KeyPair;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The calls of CloudBolt's "2015+" actions, in their order, around a real agent. */
class CloudBoltEnterpriseIT {
  private static final String OWN_NAME = "cloudbolt-enterprise.test";
  // Not autosigned, so CloudBolt has to sign it.
  private static final String NODE = "ordered.enterprise.test";
  private static final String ENVIRONMENT = "cloudbolt_enterprise";
  private static final String GROUPS = "/classifier-api/v1/groups";
  private static final String STATUS = "/puppet-ca/v1/certificate_status/" + NODE;
  private static final String LOGIN =
      "'login': 'cloudbolt-enterprise', 'password': 'a long password'";
  private static final String CODE =
      """
      class shop { notify { 'The shop is here': } }
      node 'ordered.enterprise.test' { @@notify { 'exported by the order': } }
      node default { Notify <<| title == 'exported by the order' |>> }
      """;

  private final Sandbox sandbox = Sandboxes.flyloft();
  private final URI console = URI.create(sandbox.env("CLASSIFIER_URL"));
  private final URI puppetDb = URI.create(sandbox.env("PDB_URL"));
  private final List<String> groups = new ArrayList<>();
  private Caller cloudBolt;
  private String token;

  private static Call post(String target, String json) {
    return Call.post(target, "application/json", json.replace('\'', '"'));
  }

  private Reply withToken(Call call) {
    return sandbox.anonymous().at(console).send(call.withHeader("X-Authentication", token));
  }

  @AfterEach
  void removeGroups() {
    groups.forEach(group -> sandbox.admin().send(Call.of("DELETE", group)).orThrow());
  }

  @Test
  void aServerIsOrderedChangedReadAndDecommissioned() {
    prepare();
    connect();
    Map<String, String> applications = importGroups();
    provision(applications.get("Ordered servers"));

    String shop = GROUPS + "/" + applications.get("Ordered shop");
    withToken(post(shop + "/pin", "{'nodes': ['" + NODE + "']}")).orThrow();
    assertThat(run().output()).contains("The shop is here");
    readFactsAndReport();
    cloudBolt.at(console).send(post(shop + "/unpin?nodes=" + NODE, "")).orThrow();
    assertThat(run().output()).doesNotContain("The shop is here");

    assertThat(collected()).contains("exported by the order");
    decommission();
    assertThat(collected()).doesNotContain("exported by the order");
    assertThat(query("nodes").json()).isEmpty();
    assertThat(query("resources").json()).isEmpty();
    assertThat(sandbox.agent(NODE).status()).isEqualTo(1);
    assertThat(query("nodes").json()).isEmpty();
    assertThat(sandbox.admin().get("/flyloft/api/v1/audit?object=" + NODE).json().get("items"))
        .extracting(entry -> entry.path("action").asText() + " " + entry.path("actor").asText())
        .contains(
            "certificate.sign cloudbolt-enterprise",
            "certificate.revoke cloudbolt-enterprise",
            "node.deactivate cloudbolt-enterprise");
  }

  /** What CloudBolt's manual has the operator do. */
  private void prepare() {
    sandbox.writeCode(ENVIRONMENT, "manifests/site.pp", CODE);
    sandbox.writeCode(ENVIRONMENT, "environment.conf", "modulepath = modules\n");
    String permissions =
        Stream.of(
                "node_groups view",
                "node_groups edit_rules",
                "cert_requests accept_reject",
                "nodes view_data")
            .map(
                it ->
                    "{'object_type': '%s', 'action': '%s', 'instance': '*'}"
                        .formatted((Object[]) it.split(" ")))
            .toList()
            .toString();
    Caller admin = sandbox.admin();
    JsonNode role =
        admin
            .send(
                post(
                    "/rbac-api/v1/roles",
                    "{'display_name': 'CloudBolt Enterprise', 'permissions': " + permissions + "}"))
            .orThrow()
            .json();
    admin
        .send(post("/rbac-api/v1/users", "{" + LOGIN + ", 'role_ids': [" + role.get("id") + "]}"))
        .orThrow();
    Map.of("Ordered servers", "{}", "Ordered shop", "{'shop': {}}")
        .forEach(
            (name, classes) -> {
              String group = "{'name': '%s', 'parent': '%s', 'environment': '%s', 'classes': %s}";
              groups.add(
                  admin
                      .send(
                          post(GROUPS, group.formatted(name, Group.ROOT_ID, ENVIRONMENT, classes)))
                      .header("Location"));
            });
  }

  private void connect() {
    KeyPair keys = Identity.newRsaKeys(2048);
    sandbox
        .anonymous()
        .send(CaCalls.submit(OWN_NAME, Identity.signingRequest(OWN_NAME, keys)))
        .orThrow();
    sandbox.admin().send(CaCalls.sign(OWN_NAME)).orThrow();
    String pem = sandbox.anonymous().send(CaCalls.certificate(OWN_NAME)).orThrow().text();
    cloudBolt =
        sandbox.anonymous().as(new Identity(Identity.certificates(pem).get(0), keys.getPrivate()));
    Reply issued =
        sandbox.anonymous().at(console).send(post("/rbac-api/v1/auth/token", "{" + LOGIN + "}"));
    token = issued.orThrow().json().path("token").asText();

    assertThat(cloudBolt.get(STATUS).status()).isEqualTo(403);
    assertThat(query("nodes").status()).isEqualTo(403);
    assertThat(sandbox.anonymous().get(STATUS).status()).isEqualTo(403);
    for (String target : List.of(STATUS, "/pdb/query/v4/nodes/" + NODE)) {
      Call call = Call.get(target);
      assertThat(sandbox.anonymous().send(call.withHeader("X-Authentication", token)).status())
          .isEqualTo(404);
      assertThat(sandbox.anonymous().send(call.withHeader("X-Authentication", "wrong")).status())
          .isEqualTo(401);
    }
  }

  private Map<String, String> importGroups() {
    Map<String, String> ids = new HashMap<>();
    withToken(Call.get(GROUPS))
        .orThrow()
        .json()
        .forEach(it -> ids.put(it.path("name").asText(), it.path("id").asText()));
    return ids;
  }

  private void allowItself() {
    Map<String, String> ids = importGroups();
    Map.of(
            "PE Certificate Authority",
                "/config_data/puppet_enterprise::profile::certificate_authority/client_whitelist",
            "PE Console", "/classes/puppet_enterprise::profile::console/whitelisted_certnames",
            "PE PuppetDB", "/classes/puppet_enterprise::profile::puppetdb/whitelisted_certnames")
        .forEach(
            (name, place) -> {
              String path = GROUPS + "/" + ids.get(name);
              JsonNode group = withToken(Call.get(path)).orThrow().json();
              if (group.at(place).valueStream().noneMatch(it -> it.asText().equals(OWN_NAME))) {
                ((ArrayNode) group.at(place)).add(OWN_NAME);
              }
              withToken(Call.post(path, "application/json", group.toString())).orThrow();
            });
  }

  private void provision(String group) {
    // Older machines, and puppet-classify, speak only TLS 1.2.
    String script = sandbox.serverUrl(1) + "/packages/current/install.bash";
    Outcome fetched =
        Outcome.run(
            "curl",
            "-fsS",
            "--noproxy",
            "*",
            "--tls-max",
            "1.2",
            "--cacert",
            sandbox.env("CA_CERT"),
            script);
    assertThat(fetched.orThrow().output())
        .contains(
            "server='localhost'",
            "port='" + sandbox.serverUrl(1).getPort() + "'",
            "BEGIN CERTIFICATE");
    allowItself();
    assertThat(cloudBolt.get(STATUS).status()).isEqualTo(404);
    sandbox.demo("ssl", NODE, "submit_request").orThrow();
    assertThat(cloudBolt.get(STATUS).orThrow().json().path("state").asText())
        .isEqualTo("requested");
    cloudBolt
        .send(Call.put(STATUS, "application/json", "{\"desired_state\": \"signed\"}"))
        .orThrow();
    assertThat(cloudBolt.get(STATUS).orThrow().json().path("state").asText()).isEqualTo("signed");
    withToken(post(GROUPS + "/" + group, "{'rule': ['or', ['=', 'name', '" + NODE + "']]}"))
        .orThrow();
  }

  private Outcome run() {
    Outcome run = sandbox.agent(NODE);
    assertThat(run.status()).as("%s", run).isIn(0, 2);
    return run;
  }

  private Reply query(String entity) {
    String query = URLEncoder.encode("[\"=\", \"certname\", \"%s\"]".formatted(NODE), UTF_8);
    return cloudBolt.at(puppetDb).get("/pdb/query/v4/" + entity + "?query=" + query);
  }

  private void readFactsAndReport() {
    allowItself();
    assertThat(
            cloudBolt
                .at(puppetDb)
                .get("/pdb/query/v4/nodes")
                .orThrow()
                .json()
                .findValuesAsText("certname"))
        .contains(NODE);
    assertThat(query("facts").orThrow().json().findValuesAsText("name")).contains("kernel");
    JsonNode node = query("nodes").orThrow().json().get(0);
    String report = "/pdb/query/v4/reports/" + node.path("latest_report_hash").asText() + "/logs";
    assertThat(cloudBolt.at(puppetDb).get(report).orThrow().text()).contains("The shop is here");
  }

  private String collected() {
    String name = "collector-enterprise.example.test";
    return sandbox
        .node(name)
        .send(AgentCalls.catalog(name, AgentCalls.facts(name), ENVIRONMENT, UUID.randomUUID()))
        .orThrow()
        .text();
  }

  /** Its bodies have no content type, and its time no zone. */
  private void decommission() {
    Caller node = sandbox.node(NODE);
    try (Connection open = node.connect()) {
      Call own = Call.get("/puppet/v3/node/" + NODE + "?environment=production");
      open.send(own).orThrow();
      cloudBolt
          .send(
              Call.put(STATUS, "", "{\"desired_state\":\"revoked\"}")
                  .withHeader("Content-Type", null))
          .orThrow();
      assertThat(open.send(own).text()).contains("revoked");
    }
    cloudBolt.send(Call.of("DELETE", STATUS)).orThrow();
    String command =
        "{'command': 'deactivate node', 'version': 3, 'payload': {'certname': '%s', 'producer_timestamp': '%s'}}"
            .formatted(NODE, LocalDateTime.now(ZoneOffset.UTC));
    cloudBolt
        .at(puppetDb)
        .send(post("/pdb/cmd/v1", command).withHeader("Content-Type", null))
        .orThrow();
    assertThat(cloudBolt.get(STATUS).status()).isEqualTo(404);
  }
}
