package flyloft.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.bench.Fleet;
import flyloft.db.TestPostgres;
import flyloft.http.Client;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.http.Request;
import flyloft.http.Response;
import flyloft.inventory.CommandType;
import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Moves data to and from Debian's PuppetDB. {@code RECORD_STOCK} rewrites the recordings. */
@Tag("full")
class MovingDataIT {
  private static final String ANY_STATE = "[\"=\", \"node_state\", \"any\"]";
  private static final String INACTIVE = "[\"=\", \"node_state\", \"inactive\"]";
  private static final String HASHES = "[\"extract\", [\"hash\"], [\"=\", \"type\", \"any\"]]";

  private static final int ENTRIES = 17 + 4 * 5 + 55;

  private static Sandbox sandbox;
  private static Caller puppetDb;

  private final Instant now = Instant.now();

  @BeforeAll
  static void start() {
    sandbox = Sandboxes.named("moving", "--stock");
    puppetDb = sandbox.admin().at(URI.create(sandbox.env("PDB_URL")));
  }

  @BeforeEach
  void emptyPuppetDb() {
    for (JsonNode node : query("nodes", ANY_STATE)) {
      admin("delete", Map.of("certname", node.path("certname")));
    }
    assertThat(Tarballs.payloads(archive())).isEmpty();
  }

  @Test
  void anArchiveGoesToFlyloftAndBackWithAllThatItHolds() {
    siteAndFleet().forEach(MovingDataIT::submit);
    byte[] original = archive();
    List<String> hashes = hashes();
    assertThat(Tarballs.payloads(original)).hasSize(ENTRIES);

    try (Site site = new Site()) {
      site.archives.importFrom(live(), site.warnings::add);
      assertThat(Tarballs.payloads(site.export()))
          .containsExactlyEntriesOf(Tarballs.payloads(original));
    }

    byte[] returned;
    try (Site site = new Site()) {
      assertThat(site.importFrom(original).rejections()).isEmpty();
      assertThat(site.reportHashes()).containsExactlyInAnyOrderElementsOf(hashes);
      returned = site.export();
    }
    emptyPuppetDb();
    upload(returned);

    assertBecomes(Tarballs.payloads(original));
    assertThat(hashes()).containsExactlyInAnyOrderElementsOf(hashes);
    assertThat(Tarballs.payloads(returned)).containsExactlyEntriesOf(Tarballs.payloads(original));
  }

  @Test
  void aLiveImportKeepsInactiveNodesInactive() throws IOException {
    Sample.site(now).forEach(MovingDataIT::submit);
    admin("clean", List.of("expire_nodes"));
    byte[] archive = archive();
    submit(Sample.deactivation("gone.test", now));
    assertThat(Tarballs.payloads(archive())).as("PuppetDB's own export, by now").isEmpty();
    if (System.getenv("RECORD_STOCK") != null) {
      record(archive);
    }

    try (Site site = new Site()) {
      assertThat(site.archives.importFrom(live(), site.warnings::add).imported()).isEqualTo(19);
      assertThat(site.archives.importFrom(live(), site.warnings::add).imported()).isZero();

      assertThat(site.warnings).isEmpty();
      assertThat(site.inactiveNodes())
          .containsExactly("gone.test deactivated", "silent.test expired");
      assertThat(site.reportHashes()).containsExactlyInAnyOrderElementsOf(hashes());
      assertThat(Tarballs.payloads(site.export()))
          .containsExactlyEntriesOf(Tarballs.payloads(archive));
      assertThat(site.count("package")).isEqualTo(5);
    }
  }

  private static void record(byte[] archive) throws IOException {
    Map<String, JsonNode> answers = new ConcurrentSkipListMap<>();
    try (MockPuppetDb proxy = new MockPuppetDb();
        Site site = new Site()) {
      proxy.answer(
          seen -> {
            JsonNode answer = puppetDb.get(seen.target().toString()).orThrow().json();
            answers.put(seen.target().toString(), answer);
            return Response.json(200, answer);
          });
      site.archives.importFrom(new PuppetDb(proxy.url(), ClientTls.none()), site.warnings::add);
    }
    Path dir = Files.createDirectories(Tarballs.RECORDED);
    Files.write(dir.resolve("stock.tgz"), archive);
    Files.write(dir.resolve("answers.json.gz"), Gzip.compress(Json.write(answers)));
    Files.write(dir.resolve("inactive.json"), Json.write(query("nodes", INACTIVE)));
    Files.write(dir.resolve("report-hashes.txt"), hashes());
  }

  @Test
  void aPuppetDbOfAnotherCaIsNotTrusted() {
    ClientTls tls = new ClientTls(file("ADMIN_CERT"), file("ADMIN_KEY"), file("ADMIN_CERT"));
    try (Site site = new Site()) {
      assertThatThrownBy(
              () ->
                  site.archives.importFrom(
                      new PuppetDb(sandbox.env("PDB_URL"), tls), site.warnings::add))
          .hasMessageContaining("Cannot import from " + sandbox.env("PDB_URL"))
          .hasMessageContaining("certification path");
    }
  }

