package flyloft.adapters.stagehand;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.compliance.Estate;
import flyloft.http.Json;
import flyloft.sandbox.AgentCalls;
import flyloft.sandbox.Call;
import flyloft.sandbox.Outcome;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A stock Puppet Server with a CA of its own, beside Flyloft. The later tests rewire it. */
@Tag("full")
@TestMethodOrder(OrderAnnotation.class)
class StockServerIT {
  private static final Path WIRING =
      Sandbox.ROOT.resolve("test/resources/flyloft/stagehand/wiring");
  private static final String REMOTE = "remote.elsewhere.test";
  private static final String SITE =
      """
      class app (String $from_group, String $from_config_data, String $from_common) {
        notify { "${from_group}, ${from_config_data}, ${from_common}, ${zone}, ${lookup('app::users')}": }
        notify { "external ${trusted['external']}": }
        notify { "ports ${lookup('app::ports')}": }
        if $facts['wants_password'] {
          $password = lookup('app::password', Sensitive)
          notify { "password of ${$password.unwrap.length}": }
        }
      }
      """;
  private static final String VALUES = "group, config_data, common, north, [node, group, common]";

  private static Sandbox flyloft;
  private static Sandbox stock;
  private static Path scripts;
  private static String token;

  @BeforeAll
  static void start() throws IOException {
    flyloft = Sandboxes.unstarted("stagehand");
    Path conf = Files.createDirectories(flyloft.directory()).resolve("stagehand.conf");
    Files.writeString(
        conf, "flyloft.stagehand { enc-allow: [\"127.0.0.1\"], reveal-to: [remote] }");
    // The example's modules would take each new agent long to fetch.
    String noCode = Files.createDirectory(flyloft.directory().resolve("no-code")).toString();
    flyloft.start(Sandboxes.withPort("--conf", conf.toString(), "--code", noCode));
    describeTheSite();
    scripts = flyloft.directory().resolve("wiring");
    stock = new Sandbox(flyloft.directory().resolveSibling("stagehand-stock"));
    Outcome.run("rm", "-rf", stock.directory().toString()).orThrow();
    install(WIRING, scripts);
    String cache =
        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache");
    stock
        .demo(
            // The system's trust store; and the cache, as the server has a HOME of its own.
            Map.of(
                "CURL_CA_BUNDLE", flyloft.env("CA_CERT"), "no_proxy", "*", "XDG_CACHE_HOME", cache),
            "start",
            "--stock",
            "--no-puppetdb",
            "--code",
            noCode,
            "--port",
            Integer.toString(flyloft.serverUrl(1).getPort() + 20),
            "--puppet-setting",
            "node_terminus=exec",
            "--puppet-setting",
            "external_nodes=" + scripts.resolve("enc"),
            "--puppet-setting",
            "trusted_external_command=" + scripts.resolve("external"),
            "--puppet-setting",
            "autosign=" + scripts.resolve("autosign"))
        .orThrow();
  }

  @AfterAll
  static void stop() {
    if (stock != null) {
      stock.stop();
    }
  }

  private static JsonNode api(String line, String body) {
    String[] parts = line.split(" ");
    Call call = Call.of(parts[0], "/flyloft/api/v1" + parts[1]);
    byte[] json = Json.write(Estate.json(body));
    return flyloft.admin().send(call.withBody("application/json", json)).orThrow().json();
  }

  private static void describeTheSite() {
    token = "psh_" + "0123456789abcdef".repeat(2);
    api(
        "POST /tokens",
        "{'permissions': ['hiera:read', 'nodedata:read', 'compliance:write'], 'secret': '%s'}"
            .formatted(token));
    api(
        "POST /hiera/changes",
        """
        {'changes': {
          'levels': [{'template': 'group/%{tier}'}, {'template': 'nodes/%{trusted.certname}'}],
          'keys': [{'key': 'app::password', 'sensitive': true}, {'key': 'app::users', 'merge': 'unique'}],
          'set': [{'level': 'common', 'key': 'app::password', 'value': 'hunter2'},
            {'level': 'common', 'key': 'app::from_common', 'value': 'common'},
            {'level': 'common', 'key': 'app::ports', 'value': {'__ptype': 'Hash', '__pvalue': [80, 'é']}},
            {'level': 'common', 'key': 'app::users', 'value': ['common']},
            {'level': 'group/App_servers', 'key': 'app::users', 'value': ['group']},
            {'level': 'group/App servers', 'key': 'app::users', 'value': ['group']}]}}""");
    api(
        "POST /groups",
        """
        {'name': 'App servers', 'rule': 'name ~ elsewhere', 'environment': 'wired', 'unchecked': true,
         'classes': {'app': {'from_group': 'group'}}, 'variables': {'zone': 'north', 'tier': 'App servers'},
         'config_data': {'app': {'from_config_data': 'config_data'}}}""");
  }

