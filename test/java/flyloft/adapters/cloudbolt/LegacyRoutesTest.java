package flyloft.adapters.cloudbolt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.api.Adapter;
import flyloft.ca.CaCalls;
import flyloft.ca.TestServer;
import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Json;
import flyloft.http.Response;
import flyloft.inventory.Facts;
import flyloft.manifests.TestCode;
import flyloft.sandbox.Identity;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LegacyRoutesTest {
  private static final String LISTED = "198.51.100.9";

  @TempDir private static Path dir;
  private static TestServer ca;
  private static TestApi api;
  private static Adapter adapter;
  private static Sender admin;
  private static Sender cloudBolt;

  @BeforeAll
  static void start() {
    Settings settings =
        TestPostgres.settings(
            "cloudbolt.legacy { enabled: true, addresses: [\"198.51.100.8/30\"] }");
    ca = new TestServer(settings, dir).puppetConf("certname", "server").startQuickly();
    new TestCode(settings)
        .write(
            "production/modules/ntp/manifests/init.pp", "class ntp ($server, $key = 'hunter2') {}")
        .write("production/modules/web/manifests/init.pp", "class web {}");
    api = new TestApi(settings);
    adapter = CloudBolt.adapter(api.services).orElseThrow();
    admin = api.user("admin", "*");
    api.user("cloudbolt", "certificates:read", "certificates:write", "nodes:read", "groups:read");
    cloudBolt = api.anonymous().from(LISTED).with("accept", "pson");
    admin.send("POST /secrets", "{'value': 'the-password'}").ok();
    for (String name : List.of("web1.test", "db1.test")) {
      ObjectNode values = Json.MAPPER.createObjectNode().put("motd", "It is the-password");
      IntStream.range(0, 1000).forEach(number -> values.put("fact" + number, number));
      Facts facts = new Facts(name, values, Json.MAPPER.createObjectNode(), Instant.now());
      api.services.inventory().apply(facts.toCommand("production", "server"));
    }
  }

  @AfterAll
  static void stop() {
    api.close();
    ca.close();
  }

  private static Response send(Sender sender, String line, String body) {
    return adapter.handle(sender.request(line, body.getBytes(UTF_8)));
  }

  private static int status(Sender sender, String line) {
    return send(sender, line, "").status();
  }

  private static String text(String line) {
    Response response = send(cloudBolt, line, "");
    String text = new String(response.readBody(), UTF_8);
    assertThat(response.status()).as(text).isEqualTo(200);
    return text;
  }

  @Test
  void itIsOffByDefaultAndMountsNoEnvironmentWhole() {
    try (TestApi plain = new TestApi()) {
      assertThat(CloudBolt.adapter(plain.services)).isEmpty();
    }
    assertThat(adapter.roots()).hasSize(7).allMatch(root -> root.matches("/production/\\w+"));
  }

  @Test
  void aListedAddressEnrolsSignsAndCleansAsItsUser() {
    String name = "cloudbolt.example.test";
    String status = " /production/certificate_status/" + name;
    String csr = Identity.signingRequest(name, Identity.newRsaKeys(2048));

    assertThat(send(cloudBolt, "PUT /production/certificate_request/" + name, csr).status())
        .isEqualTo(200);
    assertThat(text("GET" + status)).contains("\"state\":\"requested\"");
    assertThat(status(cloudBolt, "GET /production/certificate/" + name)).isEqualTo(404);
    assertThat(send(cloudBolt, "PUT" + status, "{\"desired_state\": \"signed\"}").status())
        .isEqualTo(204);
    Identity.certificates(text("GET /production/certificate/" + name))
        .forEach(it -> assertThat(it.getSubjectX500Principal()).hasToString("CN=" + name));
    assertThat(text("GET /production/certificate/ca"))
        .isEqualTo(ca.send(CaCalls.certificate("ca")).text());
    assertThat(text("GET /production/certificate_statuses/any")).contains(name, "\"signed\"");
    assertThat(send(cloudBolt, "PUT" + status, "{\"desired_state\": \"revoked\"}").status())
        .isEqualTo(204);
    assertThat(status(cloudBolt, "DELETE" + status)).isEqualTo(204);

    assertThat(status(cloudBolt, "GET" + status)).isEqualTo(404);
    assertThat(
            api.column(
                "SELECT action FROM audit WHERE (actor, via, address) = ('cloudbolt', 'address', '%s') ORDER BY id"
                    .formatted(LISTED)))
        .containsExactly(
            "certificate.request", "certificate.sign", "certificate.revoke", "certificate.delete");
  }

  @Test
  void factsAreWholeRedactedAndWithinTheCallersRule() {
    JsonNode facts = Json.read(text("GET /production/facts/web1.test").getBytes(UTF_8));
    assertThat(facts.path("values")).hasSize(1001);
    assertThat(facts.at("/values/motd").asText()).isEqualTo("It is [redacted]");

    api.user("web", "nodes:read if name ~ ^web");
    admin.with("if-match", "*").send("PATCH /users/web", "{'certname': 'portal.test'}").ok();
    Sender limited = api.certificate("portal.test").from(LISTED);
    assertThat(status(limited, "GET /production/facts/web1.test")).isEqualTo(200);
    assertThat(status(limited, "GET /production/facts/db1.test")).isEqualTo(404);
    assertThat(status(cloudBolt.from("198.51.100.12"), "GET /production/facts/web1.test"))
        .isEqualTo(401);
    assertThat(status(cloudBolt, "GET /production/facts/a%00")).isEqualTo(400);
  }

  @Test
  void classesAreListedAndSearchedWithoutTheirDefaults() {
    String ntp =
        "{\"name\":\"ntp\",\"kind\":\"class\",\"parameters\":{\"server\":null,\"key\":\"...\"}}";
    String web = "{\"name\":\"web\",\"kind\":\"class\"}";

    assertThat(text("GET /production/resource_types/*?kind=class"))
        .isEqualTo("[" + ntp + "," + web + "]");
    assertThat(text("GET /production/resource_types/%2F%5Ew%2F")).isEqualTo("[" + web + "]");
    assertThat(text("GET /production/resource_type/ntp")).isEqualTo(ntp);
    assertThat(status(cloudBolt, "GET /production/resource_types/*?kind=node")).isEqualTo(404);
    assertThat(status(cloudBolt, "GET /production/resource_types/%5b-")).isEqualTo(400);
    assertThat(status(cloudBolt, "GET /production/resource_types/((a{999}){999}){999}"))
        .isEqualTo(400);
  }
}