  @Test
  void forwardingLeavesPuppetDbAsIfItHadBeenSentTheCommands() {
    siteAndFleet().forEach(MovingDataIT::submit);
    Map<String, String> direct = Tarballs.payloads(archive());
    assertThat(direct).hasSize(ENTRIES);
    emptyPuppetDb();
    String conf = "forwarding { urls: [\"%s\"], queries: true }".formatted(sandbox.env("PDB_URL"));
    Map<String, String> certificates =
        Map.of(
            "hostcert", sandbox.env("ADMIN_CERT"),
            "hostprivkey", sandbox.env("ADMIN_KEY"),
            "localcacert", sandbox.env("CA_CERT"));

    try (Site site = new Site(TestPostgres.settings(conf), certificates).startSending()) {
      siteAndFleet().forEach(site::apply);

      assertBecomes(direct);
      assertThat(query("package-inventory", "[\"=\", \"package_name\", \"vim\"]")).hasSize(5);
      site.apply(Sample.deactivation("gone.test", now));
      await().until(() -> query("nodes", INACTIVE).size() == 1);
      Response relayed =
          site.forwarding
              .query(
                  new Request(
                      "GET",
                      "/pdb/query/v4/nodes",
                      "include_total=true&query=" + URLEncoder.encode(INACTIVE, UTF_8),
                      Map.of(),
                      InputStream.nullInputStream(),
                      new Client("admin", true, null, "127.0.0.1")))
              .orElseThrow();
      assertThat(relayed.headers()).containsEntry("X-Records", "1");
      assertThat(Json.read(relayed.readBody()).findValuesAsText("certname"))
          .containsExactly("gone.test");
    }
  }

  // Four nodes of a realistic size, with three runs each, and more reports than one query fetches.
  private List<Sample> siteAndFleet() {
    List<Sample> all = new ArrayList<>(Sample.site(now));
    for (int run = 0; run < 55; run++) {
      all.add(Sample.quietReport("busy.test", now.minusSeconds(run)));
    }
    Fleet fleet = new Fleet(4, 4, now);
    for (int run = -2; run <= 0; run++) {
      for (int node = 0; node < fleet.nodes(); node++) {
        all.add(new Sample(CommandType.REPLACE_FACTS, fleet.facts(node, run)));
        all.add(new Sample(CommandType.REPLACE_CATALOG, fleet.catalog(node, run)));
        all.add(new Sample(CommandType.STORE_REPORT, fleet.report(node, run)));
      }
    }
    return all;
  }

  private static void assertBecomes(Map<String, String> payloads) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofSeconds(2))
        .untilAsserted(
            () -> assertThat(Tarballs.payloads(archive())).containsExactlyEntriesOf(payloads));
  }

  private static PuppetDb live() {
    ClientTls tls = new ClientTls(file("ADMIN_CERT"), file("ADMIN_KEY"), file("CA_CERT"));
    return new PuppetDb(sandbox.env("PDB_URL"), tls);
  }

  private static Path file(String variable) {
    return Path.of(sandbox.env(variable));
  }

  private static void submit(Sample sample) {
    String target =
        "/pdb/cmd/v1?secondsToWaitForCompletion=60&command=%s&version=%d&certname=%s"
            .formatted(
                sample.type().label().replace(' ', '_'),
                sample.type().version(),
                URLEncoder.encode(sample.certname(), UTF_8));
    Call call = Call.post(target, "application/json", sample.payload().toString());
    JsonNode answer = puppetDb.send(call).orThrow().json();
    assertThat(answer.path("processed").asBoolean() && !answer.has("error"))
        .as("%s: %s", target, answer)
        .isTrue();
  }

  private static void admin(String command, Object payload) {
    byte[] body = Json.write(Map.of("command", command, "version", 1, "payload", payload));
    puppetDb
        .send(Call.of("POST", "/pdb/admin/v1/cmd").withBody("application/json", body))
        .orThrow();
  }

  private static JsonNode query(String entity, String ast) {
    String target = "/pdb/query/v4/" + entity + "?query=" + URLEncoder.encode(ast, UTF_8);
    return puppetDb.get(target).orThrow().json();
  }

  private static List<String> hashes() {
    return query("reports", HASHES).findValuesAsText("hash");
  }

  private static byte[] archive() {
    return puppetDb.send(Call.get("/pdb/admin/v1/archive").accepting("*/*")).orThrow().wireBody();
  }

  private static void upload(byte[] archive) {
    ByteArrayOutputStream form = new ByteArrayOutputStream();
    form.writeBytes(
        """
        --the-boundary\r
        Content-Disposition: form-data; name="archive"; filename="flyloft.tgz"\r
        Content-Type: application/octet-stream\r
        \r
        """
            .getBytes(UTF_8));
    form.writeBytes(archive);
    form.writeBytes("\r\n--the-boundary--\r\n".getBytes(UTF_8));
    Call call = Call.of("POST", "/pdb/admin/v1/archive");
    puppetDb
        .send(call.withBody("multipart/form-data; boundary=the-boundary", form.toByteArray()))
        .orThrow();
  }
}