  private static void install(Path from, Path to) throws IOException {
    Outcome.run("cp", "-RT", from.toString(), to.toString()).orThrow();
    try (Stream<Path> all = Files.walk(to)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        String text = Files.readString(file).replace("@URL@", flyloft.env("SERVER_URL"));
        Files.writeString(file, text.replace("@TOKEN@", token));
      }
    }
  }

  /** Gives a new node data and a challenge, which its name needs as nothing autosigns it. */
  private static String provision(String node) throws IOException {
    api(
        "PUT /hiera/value",
        "{'level': 'nodes/%s', 'key': 'app::users', 'value': ['node']}".formatted(node));
    api("PUT /external-data/" + node, "{'data': {'owner': 'shop'}}");
    String challenge =
        api("POST /enrolment-tokens", "{'certname': '%s'}".formatted(node)).path("secret").asText();
    present(node, challenge);
    return challenge;
  }

  private static void present(String node, String challenge) throws IOException {
    Files.writeString(
        Files.createDirectories(stock.agentDirectory(node)).resolve("csr_attributes.yaml"),
        "custom_attributes:\n  challengePassword: " + challenge + "\n");
  }

  private static String run(String node) {
    Outcome run = stock.agent(node, "--no-noop");
    assertThat(run.status()).as(run.output()).isEqualTo(2);
    return run.output();
  }

  private static Reply compile(String node, boolean wantsPassword) {
    JsonNode facts = AgentCalls.facts(node).put("wants_password", wantsPassword);
    return stock.node(node).send(AgentCalls.catalog(node, facts, "wired", UUID.randomUUID()));
  }

  private static void isNotSigned(String node, String challenge) throws IOException {
    present(node, challenge);
    stock.demo("ssl", node, "submit_request", "--http_keepalive_timeout", "0").orThrow();
    assertThat(stock.admin().get("/puppet-ca/v1/certificate_status/" + node).json().path("state"))
        .hasToString("\"requested\"");
  }

  @Test
  @Order(1)
  void wiredAsStagehandDoes() throws IOException {
    compilesAndSigns(WIRING, "first.elsewhere.test");
  }

  private static void compilesAndSigns(Path wiring, String node) throws IOException {
    install(wiring, scripts);
    install(wiring.resolve("environment"), stock.production().resolveSibling("wired"));
    stock.writeCode("wired", "manifests/site.pp", SITE);
    String challenge = provision(node);

    assertThat(run(node))
        .contains(VALUES)
        .contains(
            "{psh => {data => {owner => shop}, groups => [App servers], primary_group => App_");
    assertThat(compile(node, true).text())
        .contains("redacted_by_flyloft")
        .doesNotContain("hunter2");
    isNotSigned("other." + node, challenge);
    await()
        .untilAsserted(
            () ->
                assertThat(flyloft.log("server1-access"))
                    .contains("/redacted?certname=other." + node));
    assertThat(flyloft.log("server1-access") + flyloft.log("server1")).doesNotContain(challenge);
  }

  @Test
  @Order(2)
  void resultsComeThroughTheHostsPort() {
    JsonNode batch =
        Estate.batch("openscap", Instant.now(), "scanned.elsewhere.test ssh fail high");

    flyloft
        .anonymous()
        .send(
            Call.post("/api/v1/compliance/results", "application/json", batch.toString())
                .withHeader("Authorization", "Bearer " + token))
        .orThrow();

    assertThat(
            flyloft.cli("flyloft", "compliance", "controls", "--status", "fail").orThrow().output())
        .containsPattern("openscap +ssh +high +1");
  }

  @Test
  @Order(3)
  void wiredByTheModule() throws IOException {
    api("POST /users", "{'name': 'remote', 'teams': ['admins']}");
    token = api("POST /tokens", "{'user': 'remote'}").path("secret").asText();
    Path wired = stock.production().resolveSibling("wired");
    Outcome.run("rm", "-rf", wired.toString()).orThrow();
    stock.writeCode("wired", "manifests/site.pp", SITE);
    assertThat(apply("")).isEqualTo(2);
    assertThat(apply("")).isZero();
    stock.reload();
    String challenge = provision(REMOTE);

    assertThat(run(REMOTE)).contains(VALUES, "external {owner => shop}", "ports {80 => é}");
    assertThat(compile(REMOTE, true).orThrow().text()).contains("password of 7");
    isNotSigned("other." + REMOTE, challenge);
  }

  @Test
  @Order(4)
  void aServerThatCannotProveItselfIsAFailure() throws IOException {
    api("PUT /hiera/value", "{'level': 'common', 'key': 'app::from_common', 'value': 'unseen'}");
    String byAddress = flyloft.env("SERVER_URL").replace("localhost", "127.0.0.1");

    apply("'url' => '%s'".formatted(byAddress));
    assertThat(compile(REMOTE, false).orThrow().text()).contains(VALUES, "owner => shop");
    assertThat(stock.log("server1")).contains("no hiera-data?level=common, so the last good one");

    apply("'ca_file' => '%s'".formatted(stock.env("CA_CERT")));
    assertThat(compile(REMOTE, false).orThrow().text()).contains(VALUES);
    assertThat(command("enc", "new.elsewhere.test").output())
        .contains("nothing stands in", "verify");

    apply("'url' => '%s', 'on_error' => 'fail'".formatted(byAddress));
    assertThat(compile(REMOTE, false).status()).isEqualTo(500);

    apply("'url' => '%s', 'on_error' => 'continue'".formatted(byAddress));
    assertThat(compile(REMOTE, false).orThrow().text()).doesNotContain("Notify");

    apply("'url' => ['%s', '%s']".formatted(byAddress, flyloft.env("SERVER_URL")));
    assertThat(compile(REMOTE, false).orThrow().text()).contains("config_data, unseen");
  }

  @Test
  @Order(5)
  void aSwitchRemovesOnlyItsOwnSettings() throws IOException {
    Path conf = confdir().resolve("puppet.conf");
    String ours = "autosign = " + confdir().resolve("flyloft-remote/autosign");
    Files.writeString(conf, Files.readString(conf).replace(ours, "autosign = /another"));

    apply("'enc' => false, 'autosign' => false");

    assertThat(Files.readString(conf).split("\\[server]", 2)[1])
        .contains("autosign = /another", "hiera_config", "trusted_external_command")
        .doesNotContain("node_terminus", "external_nodes");
  }

  private static Path confdir() {
    return stock.directory().resolve("server1/puppet");
  }

  private static Outcome command(String name, String node) {
    return Outcome.run(confdir().resolve("flyloft-remote/" + name).toString(), node);
  }

  /** Applies the class to the stock sandbox's directory, and gives Puppet's detailed status. */
  private static int apply(String changes) throws IOException {
    Path modules = stock.directory().resolve("code/modules");
    Files.createDirectories(modules);
    Outcome.run("cp", "-RLT", Sandbox.ROOT + "/module", modules + "/flyloft").orThrow();
    Path ruby = Sandbox.ROOT.resolve("test/resources/flyloft/stagehand/ruby.sh");
    String manifest =
        """
        class { 'flyloft::remote': * => {
          'url' => '%s', 'token' => Sensitive('%s'), 'ca_file' => '%s', 'confdir' => '%s',
          'cache_dir' => '%s/last-good', 'ruby' => '%s', 'service' => false,
          'user' => String($facts['identity']['uid']), 'group' => String($facts['identity']['gid']),
          'levels' => ['nodes/%%{trusted.certname}', 'group/%%{tier}', 'common'],
        } + { %s } }"""
            .formatted(
                flyloft.env("SERVER_URL"),
                token,
                flyloft.env("CA_CERT"),
                confdir(),
                stock.directory(),
                ruby,
                changes);
    Path scratch = stock.directory().resolve("apply");
    Outcome run =
        Outcome.run(
            ruby.toString(),
            "--puppet",
            scratch.toString(),
            "apply",
            "--detailed-exitcodes",
            "--modulepath",
            modules.toString(),
            "-e",
            manifest);
    assertThat(run.status()).as(run.output()).isIn(0, 2);
    assertThat(run.output()).doesNotContain("Warning", token);
    return run.status();
  }
}
