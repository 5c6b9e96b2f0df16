package flyloft.adapters.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.access.Callers;
import flyloft.api.Adapter;
import flyloft.ca.TestCadir;
import flyloft.ca.x509.KeyType;
import flyloft.ca.x509.Pem;
import flyloft.config.Settings;
import flyloft.db.TestPostgres;
import flyloft.deploy.DeploySettings;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Answer;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Client;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.sandbox.Identity;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The queue, with no server to work it off. */
class DeployApiTest {
  private static final String SHA = "0123456789abcdef0123456789abcdef01234567";
  private static final String BODY =
      "{'environments': [{'name': 'production', 'expected_sha': 'SHA'}], 'wait': false}";

  @AutoClose
  private static final TestApi API =
      new TestApi(TestPostgres.settings("deploy { enabled: true, remote: x, allow: [console] }"));

  private static final Adapter ADAPTER = new DeployApi(API.services).adapter();
  private static final Sender CONSOLE = API.certificate("console");
  private static final Sender ADMIN = API.user("admin", "*");

  @BeforeEach
  void empty() {
    API.services.database().run(db -> db.execute("DELETE FROM deploy"));
  }

  private static byte[] bytes(String body) {
    return body.replace("SHA", SHA).replace('\'', '"').getBytes(UTF_8);
  }

  private static Answer send(Sender sender, String line, String body) {
    Response response = ADAPTER.handle(sender.request(line, bytes(body)));
    return new Answer(response.status(), response.headers(), Json.read(response.readBody()));
  }

  @Test
  void aQueuedJobHasTheAgentsShapeAndIsAudited() {
    Answer answer = send(CONSOLE, "POST /api/v1/deploys", BODY);

    assertThat(answer.status()).isEqualTo(202);
    assertThat(answer.json().toString().replace('"', '\''))
        .matches("\\{'id':'[0-9a-f]{32}','engine':'r10k','state':'queued','created_at':'[^']+Z',.*")
        .endsWith(
            "'started_at':null,'finished_at':null,'results':[{'environment':'production',"
                + ("'state':'queued','exit_code':0,'expected_sha':'" + SHA + "','deployed_sha':'',")
                + "'marker_present':false,'marker_deploy_success':false,"
                + "'started_at':'0001-01-01T00:00:00Z','finished_at':'0001-01-01T00:00:00Z',"
                + "'duration_ms':0,'output':'','output_truncated':false,'error':''}]}");
    String location = answer.headers().get("Location");
    assertThat(send(CONSOLE, "GET " + location, "").ok()).isEqualTo(answer.json());
    assertThat(send(CONSOLE, "GET /api/v1/deploys?limit=1", "").ok().at("/deploys/0"))
        .isEqualTo(answer.json());
    assertThat(send(CONSOLE, "GET " + location.replace("deploys", "removals"), "").status())
        .isEqualTo(404);
    assertThat(API.column("SELECT actor || details FROM audit WHERE action = 'deploy.start'"))
        .contains("console{\"production\": \"head " + SHA + "\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'wait': true}                                                        | 422 | environments
          {'environments': [{'name': 'Prod;rm', 'expected_sha': 'SHA'}]}        | 422 | environments[0].name
          {'environments': [{'name': 'a', 'expected_sha': 'abc'}]}              | 422 | environments[0].expected_sha
          {'environments': [{'name': 'a', 'expected_sha': 'SHA'}, {'name': 'a'}]} | 422 | environments[1].name
          {'environments': [{'name': 'a', 'expected_sha': 'SHA'}], 'wait': 'no'} | 422 | wait
          {'environments':                                                      | 400 | ``
          {} garbage                                                            | 400 | ``
          """)
  void aBadRequestNamesItsField(String body, int status, String field) {
    Answer answer = send(CONSOLE, "POST /api/v1/deploys", body);

    assertThat(answer.status()).isEqualTo(status);
    assertThat(answer.json().path("field").asText()).isEqualTo(field);
    assertThat(API.column("SELECT id FROM deploy")).isEmpty();
  }

  @Test
  void aDamagedRequestIsNeverAFault() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      byte[] body = bytes(BODY);
      body[random.nextInt(body.length)] = (byte) "{}[]\",:0a\0".charAt(random.nextInt(10));
      try {
        assertThat(DeployRequest.parse(body).changes()).hasSize(1);
      } catch (Problem refusal) {
        assertThat(refusal.status()).isIn(400, 422);
      }
    }
  }

  @Test
  void itsLimitsHold() {
    assertThat(send(CONSOLE, "POST /api/v1/deploys", BODY + " ".repeat(65_536)).status())
        .isEqualTo(413);
    assertThat(send(CONSOLE, "GET /api/v1/deploys?limit=101", "").status()).isEqualTo(422);
    for (int count = 0; count < 100; count++) {
      send(CONSOLE, "POST /api/v1/deploys", BODY).ok();
    }
    Answer full = send(CONSOLE, "POST /api/v1/deploys", BODY);
    assertThat(full.status()).isEqualTo(503);
    assertThat(full.headers()).containsEntry("Retry-After", "30");
  }

  @Test
  void onlyADeployedEnvironmentThatIsNotProtectedIsRemoved() {
    API.services
        .database()
        .run(db -> db.execute("INSERT INTO code_environment VALUES ('old', 1, 1, 'old', ?)", SHA));

    assertThat(send(CONSOLE, "DELETE /api/v1/environments/production", "").status()).isEqualTo(403);
    assertThat(send(CONSOLE, "DELETE /api/v1/environments/none", "").status()).isEqualTo(404);
    assertThat(send(CONSOLE, "DELETE /api/v1/environments/A-b", "").status()).isEqualTo(422);
    String location =
        send(CONSOLE, "DELETE /api/v1/environments/old", "").headers().get("Location");
    assertThat(location).startsWith("/api/v1/removals/");
    assertThat(send(CONSOLE, "GET " + location, "").ok().path("kind").asText()).isEqualTo("remove");
    assertThat(send(CONSOLE, "GET /api/v1/deploys", "").ok().path("deploys")).isEmpty();
  }

  @Test
  void aGrantForOneEnvironmentReachesNoOther() {
    Sender ci = API.user("ci");
    ADMIN.send("POST /teams/ci/grants", "{'permission': 'deploys:run', 'object': 'staging'}").ok();

    ci.send("POST /deploys", "{'environments': ['staging']}").ok();
    ci.send("POST /deploys", "{'environments': ['staging', 'production']}")
        .refused(403, "environment 'production'");
    ci.send("POST /deploys/all").refused(403, "without a limit");
    ci.send("DELETE /code/other").refused(403, "environment 'other'");
    assertThat(send(ci, "POST /api/v1/deploys", BODY).status()).isEqualTo(403);
  }

  @Test
  void theNativeApiRefusesWhatIsNoOrder() {
    ADMIN.send("POST /deploys", "{'environments': []}").refused(400, "1 to 20");
    ADMIN.send("POST /deploys", "{'environments': ['a', 'a']}").refused(400, "only once");
    ADMIN.send("POST /deploys", "{'environments': ['../a']}").refused(400, "underscores");
    ADMIN.send("POST /deploys", "{'environments': ['*']}").refused(400, "underscores");
    ADMIN.send("POST /deploys", "{'environments': ['a'], 'commit': '-x'}").refused(400, "40 hex");
    JsonNode all = ADMIN.send("POST /deploys/all").ok();
    assertThat(all.at("/steps/0/environment").asText()).isEqualTo("*");
  }

  @Test
  void aPinShutsOutAnotherCertificateOfTheSameName() throws GeneralSecurityException {
    X509Certificate pinned = certificate();
    String fingerprint =
        HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(pinned.getEncoded()));
    String hocon = "deploy { allow: [console], allow-fingerprints: [\"" + fingerprint + "\"] }";
    Deployers deployers =
        new Deployers(
            DeploySettings.from(Settings.parse(hocon)), new Callers(API.services.database()));

    assertThat(deployers.identify(showing(pinned, Map.of())).actor().name()).isEqualTo("console");
    assertThatThrownBy(() -> deployers.identify(showing(certificate(), Map.of())))
        .hasMessageContaining("deploy.allow-fingerprints");
    assertThatThrownBy(
            () -> deployers.identify(showing(pinned, Map.of("origin", "https://a.test"))))
        .hasMessageContaining("web page");
  }

  private static X509Certificate certificate() {
    TestCadir cadir = new TestCadir(new KeyType("ec", 256));
    return Identity.certificates(Pem.text(cadir.intermediate)).get(0);
  }

  private static Request showing(X509Certificate certificate, Map<String, String> headers) {
    Client client = new Client("console", true, certificate, "192.0.2.7");
    return new Request("GET", "/api/v1/info", "", headers, InputStream.nullInputStream(), client);
  }
}
